// Settings that only mean something beside others. The form hides them, and a file that sets one in vain is refused.
import { ALIGNMENTS } from '../alignment/alignment'
import { keysOf } from '../arrays'
import { InputError } from '../errors'
import { isRunId } from '../runs/run-id'
import { datasetKindOf, type DatasetInfo } from '../samples/dataset'
import { metricsFor, type MetricName, type Scoring } from '../scores/metrics'
import {
  defaultTaskFor,
  isUsualTask,
  specOf,
  TASK_NAMES,
  tasksOn,
  taskSpecs,
  usesSetting,
  type TaskName,
} from '../tasks'
import type { TaskSetting } from '../tasks/spec'
import { BLENDED_MODELS, IMAGE_MODELS, METHODS, SIGNAL_MODELS, type ModelName } from './catalogue'
import { NUMBERED_FOR_CUDA } from './machine'
import { segment } from './segmenting'
import { SETTINGS, valueAt, valueToText } from './settings'
import { preprocess } from './signals'
import { ofHred, ofTextModels, text } from './text'

interface Condition {
  words: string
  holds: (draft: unknown) => boolean
}

const isSet = (draft: unknown, key: string): boolean => valueAt(draft, key) !== undefined
const given = (key: string): Condition => ({ words: key, holds: (draft) => isSet(draft, key) })
const oneOf = (key: string, ...values: string[]): Condition => ({
  words: `${key}: ${values.join(' or ')}`,
  holds: (draft) => values.some((value) => value === valueAt(draft, key)),
})

export const choosesThreshold = oneOf('score.threshold', 'youden', 'sensitivity').holds

/** An inner split is set aside only when something is chosen on it, or it is asked for outright. */
export function needsValidation(draft: unknown): boolean {
  if (namesBlend(draft)) return false
  const select = valueAt(draft, 'train.select') ?? 'validation'
  const isSteered = isSet(draft, 'train.patience') || valueAt(draft, 'schedule.name') === 'plateau'
  if (choosesThreshold(draft)) return true
  return select === 'validation' || (select === 'last' && isSteered) || isSet(draft, 'train.validateEvery')
}

const isOneOf = (models: object, draft: unknown): boolean => String(valueAt(draft, 'model.name')) in models
export const takesImages = (draft: unknown): boolean => isOneOf(IMAGE_MODELS, draft)
export const takesSignals = (draft: unknown): boolean => isOneOf(SIGNAL_MODELS, draft) || namesBlend(draft)
export const namesBlend = (draft: unknown): boolean => isOneOf(BLENDED_MODELS, draft)

const OF_NETWORKS =
  /^(train\.(?!minutes|classWeights)|(schedule|checkpoints|warmStart|diagnostics|augment)\.|code$|model\.(dropout|head)$|runtime\.(backend|mode|kernels|workers|towers)$)/

export const isOfNetworks = (key: string): boolean => OF_NETWORKS.test(key)

const NETWORK_KEYS = SETTINGS.map(({ key }) => key).filter(isOfNetworks)

const numbersCards = (draft: unknown): boolean => ((valueAt(draft, 'runtime.gpus') ?? []) as number[]).length > 0
const asksForGpus = (draft: unknown): boolean => Boolean(valueAt(draft, 'slurm.gpus')) || numbersCards(draft)

/** These spectra are always pictures, which only a network takes. */
export const asksForPicture = oneOf('preprocess.spectrum', 'stft', 'cwt').holds

/** Without a model's name, a setting that only a network has asks for one. */
export const asksForNetwork = (draft: unknown): boolean =>
  isSet(draft, 'model.name')
    ? !namesBlend(draft)
    : asksForGpus(draft) || asksForPicture(draft) || NETWORK_KEYS.some((key) => isSet(draft, key))

const takesItsSpectrum = (draft: unknown): boolean => !asksForPicture(draft) || !takesSignals(draft)

const spectrum = (...kinds: string[]): Condition => ({
  words: `preprocess.spectrum: ${kinds.join(' or ')}`,
  holds: (draft) =>
    takesItsSpectrum(draft) &&
    kinds.includes(valueToText(valueAt(draft, 'preprocess.spectrum') ?? (takesImages(draft) ? 'stft' : ''))),
})
export const taskNamedIn = (draft: unknown): TaskName | undefined =>
  TASK_NAMES.find((task) => task === valueAt(draft, 'task'))

/** While a draft names no task, it is taken for a classification. */
export const taskOfDraft = (draft: unknown): TaskName => taskNamedIn(draft) ?? 'classify'

const either = (names: readonly string[]): string =>
  names.length > 1 ? `${names.slice(0, -1).join(', ')} or ${names.at(-1)}` : names.join()

/** Holds for the tasks that list the setting as theirs. */
const usedByTask = (setting: TaskSetting): Condition => ({
  words: `task: ${either(TASK_NAMES.filter((task) => usesSetting({ task }, setting)))}`,
  holds: (draft) => usesSetting({ task: taskOfDraft(draft) }, setting),
})

/** The same, unless the draft names this model. */
const usedByTaskWithout = (setting: TaskSetting, model: ModelName, others: string): Condition => ({
  words: `${usedByTask(setting).words} and ${others}`,
  holds: (draft) => usedByTask(setting).holds(draft) && !is(draft, 'model.name', model),
})

const onSignals = usedByTask('preprocess')

export const modelsOfDraft = (draft: unknown): readonly ModelName[] => taskSpecs[taskOfDraft(draft)].models

export const metricsOfDraft = (draft: unknown): MetricName[] =>
  metricsFor({ task: taskOfDraft(draft), segment: valueAt(draft, 'segment') as Scoring['segment'] })

export const takesClassWeights = usedByTask('train.classWeights').holds

const each = (section: string, names: readonly string[], condition: Condition): Record<string, Condition> =>
  Object.fromEntries(names.map((name) => [`${section}.${name}`, condition]))

const CONDITIONS: Record<string, Condition> = {
  ...each(
    'preprocess',
    keysOf(preprocess.shape).filter((name) => name !== 'normalize'),
    onSignals,
  ),
  ...each('segment', keysOf(segment.shape), usedByTask('segment')),
  ...each('model', ['widths', 'depth', 'order'], usedByTaskWithout('segment', 'custom', 'a U-Net')),
  ...each('text', keysOf(text.shape), usedByTask('text')),
  ...each('model', keysOf(ofTextModels), usedByTask('text')),
  ...each('model', keysOf(ofHred), usedByTaskWithout('text', 'flat_gru', 'the model hred')),
  'warmStart.from': {
    words: 'a task other than suggest, whose folds differ in vocabulary',
    holds: usedByTask('warmStart').holds,
  },
  ...each('runtime', ['gpus', 'timeout'], {
    words: 'runtime.on: local. A job has slurm.gpus and slurm.minutes',
    holds: (draft) => !is(draft, 'runtime.on', 'slurm'),
  }),
  'segment.stride': oneOf('segment.sampling', 'grid'),
  'augment.images': { ...usedByTask('augment'), words: 'images. For masks there is segment.augment' },
  'augment.methods': { ...usedByTask('augment'), words: 'signals. For volumes there is segment.augment' },
  'data.stride': given('data.window'),
  'data.offset': given('data.window'),
  'preprocess.alignBy': oneOf('preprocess.align', ...keysOf(ALIGNMENTS)),
  'preprocess.bands': given('preprocess.filter'),
  'preprocess.bandStop': given('preprocess.filter'),
  'preprocess.waveletBands': given('preprocess.wavelet'),
  'preprocess.spectrum': {
    words: 'signals and, for stft or cwt, a model that takes images',
    holds: (draft) => onSignals.holds(draft) && takesItsSpectrum(draft),
  },
  'preprocess.decimate': spectrum('stft', 'cwt'),
  'preprocess.stftSize': spectrum('stft', 'mel'),
  'preprocess.stftHop': spectrum('stft', 'mel'),
  'preprocess.stftScale': spectrum('stft'),
  'preprocess.melBands': spectrum('mel'),
  'preprocess.melHighest': spectrum('mel'),
  'preprocess.cwtScales': spectrum('cwt'),
  'augment.level': given('augment.methods'),
  'model.members': {
    words: 'model.name: auto',
    holds: (draft) =>
      modelsOfDraft(draft).includes('auto') && !isOtherThan(draft, 'model.name', 'auto') && !asksForNetwork(draft),
  },
  'model.learner': oneOf('model.name', 'features'),
  'train.minutes': { words: 'a network or model.name: auto', holds: (draft) => !isOneOf(METHODS, draft) },
  'score.positive': usedByTask('score.positive'),
  'score.unit': usedByTask('score.unit'),
  'score.threshold': usedByTask('score.positive'),
  'score.thresholdFor': given('score.threshold'),
  'score.sensitivity': oneOf('score.threshold', 'sensitivity'),
  'score.cutoff': oneOf('score.threshold', 'fixed'),
  'model.head': usedByTask('model.head'),
  'model.codeSize': usedByTask('model.codeSize'),
  'adapt.target': usedByTask('adapt'),
  'adapt.domains': usedByTask('adapt'),
  'adapt.weight': usedByTask('adapt'),
  'adapt.ramp': usedByTask('adapt'),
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
    key: 'score.threshold',
    message: 'A fixed threshold needs score.cutoff, a probability such as 0.3.',
    holds: (draft) => applies('score.cutoff', draft) && !isSet(draft, 'score.cutoff'),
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
      return `The model ${model} is only used with task: ${either(TASK_NAMES.filter((task) => specOf({ task }).models.includes(model)))}.`
    },
    holds: (draft) => isOtherThan(draft, 'model.name', ...modelsOfDraft(draft)),
  },
  {
    key: 'model.name',
    message: (draft) => `Only a network runs on GPUs, and ${valueToText(valueAt(draft, 'model.name'))} is none.`,
    holds: (draft) => namesBlend(draft) && asksForGpus(draft),
  },
  {
    key: 'runtime.gpus',
    message: NUMBERED_FOR_CUDA,
    holds: (draft) => is(draft, 'runtime.backend', 'webgpu') && numbersCards(draft),
  },
  {
    key: 'runtime.backend',
    message: 'runtime.mode: eager and runtime.kernels: plain are only used with TensorFlow, and not with WebGPU.',
    holds: (draft) =>
      is(draft, 'runtime.backend', 'webgpu') &&
      (is(draft, 'runtime.mode', 'eager') || is(draft, 'runtime.kernels', 'plain')),
  },
  {
    key: 'model.members',
    message: 'model.members lists no model. Leave it out for those that suit the data.',
    holds: (draft) => (valueAt(draft, 'model.members') as string[] | undefined)?.length === 0,
  },
  {
    key: 'preprocess.normalize',
    message: 'Text is not normalised. Its letter case is set with data.case.',
    holds: (draft) =>
      !usedByTask('preprocess.normalize').holds(draft) && isOtherThan(draft, 'preprocess.normalize', 'none'),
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
    message: (draft) => `With task: ${taskOfDraft(draft)}, train.metric is one of ${metricsOfDraft(draft).join(', ')}.`,
    holds: (draft) => isOtherThan(draft, 'train.metric', ...metricsOfDraft(draft)),
  },
  {
    key: 'train.classWeights',
    message: `train.classWeights is only used with ${usedByTask('train.classWeights').words}.`,
    holds: (draft) => !takesClassWeights(draft) && is(draft, 'train.classWeights', true),
  },
]

const ON_NETWORKS: Condition = { words: 'a network', holds: (draft) => !namesBlend(draft) }

const conditionsOf = (key: string): Condition[] => [
  ...(isOfNetworks(key) ? [ON_NETWORKS] : []),
  ...(key in CONDITIONS ? [CONDITIONS[key]] : []),
]

export const applies = (key: string, draft: unknown): boolean => conditionsOf(key).every(({ holds }) => holds(draft))

/** With a draft, the condition that it does not meet. Otherwise the narrowest. */
export const onlyWith = (key: string, draft?: unknown): string | undefined =>
  (conditionsOf(key).find(({ holds }) => draft !== undefined && !holds(draft)) ?? conditionsOf(key).at(-1))?.words

/** The first setting that would do nothing, or that cannot go with another. */
function findFault(draft: unknown): { key: string; message: string } | undefined {
  const idle = [...Object.keys(CONDITIONS), ...NETWORK_KEYS].find((key) => isSet(draft, key) && !applies(key, draft))
  if (idle) return { key: idle, message: `${idle} is only used with ${onlyWith(idle, draft)}.` }
  const conflict = CONFLICTS.find(({ holds }) => holds(draft))
  if (!conflict) return undefined
  const { key, message } = conflict
  return { key, message: typeof message === 'string' ? message : message(draft) }
}

export const suitsTask = (draft: object, task: TaskName): boolean => !findFault({ ...draft, task })

/** For a draft that names none: the one task for a kind of data, if a setting or the model is that task's alone. */
export function taskImpliedBy(draft: object): TaskName | undefined {
  const keys = Object.keys(CONDITIONS).filter((key) => isSet(draft, key))
  const model = valueAt(draft, 'model.name')
  const takers = [
    ...keys.map((key) => TASK_NAMES.filter((task) => applies(key, { ...draft, task }))),
    TASK_NAMES.filter((task) => specOf({ task }).models.some((own) => own === model)),
  ]
  const isAlone = (task: TaskName): boolean => tasksOn(specOf({ task }).dataset).length === 1
  return takers.find((tasks) => tasks.length === 1 && isAlone(tasks[0]))?.[0]
}

/** Without a task, the settings must suit one of those that the data may choose. */
export function refuseIdleSettings(draft: object, locate: (key: string) => string): void {
  const fault = findFault({ ...draft, task: taskNamedIn(draft) ?? taskImpliedBy(draft) })
  const mayBeChosen = (task: TaskName): boolean => isUsualTask(task) && suitsTask(draft, task)
  if (fault && (isSet(draft, 'task') || !TASK_NAMES.some(mayBeChosen))) {
    throw new InputError(locate(fault.key) + fault.message)
  }
}

export type DataTraits = Pick<DatasetInfo, 'volumes' | 'conversations' | 'labelKind'>

/** The tasks that such data may get unasked. The one for its labels comes first. */
export function usualTasksFor(dataset: DataTraits): TaskName[] {
  const usual = tasksOn(datasetKindOf(dataset)).filter(isUsualTask)
  const ofLabels = usual.filter((task) => task === defaultTaskFor(dataset.labelKind))
  return [...new Set([...ofLabels, ...usual])]
}

/** An experiment that names no task gets the one for its data, unless its settings only suit another. */
export function taskFor(asked: object, dataset: DataTraits): TaskName {
  const usual = usualTasksFor(dataset)
  return taskNamedIn(asked) ?? usual.find((task) => suitsTask(asked, task)) ?? usual[0]
}

/** For an experiment that names no task, if its settings keep it from the one for its labels. */
export function whyNotUsualTask(asked: object, dataset: DataTraits): string | undefined {
  const [usual] = usualTasksFor(dataset)
  const fault = taskNamedIn(asked) ? undefined : findFault({ ...asked, task: usual })
  return (
    fault &&
    `These labels suit the task ${usual}, but the task is ${taskFor(asked, dataset)}, because of a setting. ${fault.message}`
  )
}
