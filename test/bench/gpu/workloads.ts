// The rows of the speed table again, as bare traces on synthetic data. They need no workspace, dataset or TensorFlow.
import { reachOf } from '#electron/datasets/conversations/packing'
import { withDraws } from '#electron/trainer/engine/learner'
import { describeModel } from '#electron/trainer/describe'
import { updateRuleFor } from '#electron/trainer/nn/optimizers'
import { synthetic } from '#electron/trainer/synthetic'
import { batchOfText } from '#electron/trainer/tasks/suggest/batch'
import { traceTask } from '#electron/trainer/tasks/traces'
import { product, range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { END } from '#shared/samples/conversations'

export const LR = 1e-3
const CLASSES = 7
const WORDS = 1500

/** `kind` says which target holds: `convolutional`, `small` or neither. */
function onArrays(kind, settings, batch, shape, job) {
  const [channels, ...sides] = shape
  const classes = job.classes ?? CLASSES
  const sided = { 2: { image: sides }, 3: { patch: sides } }[sides.length]
  const problem = { channels, length: product(sides), classes, ...sided }
  return {
    kind,
    title: `${settings.model.name}, ${[batch, ...shape].join(' x ')}`,
    batch,
    job: { task: settings.task, model: settings.model.name, batch, shape, samples: 50 * batch, classes, ...job },
    variants: kind === 'convolutional' ? [{ isLast: false }, { isLast: true }] : [{}],
    open() {
      const { trace, batchOf } = synthetic(settings, problem)
      const given = batchOf(batch)
      return {
        trace,
        rule: updateRuleFor({ optimizer: 'adam' }),
        flops: batch * describeModel(settings, problem).flops,
        batchAt: (step) => withDraws(trace, given, [step]),
      }
    },
  }
}

const classifier = (kind, name, batch, shape) =>
  onArrays(kind, { task: 'classify', model: { name, dropout: 0 } }, batch, shape, {})

function unet(widths, order) {
  const model = { name: 'unet3d', dropout: 0, widths, order }
  const settings = { task: 'segment', model, segment: { loss: ['cross-entropy', 'dice'] } }
  return onArrays('convolutional', settings, 2, [1, 32, 32, 32], { widths, order, classes: 3 })
}

/** About as long as short spoken orders. */
export function conversations() {
  const random = randomFor('conversations')
  const upTo = (most) => 1 + Math.floor(most * random.uniform())
  return range(2000).map(() => range(1 + upTo(5)).map(() => range(upTo(20)).map(() => END + upTo(WORDS - END - 1))))
}

function hred(batch) {
  return {
    title: `hred, ${batch} conversations`,
    batch,
    job: { task: 'suggest', model: 'hred', batch },
    variants: [{ isBuiltIn: false }, { isBuiltIn: true }],
    open() {
      const all = conversations()
      const reach = reachOf(all)
      const model = { name: 'hred', dropout: 0, embedding: 64, units: 128, contextUnits: 128 }
      const some = (step) => range(batch).map((row) => ({ turns: all[(step * batch + row) % all.length] }))
      return {
        trace: traceTask({ task: 'suggest', model }, { channels: 1, length: 1, classes: WORDS, reach }),
        rule: updateRuleFor({ optimizer: 'adam', clip: 1 }),
        batchAt: (step) => batchOfText('hred', some(step), reach),
      }
    },
  }
}

const ALL = {
  mlp: classifier('small', 'mlp', 64, [1, 500]),
  fcn: classifier('convolutional', 'fcn', 64, [8, 52]),
  micro: classifier('convolutional', 'micro_multi_scale_resnet_1d', 32, [1, 1024]),
  inception: classifier('convolutional', 'inception_time', 32, [3, 256]),
  lstm: classifier(undefined, 'lstm', 32, [1, 1000]),
  resnet18: classifier('convolutional', 'resnet18', 32, [3, 64, 64]),
  unet: unet([16, 32, 64], 'cgr'),
  hred: hred(32),
}

export const WORKLOADS = Object.entries(ALL).filter(([name]) => RegExp(process.env.FOLDWISE_MODELS ?? '').test(name))
