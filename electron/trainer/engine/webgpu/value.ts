// What a plan computes with.
import { product } from '#shared/arrays'
import type { Region } from '../../../gpu/calls'
import type { Shape } from '../ir'

/** How a kernel's WGSL refers to what lies outside it. Indices and results are WGSL too. */
export interface Shader {
  /** One number of a value, by its flat index. */
  at(value: Value, index: string): string
  /** The same of a stored value, to assign to. */
  place(value: Value, index: string): string
  /** Of a stored value that is taken four at a time. The index counts those fours. */
  vectorAt(value: Value, index: string): string
  vectorPlace(value: Value, index: string): string
  /** A u32 that is given with each dispatch. Whatever depends on the batch must be, or each size would need compiling. */
  parameter(value: number): string
  /** Adds a function, given from its opening bracket on, and gives its name. */
  define(rest: string): string
  /** Adds an array in the workgroup's memory, and gives its name. */
  shared(type: string, count: number): string
}

/** The body of a WGSL function from a flat index `i` to an f32. */
export type Formula = (shader: Shader) => string

/** Float32 values. While it has a formula it takes no memory, and each kernel that reads it works it out in passing. */
export interface Tensor {
  size: number
  formula?: Formula
  /** Without one, it gets a scratch buffer for as long as it is needed. */
  home?: Region
}

/** A tensor with a shape, in which the batch has its true size. */
export interface Value {
  shape: Shape
  tensor: Tensor
}

export const empty = (shape: Shape, home?: Region): Value => ({ shape, tensor: { size: product(shape), home } })

export const lazy = (shape: Shape, formula: Formula): Value => ({ shape, tensor: { size: product(shape), formula } })

export const reshaped = ({ tensor }: Value, shape: Shape): Value => ({ shape, tensor })

const LARGEST_FLOAT = 3.4028234e38

/** WGSL cannot spell infinity. */
export const literal = (value: number): string =>
  `(${Math.max(-LARGEST_FLOAT, Math.min(LARGEST_FLOAT, Math.fround(value))).toExponential(8)}f)`

export const filled = (shape: Shape, value: number): Value => lazy(shape, () => `return ${literal(value)};`)
