// What a task's graph is, and the pieces that tasks make theirs from.
import type { Node } from '../engine/ir'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { NetworkSettings } from '#shared/experiment/schema'
import type { SampleShape } from '#shared/samples/dataset'
import type { Reach } from '../../datasets/conversations/packing'
import { input, named, reshape, weightedMean } from '../engine/ops'
import { isTrunk, trunks } from '../models'
import { flatten } from '../nn/layers'
import { asTensor, type OwnCode } from '../own/own-code'

/** What the model gets, after preprocessing, and what it has to tell apart. */
export interface Problem extends SampleShape {
  classes: number
  domains?: number
  /** For conversations, whose `classes` are the tokens. Generating needs none. */
  reach?: Reach
}

export type ModelSettings = Pick<NetworkSettings, 'task' | 'model' | 'warmStart' | 'segment'>

export type Outputs = Record<string, Node>

export function ownModel<Value>(
  own: OwnCode | undefined,
  signal: Node,
  codeSize: number,
  check: (made: unknown) => Value,
): Value {
  if (!own?.model) {
    throw new InputError(`The model is custom, but ${own?.name ?? 'its file'} exports no function named model.`)
  }
  return own.guard(() => check(own.model?.(signal, { codeSize })))
}

export function featuresOf({ model: { name } }: ModelSettings, signal: Node, own?: OwnCode): Node {
  const features = !isTrunk(name)
    ? ownModel(own, signal, 0, (made) =>
        asTensor(made, 'model to give features, [batch, units]', ({ length }) => length === 1),
      )
    : trunks[name](signal)
  // Through a new node, if this one is a named layer already.
  return named('features', features.layer ? flatten(features) : features)
}

/** `objective` is what training minimises, sample by sample: `losses`, unless the user's code has a loss. */
export function withLoss(losses: Node, output: Node, target: Node, own?: OwnCode): Outputs {
  const custom =
    own?.loss &&
    own.guard(() =>
      asTensor(own.loss?.(output, target), 'loss to give one value a sample', (shape) => product(shape) === 1),
    )
  const objective = custom ? reshape(custom, []) : losses
  return { losses, objective, loss: weightedMean(objective, input('weight', [])) }
}

type Build = (settings: ModelSettings, signal: Node, problem: Problem, own?: OwnCode) => Outputs

export interface TaskGraph {
  /** Its output `loss` is what training minimises. */
  build: Build
  /** Without what only training needs, where that is less. It is what is probed and exported. */
  buildForUse?: Build
  /** The rows that one sample adds to a step, if not one. */
  rowsPerSample?(problem: Problem): number
  /** Where a step computes only part of the graph. */
  trainsOnLossAlone?: boolean
}
