import { product } from '#shared/arrays'
import { randomFor, type RandomKey } from '#shared/random'
import type { Shape, Trace } from './ir'

/** Flat float32 values by name. Their shapes are in the trace. */
export type Arrays = Record<string, Float32Array>

/** Some samples of a batch: their rows, and the inputs that are not simply those rows of the batch's. */
export interface Share {
  rows: readonly number[]
  inputs: Arrays
}

export interface Batch {
  size: number
  inputs: Arrays
  /** Where a sample has many rows, as a conversation has. */
  packed?: { samples: number; shareOf(samples: readonly number[]): Share }
}

/** An input's first axis is as long as its values make it, which for text is not the batch's size. */
export const shapeFor = (shape: Shape, { length }: Float32Array): number[] =>
  shape.with(0, length / product(shape.slice(1)))

export interface StepResult {
  /** False when the loss or a gradient was not finite, and so nothing was written. */
  applied: boolean
  outputs: Arrays
}

/** What an optimiser remembers. */
export interface OptimizerState {
  /** Steps that were applied. */
  updates: number
  slots: Arrays
}

/** Names that a step can be asked for besides the trace's outputs. Both are from before its update and clipping. */
export const valueOf = (weight: string): string => `value:${weight}`
export const gradientOf = (weight: string): string => `gradient:${weight}`

export const slotName = (weight: string, slot: string): string => `${weight}/${slot}`

/** An engine on the CPU answers at once, and one on a GPU later. */
export type Later<Value> = Value | Promise<Value>

/**
 * A traced model with its variables and optimiser. The trace's output `loss` is what it minimises. Calls take effect in
 * the order in which they are made, whenever they answer. A step keeps no hold on its batch.
 */
export interface Learner {
  step(batch: Batch, learningRate: number, outputs: readonly string[]): Later<StepResult>
  /** In inference mode. Changes no state. */
  evaluate(batch: Batch, outputs: readonly string[]): Later<Arrays>
  /** The training loss and its gradient for each weight. Changes no state. */
  gradients(batch: Batch): Later<{ loss: number; gradients: Arrays }>
  /** The running statistics that a step on this batch would leave. Changes no state. */
  statistics(batch: Batch): Later<Arrays>
  /** Weights and running statistics. */
  read(): Later<Arrays>
  write(values: Arrays): Later<void>
  readOptimizer(): Later<OptimizerState>
  writeOptimizer(state: OptimizerState): Later<void>
}

/** Adds the trace's random inputs, such as dropout's masks. */
export function withDraws({ inputs }: Trace, batch: Batch, key: RandomKey): Batch {
  const drawn: Arrays = {}
  for (const {
    shape,
    attributes: { name, draw },
  } of inputs) {
    if (!draw) continue
    const random = randomFor(...key, name)
    drawn[name] = new Float32Array(product(shape.with(0, batch.size))).map(() => draw(random))
  }
  return { ...batch, inputs: { ...batch.inputs, ...drawn } }
}

/** Each variable has its own stream, so adding a layer leaves the others' starting values alone. */
export function initialValues({ variables }: Trace, key: RandomKey): Arrays {
  const values: Arrays = {}
  for (const { shape, attributes } of variables) {
    const random = randomFor(...key, 'initialise', attributes.name)
    values[attributes.name] = new Float32Array(product(shape)).map(() => attributes.initialise(random))
    attributes.finish?.(values[attributes.name])
  }
  return values
}

export const byName = (names: readonly string[], values: readonly Float32Array[]): Arrays =>
  Object.fromEntries(names.map((name, index) => [name, values[index]]))
