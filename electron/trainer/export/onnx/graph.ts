// Collects ONNX nodes and writes model.onnx. The field numbers are those of onnx.proto.
import protobuf from 'protobufjs'
import { bytesOf } from '../../../files/disk'
import { BATCH, type Shape } from '../../engine/ir'

/** Old enough for any runtime of recent years. */
const IR_VERSION = 7
const OPSET = 13
export const FLOAT = 1
export const INT64 = 7
const INT_ATTRIBUTE = 2
const INTS_ATTRIBUTE = 7

const SCHEMA = `syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional string producer = 2; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor initializers = 5;
    repeated Value inputs = 11; repeated Value outputs = 12;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string name = 3; optional string op = 4;
    repeated Attribute attributes = 5;
  }
  message Attribute { optional string name = 1; optional int64 int = 3; repeated int64 ints = 8; optional int32 type = 20; }
  message Tensor { repeated int64 dimensions = 1; optional int32 type = 2; optional string name = 8; optional bytes content = 9; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; }
  message TensorType { optional int32 type = 1; optional TensorShape shape = 2; }
  message TensorShape { repeated Dimension dimensions = 1; }
  message Dimension { optional int64 size = 1; optional string name = 2; }`

type Attributes = Readonly<Record<string, number | readonly number[]>>

const valueInfo = ([name, shape]: [string, Shape]): object => ({
  name,
  type: {
    tensor: {
      type: FLOAT,
      shape: { dimensions: shape.map((size) => (size === BATCH ? { name: 'batch' } : { size })) },
    },
  },
})

export class OnnxGraph {
  private readonly nodes: object[] = []
  private readonly initializers = new Map<string, object>()

  /** Returns the name of its first output, the only one that is used. */
  node(op: string, inputs: readonly string[], given: Attributes = {}, name = `${op}_${this.nodes.length}`): string {
    const attributes = Object.entries(given).map(([key, value]) =>
      typeof value === 'number'
        ? { name: key, type: INT_ATTRIBUTE, int: value }
        : { name: key, type: INTS_ATTRIBUTE, ints: value },
    )
    this.nodes.push({ op, name, inputs, outputs: op === 'TopK' ? [name, `${name}.indices`] : [name], attributes })
    return name
  }

  constant(
    dimensions: Shape,
    values: Float32Array | BigInt64Array,
    name = `constant_${this.initializers.size}`,
  ): string {
    this.initializers.set(name, {
      name,
      dimensions,
      type: values instanceof Float32Array ? FLOAT : INT64,
      content: bytesOf(values),
    })
    return name
  }

  scalar(value: number): string {
    return this.constant([], Float32Array.of(value), `scalar ${value}`)
  }

  ints(values: readonly number[]): string {
    return this.constant(
      [values.length],
      BigInt64Array.from(values, BigInt),
      values.length > 8 ? undefined : `ints ${values.join()}`,
    )
  }

  encode(inputs: Record<string, Shape>, outputs: Record<string, Shape>): Uint8Array {
    const graph = {
      name: 'foldwise',
      nodes: this.nodes,
      initializers: [...this.initializers.values()],
      inputs: Object.entries(inputs).map(valueInfo),
      outputs: Object.entries(outputs).map(valueInfo),
    }
    const model = { irVersion: IR_VERSION, producer: 'Foldwise', opsets: [{ domain: '', version: OPSET }], graph }
    return protobuf.parse(SCHEMA).root.lookupType('Model').encode(model).finish()
  }
}
