// Writes saved_model.pb. The field numbers are those of TensorFlow's .proto files of the same names.
import protobuf from 'protobufjs/minimal.js'
import { DataType } from '../binding'
import type { Shape } from '../ir'
import type { Attribute, GraphNode } from './builder'

type Writer = protobuf.Writer

export const SERVING_TAG = 'serve'
/** Old enough for every supported library to accept, new enough that none treats the graph as legacy. */
export const GRAPH_PRODUCER = 1205

const varint = (field: number): number => field << 3
const delimited = (field: number): number => (field << 3) | 2
const fixed32 = (field: number): number => (field << 3) | 5

function message(writer: Writer, field: number, writeBody: () => unknown): void {
  writer.uint32(delimited(field)).fork()
  writeBody()
  writer.ldelim()
}

function mapEntry(writer: Writer, field: number, key: string, writeValue: () => unknown): void {
  message(writer, field, () => {
    writer.uint32(delimited(1)).string(key)
    message(writer, 2, writeValue)
  })
}

function writeTensorShape(writer: Writer, shape: Shape): void {
  for (const size of shape) message(writer, 2, () => writer.uint32(varint(1)).int64(size))
}

function writeTensor(writer: Writer, values: Float32Array | Int32Array, shape: Shape): void {
  writer.uint32(varint(1)).int32(values instanceof Float32Array ? DataType.float : DataType.int32)
  message(writer, 2, () => writeTensorShape(writer, shape))
  writer.uint32(delimited(4)).bytes(new Uint8Array(values.buffer, values.byteOffset, values.byteLength))
}

function writeAttrValue(writer: Writer, value: Attribute): void {
  if (typeof value === 'string') writer.uint32(delimited(2)).string(value)
  else if (typeof value === 'boolean') writer.uint32(varint(5)).bool(value)
  else if ('int' in value) writer.uint32(varint(3)).int64(value.int)
  else if ('float' in value) writer.uint32(fixed32(4)).float(value.float)
  else if ('type' in value) writer.uint32(varint(6)).int32(value.type)
  else if ('shape' in value) message(writer, 7, () => writeTensorShape(writer, value.shape))
  else if ('tensor' in value) message(writer, 8, () => writeTensor(writer, value.tensor, value.dimensions))
  else message(writer, 1, () => value.ints.forEach((item) => writer.uint32(varint(3)).int64(item)))
}

function writeNodeDef(writer: Writer, { name, op, inputs, attributes, device }: GraphNode): void {
  writer.uint32(delimited(1)).string(name)
  writer.uint32(delimited(2)).string(op)
  for (const input of inputs) writer.uint32(delimited(3)).string(input)
  if (device) writer.uint32(delimited(4)).string(device)
  for (const [key, value] of Object.entries(attributes)) mapEntry(writer, 5, key, () => writeAttrValue(writer, value))
}

/** Inputs and outputs by name, which is also that of their node. */
export type Signature = Record<'inputs' | 'outputs', Readonly<Record<string, Shape>>>

export const SERVING_SIGNATURE = 'serving_default'

function writeSignatureDef(writer: Writer, { inputs, outputs }: Signature): void {
  for (const [index, tensors] of [inputs, outputs].entries()) {
    for (const [name, shape] of Object.entries(tensors)) {
      mapEntry(writer, 1 + index, name, () => {
        writer.uint32(delimited(1)).string(`${name}:0`).uint32(varint(2)).int32(DataType.float)
        message(writer, 3, () => writeTensorShape(writer, shape))
      })
    }
  }
  writer.uint32(delimited(3)).string('tensorflow/serving/predict')
}

function writeMetaGraph(writer: Writer, nodes: readonly GraphNode[], signature?: Signature): void {
  message(writer, 1, () => writer.uint32(delimited(4)).string(SERVING_TAG))
  message(writer, 2, () => {
    for (const node of nodes) message(writer, 1, () => writeNodeDef(writer, node))
    message(writer, 4, () => writer.uint32(varint(1)).int32(GRAPH_PRODUCER))
  })
  if (signature) mapEntry(writer, 5, SERVING_SIGNATURE, () => writeSignatureDef(writer, signature))
}

export function encodeSavedModel(nodes: readonly GraphNode[], signature?: Signature): Uint8Array {
  const writer = protobuf.Writer.create()
  writer.uint32(varint(1)).int64(1)
  message(writer, 2, () => writeMetaGraph(writer, nodes, signature))
  return writer.finish()
}
