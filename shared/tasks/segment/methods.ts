// The clauses of the methods paragraph for a segmentation.
import type { Settings } from '../../experiment/schema'
import type { Run } from '../../runs/run'
import {
  describeWorkingSpacing,
  isFlat,
  nounsFor,
  segmentationOf,
  sidesOf,
  type Segmentation,
} from '../../samples/volumes'

const LOSS_WORDS = {
  'cross-entropy': 'cross-entropy',
  bce: 'binary cross-entropy',
  dice: 'the Dice loss (with the divisor Σ(p + t))',
  'generalised-dice': 'the generalised Dice loss',
  mse: 'the mean squared error',
  l1: 'the mean absolute error',
}

export function describeLosses(settings: Settings): string {
  const segment = segmentationOf(settings)
  const weights = segment.classWeights ? `, with class weights ${segment.classWeights.join(', ')},` : ''
  return segment.loss.map((name) => LOSS_WORDS[name]).join(' plus ') + weights
}

type Nouns = ReturnType<typeof nounsFor>

function preparing(plan: Segmentation, { whole, point }: Nouns, { settings, data, test }: Run): string {
  const { target, ignore, spacing, voxelSizes } = plan
  const { preprocess } = settings
  const resampling =
    plan.unit === 'pixels'
      ? `the model saw ${point}s of ${describeWorkingSpacing(plan)}`
      : `any whose ${point}s were over 5% from ${describeWorkingSpacing(plan)} was resampled to that for the model`
  return [
    preprocess.normalize === 'none'
      ? `${whole}s were not normalised`
      : `each ${whole} was normalised by ${preprocess.normalize}`,
    spacing && voxelSizes !== 'keep' && resampling,
    [data, test].some((own) => own?.conventions?.areMasksMended) &&
      'stray values in the masks, as from compression or antialiasing, were replaced by the nearest class',
    `the masks were taken as ${target}${ignore === undefined ? '' : `, ignoring the value ${ignore}`}`,
  ]
    .filter(Boolean)
    .join('; ')
}

function sampling(plan: Segmentation, { point }: Nouns): string {
  const { patch, sampling, stride, foreground = 0, augment = [] } = plan
  const where = sampling === 'grid' ? `on a grid with a stride of ${sidesOf(stride, plan).join(', ')}` : 'at random'
  const favoured = foreground > 0 ? `, ${Math.round(100 * foreground)}% of them moved onto a labelled ${point}` : ''
  return `patches of ${sidesOf(patch, plan).join(' x ')} were taken ${where}${favoured}${augment.length > 0 ? `, and augmented by ${augment.join(', ')}` : ''}`
}

const scoring = (plan: Segmentation, { whole }: Nouns): string =>
  `whole ${whole}s were predicted in tiles with a halo of ${sidesOf(plan.halo, plan).join(', ')} and scored on their own grid; a fold's score is the mean over its ${whole}s${plan.kind === 'values' ? '' : ' of the mean over the foreground classes that were in the truth or the prediction'}`

export const describePreparation = (run: Run): string[] =>
  [preparing, sampling, scoring].map((words) =>
    words(segmentationOf(run.settings), nounsFor(isFlat(run.data.volumes)), run),
  )
