import type { Settings } from '../../experiment/schema'
import { formatCount, formatScore, listSome, plural } from '../../format'
import { capitalised } from '../../report/words'
import type { Prediction } from '../../runs/export'
import type { Conventions } from '../../samples/dataset'
import { describeWorkingSpacing, hasFlatPatch, nounsFor, segmentationOf, sidesOf } from '../../samples/volumes'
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

function stepsForVolumes(settings: Settings, { orientation, isColour }: Partial<Conventions> = {}): string[] {
  const plan = segmentationOf(settings)
  const { whole, point } = nounsFor(plan.isPlanar)
  const [patch, halo] = [plan.patch, plan.halo].map((sides) => sidesOf(sides, plan))
  const { normalize } = settings.preprocess
  return [
    orientation && `turn the volume so that its depth, height and width point to ${orientation}`,
    isColour !== undefined &&
      `turn the picture as its EXIF says, and read it as ${isColour ? 'red, green and blue' : 'grey'}`,
    normalize !== 'none' && `normalise each channel over the whole ${whole} by ${normalize}`,
    plan.spacing &&
      plan.voxelSizes !== 'keep' &&
      `resample it linearly to ${point}s of ${describeWorkingSpacing(plan)}`,
    `cut it into overlapping tiles of ${patch.join(' x ')}, and leave out ${halo.join(', ')} ${point}s at the inner ${plan.isPlanar ? 'edges' : 'faces'} of each answer`,
  ].filter((step) => typeof step === 'string')
}

function summarise({ samples, labelled, metrics, path, noun = 'volume' }: Prediction): string {
  const [metric] = metricsIn(metrics ?? {})
  const score = metrics
    ? ` On the ${formatCount(labelled)} with a mask, the mean ${metricWords(metric)} is ${formatScore(metrics[metric])}.`
    : ''
  return `Predicted ${plural(samples, noun)} into ${path}.${score}`
}

const reportOn = ({ whole, point }: ReturnType<typeof nounsFor>): TaskReport => ({
  csv,
  blocksOf: 'consecutive files',
  outputs: ({ length }) => `in ${length} classes`,
  output: { title: 'Class', count: `${capitalised(whole)}s` },
  preparation: describePreparation,
  model: ({ model }) =>
    model.widths
      ? `${model.widths.length} levels (${model.widths.join(', ')} feature maps; layer order ${model.order})`
      : undefined,
  loss: describeLosses,
  scoreNote: ({ split }) => (split.by === 'none' ? undefined : `Scores are means over whole ${whole}s.`),
  stepsOutside: ({ settings, data }) => stepsForVolumes(settings, data.conventions),
  meanings: ({ settings, classes }) => ({
    prediction:
      settings.segment?.target === 'values'
        ? 'the predicted values'
        : `the probabilities at each ${point} of the classes ${listSome(classes, 64)}`,
  }),
  summarise,
})

const onImages = reportOn(nounsFor(true))

export const segmentReport: TaskReport = {
  ...reportOn(nounsFor(false)),
  variantFor: (settings) => (hasFlatPatch(settings) ? onImages : undefined),
}
