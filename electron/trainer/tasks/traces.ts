// Each task's graph around the model. This needs no TensorFlow and no data, so the service can size a run before launch.
import { product } from '#shared/arrays'
import { axesOf, type SampleShape } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { takesImages, takesSignals } from '#shared/experiment/applies'
import { USUAL } from '#shared/experiment/defaults'
import type { Settings } from '#shared/experiment/schema'
import { describeShape } from '#shared/format'
import { reachOf, type Reach } from '../../datasets/conversations/packing'
import { mean, multiply, square, subtract } from '../engine/arithmetic'
import { trace, type Node, type Trace } from '../engine/ir'
import {
  add,
  crossEntropy,
  input,
  named,
  reshape,
  reverseGradient,
  ShapeError,
  softmax,
  weightedMean,
} from '../engine/ops'
import { oneHot } from '../engine/sequence-ops'
import { isTrunk, trunks } from '../models'
import { autoencoder, type Autoencoder } from '../models/autoencoder'
import { flatGru, hred } from '../models/conversations'
import { residualUnet3d, unet3d } from '../models/unet'
import { classHead, domainHead } from '../nn/heads'
import { flatten } from '../nn/layers'
import { asTensor, type OwnCode } from '../own/own-code'
import { segmenter } from './segment/segmenter'

/** What the model gets, after preprocessing, and what it has to tell apart. */
export interface Problem extends SampleShape {
  classes: number
  domains?: number
  /** For conversations, whose `classes` are the tokens. Generating needs none. */
  reach?: Reach
}

export type ModelSettings = Pick<Settings, 'task' | 'model' | 'warmStart' | 'segment'>
type Outputs = Record<string, Node>

function ownModel<Value>(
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

function featuresOf({ model: { name } }: ModelSettings, signal: Node, own?: OwnCode): Node {
  const features = !isTrunk(name)
    ? ownModel(own, signal, 0, (made) =>
        asTensor(made, 'model to give features, [batch, units]', ({ length }) => length === 1),
      )
    : trunks[name](signal)
  // Through a new node, if this one is a named layer already.
  return named('features', features.layer ? flatten(features) : features)
}

/** `objective` is what training minimises, sample by sample: `losses`, unless the user's code has a loss. */
function withLoss(losses: Node, output: Node, target: Node, own?: OwnCode): Outputs {
  const custom =
    own?.loss &&
    own.guard(() =>
      asTensor(own.loss?.(output, target), 'loss to give one value a sample', (shape) => product(shape) === 1),
    )
  const objective = custom ? reshape(custom, []) : losses
  return { losses, objective, loss: weightedMean(objective, input('weight', [])) }
}

function classifier(settings: ModelSettings, features: Node, { classes }: Problem, own?: OwnCode): Outputs {
  const logits = classHead(features, classes, settings.model)
  const target = input('target', [classes])
  return { probabilities: softmax(logits), ...withLoss(crossEntropy(logits, target), logits, target, own) }
}

const TASKS: Record<
  Settings['task'],
  (settings: ModelSettings, signal: Node, problem: Problem, own?: OwnCode) => Outputs
> = {
  classify: (settings, signal, problem, own) => classifier(settings, featuresOf(settings, signal, own), problem, own),

  /** Source and target go through as one batch, in which the target's rows have a class weight of 0. */
  adapt(settings, signal, problem, own) {
    const features = featuresOf(settings, signal, own)
    const { domains = 2 } = problem
    const outputs = classifier(settings, features, problem, own)
    const logits = domainHead(reverseGradient(features, input('reversal', [1])), domains)
    const losses = crossEntropy(logits, input('domainTarget', [domains]))
    const [sourceDomainLoss, targetDomainLoss] = ['isSource', 'isTarget'].map((name) =>
      weightedMean(losses, input(name, [])),
    )
    return {
      ...outputs,
      sourceDomainLoss,
      targetDomainLoss,
      loss: add(outputs.loss, add(sourceDomainLoss, targetDomainLoss)),
    }
  },

  segment(settings, signal, { classes }, own) {
    const { name, widths = [], order = '' } = settings.model
    const isEveryVoxel = (shape: readonly number[]): boolean =>
      shape.slice(0, -1).join() === signal.shape.slice(2).join()
    const features =
      name === 'custom'
        ? ownModel(own, signal, 0, (made) =>
            asTensor(made, 'model to give features, [batch, depth, height, width, units]', isEveryVoxel),
          )
        : (name === 'unet3d' ? unet3d : residualUnet3d)(signal, { widths, order })
    return segmenter(settings, features, classes, own)
  },

  suggest({ model }, _, { classes, reach = reachOf([]) }, own) {
    const { logits, ...steps } = (model.name === 'hred' ? hred : flatGru)(model, classes, reach)
    const target = oneHot(input('target', []), classes)
    return { ...steps, ...withLoss(multiply(crossEntropy(logits, target), Math.LOG2E), logits, target, own) }
  },

  autoencode({ model: { name, codeSize = USUAL.codeSize } }, signal, _, own) {
    const check = (made: unknown): ReturnType<Autoencoder> => {
      const { code, reconstruction } = (made ?? {}) as Record<string, unknown>
      const isInputs = (shape: readonly number[]): boolean => shape.join() === signal.shape.slice(1).join()
      return {
        code: asTensor(code, 'model to give { code, reconstruction }', () => true),
        reconstruction: asTensor(reconstruction, "a reconstruction of the input's shape", isInputs),
      }
    }
    const made = name === 'custom' ? ownModel(own, signal, codeSize, check) : autoencoder(signal, { codeSize })
    const mse = reshape(mean(flatten(square(subtract(made.reconstruction, signal)))), [])
    return { ...made, mse, ...withLoss(mse, made.reconstruction, signal, own) }
  },
}

/** Its inputs are `signal`, a `weight` for each sample or voxel and, with classes, a one-hot `target`. */
export function traceTask(settings: ModelSettings, problem: Problem, own?: OwnCode): Trace {
  const { name } = settings.model
  if (problem.image ? takesSignals(settings) : takesImages(settings)) {
    throw new InputError(
      `${name} takes ${problem.image ? 'signals, and this dataset has images' : 'images or spectra'}. Choose another model.`,
    )
  }
  try {
    const signal = named('input', input('signal', axesOf(problem)))
    return trace(TASKS[settings.task](settings, signal, problem, own), settings.warmStart?.freeze)
  } catch (error) {
    if (!(error instanceof ShapeError)) throw error
    throw new InputError(
      `Samples with ${describeShape(problem)} are too small for ${name}: its layers leave nothing of them. Choose another model.`,
    )
  }
}

/** Without what only training needs, so it is what is probed and exported. */
export const traceForUse = (settings: ModelSettings, problem: Problem, own?: OwnCode): Trace =>
  traceTask({ ...settings, task: settings.task === 'adapt' ? 'classify' : settings.task }, problem, own)
