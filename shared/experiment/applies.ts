// Settings that only mean something beside others. The form hides them, and a file that sets one in vain is refused.
import { keysOf } from '../arrays'
import { InputError } from '../errors'
import { metricsFor, type MetricName, type Scoring } from '../scores/metrics'
import { isRunId } from '../runs/run-id'
import { IMAGE_MODELS, MODELS, SIGNAL_MODELS, TASKS, TEXT_MODELS, VOLUME_MODELS, type ModelName } from './catalogue'
import { segment } from './segmenting'
import { preprocess } from './signals'
import { valueAt, valueToText } from './settings'
import { ofHred, ofTextModels, text } from './text'

interface Condition {
  words: string
  holds(draft: unknown): boolean
}

const isSet = (draft: unknown, key: string): boolean => valueAt(draft, key) !== undefined
const given = (key: string): Condition => ({ words: key, holds: (draft) => isSet(draft, key) })
const oneOf = (key: string, ...values: string[]): Condition => ({
  words: `${key}: ${values.join(' or ')}`,
  holds: (draft) => values.some((value) => value === valueAt(draft, key)),
})

/** An inner split is set aside only when something is chosen on it, or it is asked for outright. */
export function needsValidation(draft: unknown): boolean {
  const select = valueAt(draft, 'train.select') ?? 'validation'
  const isSteered = isSet(draft, 'train.patience') || valueAt(draft, 'schedule.name') === 'plateau'
  return select === 'validation' || (select === 'last' && isSteered) || isSet(draft, 'train.validateEvery')
}

const isOneOf = (models: object, draft: unknown): boolean => String(valueAt(draft, 'model.name')) in models
export const takesImages = (draft: unknown): boolean => isOneOf(IMAGE_MODELS, draft)
export const takesSignals = (draft: unknown): boolean => isOneOf(SIGNAL_MODELS, draft)

const spectrum = (...kinds: string[]): Condition => ({
  words: `preprocess.spectrum: ${kinds.join(' or ')}`,
  holds: (draft) =>
    !takesSignals(draft) &&
    kinds.includes(valueToText(valueAt(draft, 'preprocess.spectrum') ?? (takesImages(draft) ? 'stft' : ''))),
})
const taskOf = (draft: unknown): unknown => valueAt(draft, 'task') ?? 'classify'
const ofTask = (...tasks: string[]): Condition => ({
  words: `task: ${tasks.join(' or ')}`,
  holds: (draft) => tasks.some((task) => task === taskOf(draft)),
})
const classifying = ofTask('classify', 'adapt')
const onSignals = ofTask('classify', 'adapt', 'autoencode')
const ofUnet: Condition = {
  words: 'task: segment and a U-Net',
  holds: (draft) => taskOf(draft) === 'segment' && !is(draft, 'model.name', 'custom'),
}
const each = (section: string, names: readonly string[], condition: Condition): Record<string, Condition> =>
  Object.fromEntries(names.map((name) => [`${section}.${name}`, condition]))

/** Those that a task can use. */
export function modelsFor(task: unknown): ModelName[] {
  const own: Partial<Record<string, ModelName[]>> = {
    autoencode: ['autoencoder'],
    segment: keysOf(VOLUME_MODELS),
    suggest: keysOf(TEXT_MODELS),
  }
  const taken = Object.values(own).flat()
  return (
    own[String(task)]?.concat(task === 'suggest' ? [] : 'custom') ??
    keysOf(MODELS).filter((name) => !taken.includes(name))
  )
}

/** While a segmentation's target is not settled, those of any target but values. */
export const metricsOfDraft = (draft: unknown): MetricName[] =>
  metricsFor({ task: taskOf(draft), segment: { target: valueAt(draft, 'segment.target') ?? 'foreground' } } as Scoring)

export const takesClassWeights = (draft: unknown): boolean => ofTask('classify', 'adapt', 'segment').holds(draft)

const CONDITIONS: Record<string, Condition> = {
  ...each(
    'preprocess',
    keysOf(preprocess.shape).filter((name) => name !== 'normalize'),
    onSignals,
  ),
  ...each('segment', keysOf(segment.shape), ofTask('segment')),
  ...each('model', ['widths', 'depth', 'order'], ofUnet),
  ...each('text', keysOf(text.shape), ofTask('suggest')),
  ...each('model', keysOf(ofTextModels), ofTask('suggest')),
  ...each('model', keysOf(ofHred), {
    words: 'task: suggest and the model hred',
    holds: (draft) => taskOf(draft) === 'suggest' && !is(draft, 'model.name', 'flat_gru'),
  }),
  'warmStart.from': {
    words: 'a task other than suggest, whose folds differ in vocabulary',
    holds: (draft) => taskOf(draft) !== 'suggest',
  },
  ...each('runtime', ['gpus', 'timeout'], {
    words: 'runtime.on: local. A job has slurm.gpus and slurm.minutes',
    holds: (draft) => !is(draft, 'runtime.on', 'slurm'),
  }),
  'segment.stride': oneOf('segment.sampling', 'grid'),
  'augment.methods': { ...onSignals, words: 'signals. For volumes there is segment.augment' },
  'data.stride': given('data.window'),
  'data.offset': given('data.window'),
  'preprocess.bands': given('preprocess.filter'),
  'preprocess.bandStop': given('preprocess.filter'),
  'preprocess.waveletBands': given('preprocess.wavelet'),
  'preprocess.spectrum': {
    words: 'a model that takes images',
    holds: (draft) => onSignals.holds(draft) && !takesSignals(draft),
  },
  'preprocess.decimate': spectrum('stft', 'cwt'),
  'preprocess.stftSize': spectrum('stft'),
  'preprocess.stftHop': spectrum('stft'),
  'preprocess.stftScale': spectrum('stft'),
  'preprocess.cwtScales': spectrum('cwt'),
  'augment.level': given('augment.methods'),
  'model.head': classifying,
  'model.codeSize': ofTask('autoencode'),
  'adapt.target': ofTask('adapt'),
  'adapt.domains': ofTask('adapt'),
  'adapt.weight': ofTask('adapt'),
  'adapt.ramp': ofTask('adapt'),
  'train.momentum': oneOf('train.optimizer', 'sgd'),
  'train.beta1': {
    words: 'train.optimizer: adam or adamw',
    holds: (draft) => !isOtherThan(draft, 'train.optimizer', 'adam', 'adamw'),
  },
  'train.threshold': given('train.patience'),
  'train.validationBatches': { words: 'an inner validation split', holds: needsValidation },
  'schedule.factor': oneOf('schedule.name', 'step', 'multi-step', 'plateau'),
  'schedule.every': oneOf('schedule.name', 'step'),
  'schedule.at': oneOf('schedule.name', 'multi-step'),
  'schedule.warmup': oneOf('schedule.name', 'cosine'),
  'schedule.patience': oneOf('schedule.name', 'plateau'),
  'schedule.minLr': oneOf('schedule.name', 'cosine', 'plateau'),
  'warmStart.fold': {
    words: "a run's id in warmStart.from",
    holds: (draft) => isRunId(valueAt(draft, 'warmStart.from')),
  },
  'warmStart.include': given('warmStart.from'),
  'warmStart.exclude': given('warmStart.from'),
  'warmStart.freeze': given('warmStart.from'),
}

const is = (draft: unknown, key: string, value: unknown): boolean => valueAt(draft, key) === value
const isOtherThan = (draft: unknown, key: string, ...values: unknown[]): boolean =>
  isSet(draft, key) && !values.includes(valueAt(draft, key))

const CONFLICTS: { key: string; message: string | ((draft: unknown) => string); holds: Condition['holds'] }[] = [
  {
    key: 'schedule.name',
    message: 'A multi-step schedule needs schedule.at, a list of epochs.',
    holds: (draft) => applies('schedule.at', draft) && !isSet(draft, 'schedule.at'),
  },
  {
    key: 'preprocess.filter',
    message: 'A filter needs preprocess.bands, its cut-offs in Hz, such as [1, 40].',
    holds: (draft) => isSet(draft, 'preprocess.filter') && !isSet(draft, 'preprocess.bands'),
  },
  {
    key: 'model.name',
    message: 'The model custom needs code, the file that defines it.',
    holds: (draft) => is(draft, 'model.name', 'custom') && !isSet(draft, 'code'),
  },
  {
    key: 'model.name',
    message(draft) {
      const model = valueAt(draft, 'model.name') as ModelName
      return `The model ${model} is only used with task: ${keysOf(TASKS)
        .filter((task) => modelsFor(task).includes(model))
        .join(' or ')}.`
    },
    holds: (draft) => isOtherThan(draft, 'model.name', ...modelsFor(taskOf(draft))),
  },
  {
    key: 'preprocess.normalize',
    message: 'Text is not normalised. Its letter case is set with data.case.',
    holds: (draft) => taskOf(draft) === 'suggest' && isOtherThan(draft, 'preprocess.normalize', 'none'),
  },
  {
    key: 'model.depth',
    message: 'model.widths lists another number of levels than model.depth. Leave one of them out.',
    holds(draft) {
      const { length } = (valueAt(draft, 'model.widths') ?? []) as number[]
      return length > 1 && isOtherThan(draft, 'model.depth', length)
    },
  },
  {
    key: 'train.metric',
    message: (draft) =>
      `With task: ${String(taskOf(draft))}, train.metric is one of ${metricsOfDraft(draft).join(', ')}.`,
    holds: (draft) => isOtherThan(draft, 'train.metric', ...metricsOfDraft(draft)),
  },
  {
    key: 'train.classWeights',
    message: 'train.classWeights is only used with task: classify, adapt or segment.',
    holds: (draft) => !takesClassWeights(draft) && is(draft, 'train.classWeights', true),
  },
]

const conditionOf = (key: string): Condition | undefined => CONDITIONS[key]

export const applies = (key: string, draft: unknown): boolean => conditionOf(key)?.holds(draft) ?? true

export const onlyWith = (key: string): string | undefined => conditionOf(key)?.words

export function refuseIdleSettings(draft: unknown, locate: (key: string) => string): void {
  const idle = Object.keys(CONDITIONS).find((key) => isSet(draft, key) && !applies(key, draft))
  if (idle) throw new InputError(`${locate(idle)}${idle} is only used with ${onlyWith(idle)}.`)
  const conflict = CONFLICTS.find(({ holds }) => holds(draft))
  if (!conflict) return
  const { key, message } = conflict
  throw new InputError(locate(key) + (typeof message === 'string' ? message : message(draft)))
}
