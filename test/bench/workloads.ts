// The rows of the speed table, as experiments for Foldwise and as jobs for PyTorch.
import { join } from 'node:path'
import { product, range } from '#shared/arrays'
import { npyFolder, sines } from '../support/data'
import { DATA } from '../support/setting'
import { balls, volumeFolder } from '../support/volumes'

const CLASSES = 7
const BATCHES_AN_EPOCH = 50
const LR = 1e-3
const LAYOUTS = [{ isLast: false }, { isLast: true }]

function classifier(model, batch, shape, variants = LAYOUTS) {
  const samples = BATCHES_AN_EPOCH * batch
  const channels = shape[0]
  // With labels that cannot be learnt, gradients never shrink to the denormal numbers that slow PyTorch down.
  const data = () => sines({ samples, channels, length: product(shape.slice(1)), classes: CLASSES, noise: 1000 })
  return {
    title: `${model}, ${[batch, ...shape].join(' x ')}`,
    job: { task: 'classify', model, batch, shape, samples, classes: CLASSES, lr: LR },
    variants,
    experiment: () => ({
      data: { path: npyFolder({ ...data(), shape: [samples, ...shape] }) },
      model: { name: model },
    }),
  }
}

function unet(model, order) {
  const widths = [16, 32, 64]
  const side = 32
  return {
    title: `${model} (${order}), 2 x 1 x ${side}³`,
    job: { task: 'segment', model, widths, order, batch: 2, shape: [1, side, side, side], classes: 3, lr: LR },
    variants: LAYOUTS,
    experiment: () => ({
      data: { path: volumeFolder(range(4).map((seed) => balls(seed, [40, 48, 40]))) },
      model: { name: model, widths, order },
      segment: { patch: [side] },
    }),
  }
}

const DIALOGUES = join(DATA, 'dialogues', 'coffee_orders.ses')

export const WORKLOADS = {
  mlp: classifier('mlp', 64, [1, 500], [{}]),
  fcn: classifier('fcn', 64, [8, 52]),
  micro: classifier('micro_multi_scale_resnet_1d', 32, [1, 1024]),
  inception: classifier('inception_time', 32, [3, 256]),
  lstm: classifier('lstm', 32, [1, 1000], [{}]),
  resnet18: classifier('resnet18', 32, [3, 64, 64]),
  unet: unet('unet3d', 'cgr'),
  hred: {
    title: 'hred, 32 dialogues',
    job: { task: 'suggest', model: 'hred', batch: 32, path: DIALOGUES, lr: LR },
    variants: [{ isBuiltIn: false }, { isBuiltIn: true }],
    experiment: () => ({ data: { path: DIALOGUES }, model: { name: 'hred' } }),
  },
}
