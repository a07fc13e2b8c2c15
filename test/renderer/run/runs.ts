// A synthetic run of three classes and ten subjects, as the service describes it.
import { range } from '#shared/arrays'

const CLASSES = ['a', 'b', 'c']

const pooledOf = (classes, accuracy) => ({
  metrics: { accuracy },
  perClass: classes.map((name) => ({ name, support: 40, predicted: 40, precision: 0.8, recall: 0.8, f1: 0.8 })),
  confusion: classes.map((_, truth) => classes.map((__, predicted) => (truth === predicted ? 30 : 5 * truth))),
  timesScored: 1,
})

export const foldOf = (index, more = {}) => ({
  index,
  status: 'finished',
  steps: 100,
  totalSteps: 100,
  seconds: 1,
  sizes: { train: 48, validation: 12, heldOut: 60, test: 0 },
  heldOutGroups: [],
  heldOutGroupCount: 0,
  metrics: { accuracy: 0.7 + 0.2 * index },
  endedBy: 'step limit',
  selectedStep: 50,
  checkpoints: ['last', 'best'],
  ...more,
})

export const runOf = ({ settings = {}, ...more } = {}) => ({
  id: 'abc123',
  kind: 'trained',
  name: 'Synthetic',
  status: 'finished',
  tags: [],
  notes: '',
  createdAt: 0,
  seconds: 2,
  progress: 1,
  foldCount: 2,
  finishedFolds: 2,
  folds: range(2).map((index) => foldOf(index)),
  settings: {
    task: 'classify',
    data: { path: '/data' },
    model: { name: 'mlp' },
    preprocess: {},
    schedule: {},
    split: { by: 'group', folds: 2, repeats: 1 },
    train: { select: 'validation', metric: 'loss', batch: 16, epochs: 10 },
    checkpoints: { minutes: 5, keep: 2 },
    ...settings,
  },
  runtime: { device: 'cpu', backend: 'tensorflow', parallel: 1, threads: 1, versions: {} },
  data: { name: 'data', samples: 120, groups: 10, channels: 1, length: 8 },
  test: null,
  refit: null,
  parameters: null,
  classes: CLASSES,
  summary: { accuracy: { mean: 0.8, sd: 0.141 } },
  pooled: pooledOf(CLASSES, 0.8),
  chance: { accuracy: 0.333 },
  beatsChance: true,
  bySubject: null,
  byRecording: null,
  warnings: [],
  leaks: [],
  ...more,
})

/** Any merge makes one class, x, of the first two. */
export function analysisOf({ merge = {}, positive = null } = {}, more = {}) {
  const isMerged = Object.keys(merge).length > 0
  const classes = isMerged ? ['x', 'c'] : CLASSES
  const accuracy = isMerged ? 0.95 : 0.8
  return {
    classes,
    positive,
    thresholds: [],
    byFold: [{ accuracy }, { accuracy }],
    summary: { accuracy: { mean: accuracy, sd: 0 } },
    pooled: pooledOf(classes, accuracy),
    intervals: { accuracy: [accuracy - 0.05, accuracy + 0.04] },
    resampled: { unit: 'subject', noun: 'subject', count: 10 },
    chance: { accuracy: isMerged ? 0.667 : 0.333 },
    beatsChance: true,
    bySubject: null,
    byRecording: null,
    groups: [],
    byColumn: [],
    roc: null,
    calibration: null,
    ...more,
  }
}
