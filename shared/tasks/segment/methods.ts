// The clauses of the methods paragraph for volumes.
import type { Settings } from '../../experiment/schema'
import type { Run } from '../../runs/run'
import { describeSpacing, segmentationOf, threeOf, type Segmentation } from '../../samples/volumes'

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

function preparing({ target, ignore, spacing, voxelSizes }: Segmentation, { preprocess }: Settings): string {
  return [
    preprocess.normalize === 'none'
      ? 'volumes were not normalised'
      : `each volume was normalised by ${preprocess.normalize}`,
    spacing &&
      voxelSizes !== 'keep' &&
      `any whose voxels were over 5% from ${describeSpacing(threeOf(spacing))} was resampled to that for the model`,
    `the masks were taken as ${target}${ignore === undefined ? '' : `, ignoring the value ${ignore}`}`,
  ]
    .filter(Boolean)
    .join('; ')
}

function sampling({ patch, sampling, stride, foreground = 0, augment = [] }: Segmentation): string {
  const where = sampling === 'grid' ? `on a grid with a stride of ${stride.join(', ')}` : 'at random'
  const favoured = foreground > 0 ? `, ${Math.round(100 * foreground)}% of them moved onto a labelled voxel` : ''
  return `patches of ${patch.join(' x ')} were taken ${where}${favoured}${augment.length > 0 ? `, and augmented by ${augment.join(', ')}` : ''}`
}

const scoring = ({ halo, kind }: Segmentation): string =>
  `whole volumes were predicted in tiles with a halo of ${halo.join(', ')} and scored on their own grid; a fold's score is the mean over its volumes${kind === 'values' ? '' : ' of the mean over the foreground classes that were in the truth or the prediction'}`

export const describePreparation = ({ settings }: Run): string[] =>
  [preparing, sampling, scoring].map((words) => words(segmentationOf(settings), settings))
