// From an experiment to its folds, with everything that the user should know before launch.
import { resolve } from 'node:path'
import { tally } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { needsValidation, refuseIdleSettings, withTask } from '#shared/experiment/applies'
import { settle } from '#shared/experiment/defaults'
import { hasSlurmGpus } from '#shared/experiment/machine'
import type { Experiment, Settings, TaskExperiment } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Plan, PlannedFold } from '#shared/runs/run'
import { UNLABELLED, type Warning } from '#shared/samples/dataset'
import { leaksIn } from '#shared/samples/leaks'
import { makeFolds } from '#shared/samples/splits/make'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { Role, samplesIn, type FoldSplit } from '#shared/samples/splits/roles'
import { splitWarnings } from '#shared/samples/splits/warnings'
import { epochSize, stepLimit, type FoldSizes } from '#shared/scheduling/work'
import { hasClasses } from '#shared/tasks/index'
import { compareNames } from '../../datasets/names'
import { inputShape } from '../../datasets/signals/preprocess'
import { readSplitFile } from '../../datasets/split-file'
import { MOST_STEP } from '../../files/points'
import type { RunRecord } from '../../store/tables/records'
import { describeModel } from '../../trainer/describe'
import type { ServiceContext } from '../context'
import { openDatasets, type OpenDataset } from '../data/open-data'
import { adaptationWarnings, domainsOf } from '../tasks/adapt/adaptation'
import { hasNoneToValidate, patchCounter, planVolumes } from '../tasks/segment/plan'
import { planConversations } from '../tasks/suggest/conversations'
import { usableBeside, type Usable } from './fixed-test'
import { describeCode, readCodeFile } from './own-code'
import { planRuntime } from './resources'
import { modelWarnings, settingWarnings } from './setting-warnings'
import { planWarmStart, type WarmStart } from './warm-start'

export interface Prepared {
  plan: Plan
  splits: FoldSplit[]
  data: OpenDataset
  test: OpenDataset | null
  target: OpenDataset | null
  code: (RunRecord['code'] & { text: string }) | null
  /** Of the data and the test set together. */
  classes: string[]
  /** The size of the first fold's vocabulary. */
  words?: number
  warmStart: WarmStart | null
}

const MOST_GROUPS_NAMED = 100

export function checkStepLimit(steps: number): number {
  if (steps > MOST_STEP) throw new InputError(`A fold may take up to ${plural(MOST_STEP, 'step')}. Use fewer epochs.`)
  return steps
}

export const largestPartOf = (folds: readonly PlannedFold[]): number =>
  Math.max(
    ...folds.flatMap(({ sizes }) => [
      epochSize(sizes),
      ...[sizes.patches ?? sizes].flatMap((own) => [own.validation, own.heldOut, own.test]),
    ]),
  )

function classesOf({ task }: TaskExperiment, data: OpenDataset, test: OpenDataset | null): string[] {
  for (const { source, classes } of hasClasses({ task }) ? [data, ...(test ? [test] : [])] : []) {
    const lacking = source.unlabelled && classes.find(({ name }) => name === UNLABELLED)
    if (lacking) {
      throw new InputError(
        `${source.path}: ${plural(lacking.count, 'sample has', 'samples have')} no label, and the task ${task} needs them all.`,
      )
    }
  }
  if (data.classes.length < 2 && hasClasses({ task })) {
    throw new InputError(`${data.source.path}: every sample has the same label, so there is nothing to learn.`)
  }
  const names = [...new Set([...data.classes, ...(test?.classes ?? [])].map(({ name }) => name))]
  if (names.length > LIMITS.classes) {
    throw new InputError(`The data and the test set have more than ${LIMITS.classes} classes between them.`)
  }
  return names.sort(compareNames)
}

function describeFold(
  { repeat, fold, roles }: FoldSplit,
  settings: Settings,
  data: OpenDataset,
  test: OpenDataset | null,
  patches: Pick<FoldSizes, 'patches'>,
): PlannedFold {
  const counts = tally(roles, Object.keys(Role).length)
  const sizes = {
    train: counts[Role.train],
    validation: counts[Role.validation],
    heldOut: counts[Role.test],
    test: test?.samples ?? 0,
    ...patches,
  }
  const { groups } = data.index
  const heldOut = groups
    ? [...new Set(samplesIn(roles, 'test').map((sample) => groups[sample]))].sort((a, b) => a - b)
    : []
  const totalSteps = checkStepLimit(stepLimit(epochSize(sizes), settings.train))
  const heldOutGroups = heldOut.slice(0, MOST_GROUPS_NAMED).map((group) => data.groups[group].name)
  return { repeat, fold, sizes, totalSteps, heldOutGroups, heldOutGroupCount: heldOut.length }
}

const ABOUT_CLASSES = ['rare-class', 'validation-lacks-class', 'imbalanced', 'one-episode']
const ABOUT_CHANGES = [
  'missing-values',
  'unequal-lengths',
  'labels-left-out',
  'unused-annotations',
  'unread-files',
  'orientations-differ',
  'voxel-size-unknown',
  'conversations-left-out',
]

/** What reading did to a second dataset is never passed over either. */
const changesTo = (dataset: OpenDataset | null, title: string): Warning[] =>
  dataset?.warnings.flatMap(({ code, message }) =>
    ABOUT_CHANGES.includes(code) ? { code, message: `${title}: ${message}` } : [],
  ) ?? []

/** The form plans again at every keystroke, and most of them leave the folds as they were. */
function remembering<Value>(): (inputs: unknown, make: () => Value) => Value {
  let last: { key: string; value: Value } | undefined
  return (inputs, make) => {
    if (inputs === undefined) return make()
    const key = JSON.stringify(inputs)
    if (last?.key !== key) last = { key, value: make() }
    return last.value
  }
}

const unlessJustResolved = remembering<Settings['split']>()
const unlessJustMade = remembering<{ splits: FoldSplit[]; warnings: Warning[] }>()

/** With `isOnlyPlan`, the result is not fit to launch. */
export async function prepare(given: Experiment, context: ServiceContext, isOnlyPlan = false): Promise<Prepared> {
  const { host, workspace, devices, cores } = context
  const codeFile = given.code === undefined ? null : readCodeFile(workspace, given.code)
  const defines = codeFile ? (await describeCode(host, codeFile)).defines : []
  const { data, test, target, settled } = await openDatasets(context, given, isOnlyPlan)
  const experiment = withTask(given, data.labelKind)
  // A trial of a sweep takes the task of the first, which its own settings may not suit.
  refuseIdleSettings(experiment, () => '')
  const cards = await devices.cardsFor(experiment)

  const file = experiment.split.file && resolve(experiment.split.file)
  const fromFile = file ? readSplitFile(file, data.samples) : undefined
  const { usable, warnings: ofTest }: Usable = test
    ? await usableBeside(context.library, experiment, data, test)
    : { warnings: [] }
  const asked = { ...experiment.split, ...(file && { file }) }
  const identity = [data.id, data.fingerprint, data.source, data.notes, data.cuts, test?.fingerprint, usable?.length]
  const aims = { isClassified: hasClasses(experiment), hasFixedTest: test !== null }
  const split = unlessJustResolved(fromFile ? undefined : [identity, asked, aims], () =>
    resolveSplit(asked, { ...data, ...aims, usable }, fromFile),
  )
  const train = hasNoneToValidate(experiment, data)
    ? { ...experiment.train, select: 'last' as const }
    : experiment.train
  const settings = settle({ ...experiment, ...settled, train, ...(codeFile && { code: codeFile.path }) }, data, split, {
    hasOwnModel: defines.includes('model'),
    hasGpu: cards.length > 0 || hasSlurmGpus(experiment),
    isNative: Boolean(devices.native?.installed),
  })
  const { classes, warnings: ofTask } = data.volumes
    ? planVolumes(workspace, experiment, settings, data, test)
    : { classes: classesOf(experiment, data, test), warnings: [] }
  const request = { split, hasFixedTest: test !== null, needsValidation: needsValidation(settings) }
  const { splits, warnings: ofSplits } = unlessJustMade(fromFile ? undefined : [identity, request], () => {
    const made = makeFolds({ ...request, samples: data.index, usable, fromFile })
    return { splits: made, warnings: splitWarnings(made, data, test, split.by) }
  })
  const patchesOf = patchCounter(workspace, settings, data, test)
  const folds = splits.map((fold) => describeFold(fold, settings, data, test, patchesOf(fold.roles)))

  const groupsOf = (dataset: OpenDataset | null): string[] | undefined => dataset?.groups.map(({ name }) => name)
  const domains = domainsOf(settings, groupsOf(data) ?? [], groupsOf(target ?? test))
  const text = data.conversations && planConversations(workspace, settings, splits[0].roles, data, test)
  const problem = { ...inputShape(settings, data), classes: text?.words ?? classes.length, domains: domains?.count }
  const model =
    (codeFile && (await describeCode(host, codeFile, { settings, problem })).model) ?? describeModel(settings, problem)
  const runtime = planRuntime(
    { settings, cost: model, folds: folds.length, largestPart: largestPartOf(folds) },
    cores,
    cards,
    devices.native,
  )
  const from = settings.warmStart?.from
  const warmStart =
    from === undefined
      ? null
      : await planWarmStart(
          context,
          { ...settings.warmStart, from },
          { settings, model, splits, data, test, classes, isLeaky: leaksIn([...ofSplits, ...ofTest]).length > 0 },
        )
  const warnings = [
    ...ofTask,
    ...(text?.warnings ?? []),
    ...ofSplits,
    ...ofTest,
    ...(warmStart?.warnings ?? []),
    ...data.warnings,
    ...changesTo(test, 'The test set'),
    ...changesTo(target, 'The target set'),
    ...adaptationWarnings(settings, data, test, target),
    ...settingWarnings(experiment, settings, data, folds),
    ...modelWarnings(settings, problem, defines),
  ].filter(({ code }) => hasClasses(settings) || !ABOUT_CLASSES.includes(code))
  const code = codeFile && { name: codeFile.name, sha256: codeFile.sha256, text: codeFile.text, defines, model }
  const plan = {
    settings,
    folds,
    parameters: model.parameters,
    runtime,
    warmStart: warmStart?.report ?? null,
    warnings,
    leaks: leaksIn(warnings),
    notes: data.notes,
  }
  return { plan, splits, data, test, target, code, classes, words: text?.words, warmStart }
}
