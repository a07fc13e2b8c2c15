// Writes saved_model.pb, and reads which ops one has.
import protobuf from 'protobufjs'
import { mapValues } from '#shared/arrays'
import { bytesOf } from '../../../files/disk'
import { DataType } from '../binding'
import type { Shape } from '../ir'
import type { Attribute, GraphNode } from './builder'

export const SERVING_TAG = 'serve'
export const SERVING_SIGNATURE = 'serving_default'
/** Old enough for every supported library to accept, new enough that none treats the graph as legacy. */
export const GRAPH_PRODUCER = 1205

/** The fields that we write, with the numbers that they have in TensorFlow's messages of the same names. */
const SCHEMA = `syntax = "proto2";
  message SavedModel { optional int64 schemaVersion = 1; repeated MetaGraphDef metaGraphs = 2; }
  message MetaGraphDef {
    optional MetaInfoDef info = 1; optional GraphDef graph = 2; map<string, SignatureDef> signatures = 5;
  }
  message MetaInfoDef { repeated string tags = 4; }
  message GraphDef { repeated NodeDef nodes = 1; optional VersionDef versions = 4; }
  message VersionDef { optional int32 producer = 1; }
  message NodeDef {
    optional string name = 1; optional string op = 2; repeated string inputs = 3; optional string device = 4;
    map<string, AttrValue> attributes = 5;
  }
  message AttrValue {
    optional ListValue list = 1; optional string text = 2; optional int64 int = 3; optional float float = 4;
    optional bool bool = 5; optional int32 type = 6; optional TensorShapeProto shape = 7; optional TensorProto tensor = 8;
  }
  message ListValue { repeated int64 ints = 3; }
  message TensorProto { optional int32 type = 1; optional TensorShapeProto shape = 2; optional bytes content = 4; }
  message TensorShapeProto { repeated Dim dimensions = 2; }
  message Dim { optional int64 size = 1; }
  message SignatureDef {
    map<string, TensorInfo> inputs = 1; map<string, TensorInfo> outputs = 2; optional string method = 3;
  }
  message TensorInfo { optional string name = 1; optional int32 type = 2; optional TensorShapeProto shape = 3; }`

/** Only as far as each node's op. A graph that comes in pieces is read as TensorFlow reads it: all of them. */
const OUTLINE = `syntax = "proto3";
  message SavedModel { repeated MetaGraphDef metaGraphs = 2; }
  message MetaGraphDef { repeated GraphDef graphs = 2; }
  message GraphDef { repeated NodeDef nodes = 1; repeated bytes libraries = 2; }
  message NodeDef { string op = 2; }`

interface Outline {
  metaGraphs: { graphs: { nodes: { op: string }[]; libraries: unknown[] }[] }[]
}

/** Inputs and outputs by name, which is also that of their node. */
export type Signature = Record<'inputs' | 'outputs', Readonly<Record<string, Shape>>>

const savedModelIn = (schema: string): protobuf.Type => protobuf.parse(schema).root.lookupType('SavedModel')
let savedModel: protobuf.Type | undefined

const shapeOf = (shape: Shape): object => ({ dimensions: shape.map((size) => ({ size })) })

function attrValueOf(value: Attribute): object {
  if (typeof value === 'string') return { text: value }
  if (typeof value === 'boolean') return { bool: value }
  if ('ints' in value) return { list: value }
  if ('shape' in value) return { shape: shapeOf(value.shape) }
  if (!('tensor' in value)) return value
  const type = value.tensor instanceof Float32Array ? DataType.float : DataType.int32
  return { tensor: { type, shape: shapeOf(value.dimensions), content: bytesOf(value.tensor) } }
}

const tensorInfosOf = (tensors: Signature['inputs']): object =>
  mapValues(tensors, (shape, name) => ({ name: `${name}:0`, type: DataType.float, shape: shapeOf(shape) }))

const signatureDefOf = ({ inputs, outputs }: Signature): object => ({
  inputs: tensorInfosOf(inputs),
  outputs: tensorInfosOf(outputs),
  method: 'tensorflow/serving/predict',
})

export function encodeSavedModel(nodes: readonly GraphNode[], signature?: Signature): Uint8Array {
  const metaGraph = {
    info: { tags: [SERVING_TAG] },
    graph: {
      nodes: nodes.map((node) => ({ ...node, attributes: mapValues(node.attributes, attrValueOf) })),
      versions: { producer: GRAPH_PRODUCER },
    },
    signatures: signature && { [SERVING_SIGNATURE]: signatureDefOf(signature) },
  }
  savedModel ??= savedModelIn(SCHEMA)
  return savedModel.encode({ schemaVersion: 1, metaGraphs: [metaGraph] }).finish()
}

/** A library of functions counts as the op "function". */
export function opsInSavedModel(bytes: Uint8Array): string[] {
  const { metaGraphs } = savedModelIn(OUTLINE).decode(bytes) as unknown as Outline
  return metaGraphs
    .flatMap(({ graphs }) => graphs)
    .flatMap(({ nodes, libraries }) => [...nodes.map(({ op }) => op), ...libraries.map(() => 'function')])
}
