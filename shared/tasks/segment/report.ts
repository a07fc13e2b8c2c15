import type { Settings } from '../../experiment/schema'
import { formatCount, formatScore, listSome, plural } from '../../format'
import type { Prediction } from '../../runs/export'
import { describeSpacing, segmentationOf, threeOf } from '../../samples/volumes'
import { metricsIn, metricWords } from '../../scores/metrics'
import type { PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'
import { describeLosses, describePreparation } from './methods'
import { firstScored } from './spec'

const csv: PredictionsCsv = {
  answer({ cases = [], names }) {
    const metrics = metricsIn(cases[0].metrics)
    const ofClasses = [...cases[0].byClass.entries()]
      .slice(firstScored(names))
      .flatMap(([code, own]) => metricsIn(own).map((metric) => ({ code, metric })))
    return {
      header: ['name', ...metrics, ...ofClasses.map(({ code, metric }) => `${metric}_${names[code]}`)],
      cellsOf: (row) => [
        cases[row].name,
        ...metrics.map((metric) => cases[row].metrics[metric] ?? ''),
        ...ofClasses.map(({ code, metric }) => cases[row].byClass[code][metric] ?? ''),
      ],
    }
  },
}

function stepsForVolumes(settings: Settings, orientation: string | undefined): string[] {
  const { spacing, voxelSizes, patch, halo } = segmentationOf(settings)
  const { normalize } = settings.preprocess
  return [
    orientation && `turn the volume so that its depth, height and width point to ${orientation}`,
    normalize !== 'none' && `normalise each channel over the whole volume by ${normalize}`,
    spacing && voxelSizes !== 'keep' && `resample it linearly to voxels of ${describeSpacing(threeOf(spacing))}`,
    `cut it into overlapping tiles of ${patch.join(' x ')}, and leave out ${halo.join(', ')} voxels at the inner faces of each answer`,
  ].filter((step) => typeof step === 'string')
}

function summarise({ samples, labelled, metrics, path }: Prediction): string {
  const [metric] = metricsIn(metrics ?? {})
  const score = metrics
    ? ` On the ${formatCount(labelled)} with a mask, the mean ${metricWords(metric)} is ${formatScore(metrics[metric])}.`
    : ''
  return `Predicted ${plural(samples, 'volume')} into ${path}.${score}`
}

export const segmentReport: TaskReport = {
  csv,
  outputs: ({ length }) => `in ${length} classes`,
  output: { title: 'Class', count: 'Volumes' },
  preparation: describePreparation,
  model: ({ model }) =>
    model.widths
      ? `${model.widths.length} levels (${model.widths.join(', ')} feature maps; layer order ${model.order})`
      : undefined,
  loss: describeLosses,
  scoreNote: ({ split }) => (split.by === 'none' ? undefined : 'Scores are means over whole volumes.'),
  stepsOutside: ({ settings, data }) => stepsForVolumes(settings, data.conventions?.orientation),
  meanings: ({ settings, classes }) => ({
    prediction:
      settings.segment?.target === 'values'
        ? 'the predicted values'
        : `the probabilities at each voxel of the classes ${listSome(classes, 64)}`,
  }),
  summarise,
}
