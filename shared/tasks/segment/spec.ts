export const BACKGROUND = 'background'

import { keysOf, mapValues, pick } from '../../arrays'
import { PLANE_MODELS, VOLUME_MODELS } from '../../experiment/catalogue'
import { OF_OBJECTS } from '../../experiment/segmenting'
import { loss, meanOfColumn, NOT_NEGATIVE, SHARE, valuesOf, type Metric, type MetricValues } from '../../scores/metric'
import type { Predictions } from '../../scores/predictions'
import type { CaseScores, OutputScores } from '../../scores/scores'
import type { Answers, TaskSpec } from '../spec'

/** The background is learnt, but left out of every mean. */
export const firstScored = (classes: readonly string[]): number => Number(['0', BACKGROUND].includes(classes[0]))

export const distanceIn = (unit: string | undefined): 'hausdorff95' | 'hausdorff95Pixels' =>
  unit === 'pixels' ? 'hausdorff95Pixels' : 'hausdorff95'

/** A volume has a column for each metric, with NaN where that is undefined for it. */
const overCases =
  (name: string): Metric['compute'] =>
  ({ columns: { [name]: values } }, weights) =>
    meanOfColumn(
      values,
      Float64Array.from(values, (value, row) => (Number.isNaN(value) ? 0 : (weights?.[row] ?? 1))),
    )

const metrics = {
  dice: { title: 'Dice', better: 'higher', range: SHARE, isMain: true, isContinuous: true, compute: overCases('dice') },
  iou: { title: 'IoU', better: 'higher', range: SHARE, isContinuous: true, compute: overCases('iou') },
  hausdorff95: {
    title: '95% Hausdorff distance in mm',
    shortTitle: 'HD95, mm',
    better: 'lower',
    range: NOT_NEGATIVE,
    hasUnits: true,
    compute: overCases('hausdorff95'),
  },
  hausdorff95Pixels: {
    title: '95% Hausdorff distance in pixels',
    shortTitle: 'HD95, pixels',
    better: 'lower',
    range: NOT_NEGATIVE,
    hasUnits: true,
    compute: overCases('hausdorff95Pixels'),
  },
  randError: {
    title: 'Adapted Rand error',
    shortTitle: 'Rand error',
    better: 'lower',
    range: SHARE,
    compute: overCases('randError'),
  },
  averagePrecision: {
    title: 'Average precision',
    shortTitle: 'AP',
    better: 'higher',
    range: SHARE,
    isContinuous: true,
    compute: overCases('averagePrecision'),
  },
  psnr: {
    title: 'PSNR in dB',
    shortTitle: 'PSNR',
    better: 'higher',
    range: [-Infinity, Infinity],
    isMain: true,
    compute: overCases('psnr'),
  },
  loss: { ...loss, compute: overCases('loss') },
} satisfies Record<string, Metric>

const rowsOf = (all: readonly MetricValues[], outputs: number): Predictions => ({
  count: all.length,
  outputs,
  columns: mapValues(metrics, (_, name) => Float64Array.from(all, (own) => own[name] ?? NaN)),
})

const tabulate = ({ cases = [], names }: Pick<Answers, 'cases' | 'names'>): Predictions =>
  rowsOf(
    cases.map((own) => own.metrics),
    names.length,
  )

/** Each class's means over the volumes in which it is defined. */
function classMeans(cases: readonly CaseScores[], classes: readonly string[], times: number): OutputScores[] {
  return [...cases[0].byClass.keys()].slice(firstScored(classes)).map((code) => {
    const all = cases.map(({ byClass }) => byClass[code])
    const measured = keysOf(metrics).filter((name) => all.some((own) => name in own))
    return {
      name: classes[code],
      cases: all.filter(({ dice }) => dice !== null).length / times,
      metrics: valuesOf(pick(metrics, measured), rowsOf(all, 1)),
    }
  })
}

export const segment = {
  description: 'Labels every pixel of a picture or every voxel of a volume, learning from masks.',
  dataset: 'volumes',
  learns: 'nothing',
  models: [...keysOf(VOLUME_MODELS), ...keysOf(PLANE_MODELS), 'custom'],
  settings: ['segment', 'preprocess.normalize', 'train.classWeights', 'train.statistics', 'warmStart'],
  metrics,
  /** While the target is not settled, those of any target but values. */
  metricsFor({ segment: { target = 'foreground', unit } = {} }) {
    if (target === 'values') return ['psnr', 'loss']
    return [
      'dice',
      'iou',
      distanceIn(unit),
      ...(OF_OBJECTS.includes(target) ? ['randError', 'averagePrecision'] : []),
      'loss',
    ]
  },
  changesTheScore: /^segment\.(target|ignore|unit)$/,
  outputs: ['prediction'],
  canBeAveraged: true,
  measuresCases: true,
  savesWidth: (width) => width === 0,
  tabulate,
  totals: {
    of: (_, { cases }) => ({ cases }),
    expand: ({ cases = [] }, outputs) => ({
      rows: rowsOf(
        cases.map((own) => own.metrics),
        outputs,
      ),
      weights: undefined,
    }),
    fit: ({ cases }, samples, outputs) =>
      cases?.length === samples &&
      cases.every(({ metrics, byClass }) => byClass.length === ('psnr' in metrics ? 0 : outputs)),
  },
  breakDown: (_, names, times, cases) => ({ byClass: classMeans(cases, names, times) }),
} satisfies TaskSpec
