import { product } from '#shared/arrays'
import { DataType } from '../binding'
import type { Shape } from '../ir'

/** A tensor in a TensorFlow graph: `node` or `node:output`. As an input, `^node` means "run after". */
export type Ref = string

export type Attribute =
  | string
  | boolean
  | { int: number }
  | { ints: readonly number[] }
  | { float: number }
  | { type: number }
  | { shape: Shape }
  | { tensor: Float32Array | Int32Array; dimensions: Shape }

export type Attributes = Readonly<Record<string, Attribute>>

export interface GraphNode {
  name: string
  op: string
  inputs: readonly Ref[]
  attributes: Attributes
  device?: string
}

export const FLOAT = { type: DataType.float }
export const INT32 = { type: DataType.int32 }
export const BOOL = { type: DataType.bool }

export const outputOf = (node: Ref, index: number): Ref => `${node}:${index}`
export const after = (node: Ref): Ref => `^${node.split(':')[0]}`

/** Collects TensorFlow nodes. Outside `on`, none is given a device, so TensorFlow puts each on the first GPU if there is one. */
export class GraphBuilder {
  readonly nodes: GraphNode[] = []
  private readonly constants = new Map<string, Ref>()
  private device: string | undefined

  constructor(
    readonly isForCpu = true,
    private readonly doOpsOverlap = false,
  ) {}

  node(op: string, inputs: readonly Ref[], attributes: Attributes = {}, name = `${op}_${this.nodes.length}`): Ref {
    this.nodes.push({ name, op, inputs, attributes, device: this.device })
    return name
  }

  on<Value>(device: string, build: () => Value): Value {
    const before = this.device
    this.device = device
    try {
      return build()
    } finally {
      this.device = before
    }
  }

  /** An op whose type attribute `T` is float32, as most are. */
  float(op: string, inputs: readonly Ref[], attributes: Attributes = {}): Ref {
    const output = this.node(op, inputs, { T: FLOAT, ...attributes })
    // TensorFlow turns a chain of additions into AddN, which starts from whichever part is free. This ends the chain.
    return op === 'AddV2' && this.doOpsOverlap ? this.float('Snapshot', [output]) : output
  }

  placeholder(shape: Shape): Ref {
    return this.node('Placeholder', [], { dtype: FLOAT, shape: { shape } })
  }

  scalar(value: number): Ref {
    return this.constant(Float32Array.of(value), [])
  }

  filled(shape: Shape, value: number): Ref {
    return this.constant(new Float32Array(product(shape)).fill(value), shape)
  }

  int(value: number): Ref {
    return this.constant(Int32Array.of(value), [])
  }

  ints(values: readonly number[], dimensions: Shape = [values.length]): Ref {
    return this.constant(Int32Array.from(values), dimensions)
  }

  reshape(x: Ref, shape: Shape): Ref {
    return this.float('Reshape', [x, this.ints(shape)])
  }

  slice(x: Ref, start: readonly number[], shape: Shape): Ref {
    return this.float('Slice', [x, this.ints(start), this.ints(shape)], { Index: INT32 })
  }

  sum(x: Ref, axes: readonly number[], keepAxes = false): Ref {
    return this.float('Sum', [x, this.ints(axes)], { keep_dims: keepAxes })
  }

  concat(parts: readonly Ref[], axis = 0): Ref {
    if (parts.length === 1) return parts[0]
    return this.float('ConcatV2', [...parts, this.int(axis)], { N: { int: parts.length } })
  }

  /** Along a new axis. */
  stack(parts: readonly Ref[], axis = 0): Ref {
    return this.float('Pack', parts, { N: { int: parts.length }, axis: { int: axis } })
  }

  /** In a fixed order, and in two nodes however many the parts. */
  total(parts: readonly Ref[]): Ref {
    return this.sum(this.stack(parts), [0])
  }

  /** Along the first axis. */
  gather(x: Ref, indices: Ref): Ref {
    return this.node('GatherV2', [x, indices, this.int(0)], { Tparams: FLOAT, Tindices: INT32, Taxis: INT32 })
  }

  constant(tensor: Float32Array | Int32Array, dimensions: Shape): Ref {
    const dtype = tensor instanceof Float32Array ? FLOAT : INT32
    const key = `${this.device} ${dtype.type} ${dimensions.join()} ${tensor.join()}`
    const ref = this.constants.get(key) ?? this.node('Const', [], { dtype, value: { tensor, dimensions } })
    this.constants.set(key, ref)
    return ref
  }
}
