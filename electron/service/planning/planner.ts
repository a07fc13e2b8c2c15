// From an experiment to its folds, with everything that the user should know before launch.
import { InputError } from '#shared/errors'
import { needsValidation, refuseIdleSettings, taskFor, whyNotUsualTask } from '#shared/experiment/applies'
import { hasSlurmGpus } from '#shared/experiment/machine'
import { isNetwork } from '#shared/experiment/network'
import type { Experiment } from '#shared/experiment/schema'
import { contendersFor } from '#shared/members/choice'
import type { RunRecord } from '#shared/runs/record'
import type { Plan } from '#shared/runs/run'
import type { SampleIndex, Warning } from '#shared/samples/dataset'
import { leaksIn } from '#shared/samples/leaks'
import type { FoldSplit } from '#shared/samples/splits/roles'
import type { Metrics } from '#shared/scores/metrics'
import { hasClasses, specOf } from '#shared/tasks/index'
import { inputShape } from '../../datasets/signals/preprocess'
import { describeModel } from '../../trainer/describe'
import type { ServiceContext } from '../context'
import { openDatasets, withTargetsOf, type OpenDataset } from '../data/open-data'
import { taskServices } from '../tasks'
import { placeNew } from './backend'
import { largestPartOf, planDivision, planFold } from './folds'
import { checkMembers, circumstancesOf } from './members'
import { describeCode, readCodeFile } from './own-code'
import { planRuntime } from './resources'
import { settleScoring } from './scoring'
import { modelWarnings, settingWarnings } from './setting-warnings'
import { settle } from './settle'
import { planWarmStart, type WarmStart } from './warm-start'

export interface Prepared {
  plan: Plan
  /** The experiment as it was given. Absent if that came from another run's settled values. */
  chosen?: Experiment
  splits: FoldSplit[]
  data: OpenDataset
  test: OpenDataset | null
  target: OpenDataset | null
  code: (RunRecord['code'] & { text: string }) | null
  /** The names of the task's classes, targets or labels. */
  classes: string[]
  /** The size of the first fold's vocabulary. */
  words?: number
  chance?: Metrics
  /** The data as its folds see it. */
  divided: SampleIndex
  warmStart: WarmStart | null
}

const ABOUT_CLASSES = ['rare-class', 'validation-lacks-class', 'imbalanced', 'one-episode']
const ABOUT_CHANGES = [
  'missing-values',
  'unequal-lengths',
  'labels-left-out',
  'unused-annotations',
  'unread-files',
  'unfinished-files',
  'lower-rate',
  'bad-stretches',
  'unlabelled-events',
  'unlabelled-recordings',
  'orientations-differ',
  'voxel-size-unknown',
  'conversations-left-out',
]

/** What reading did to a second dataset is never passed over either. */
const changesTo = (dataset: OpenDataset | null, title: string): Warning[] =>
  dataset?.warnings.flatMap(({ code, message }) =>
    ABOUT_CHANGES.includes(code) ? { code, message: `${title}: ${message}` } : [],
  ) ?? []

export interface Purpose {
  /** The result is not fit to launch. */
  isOnlyPlan?: boolean
  /** A trial of a sweep sets an inner split aside, whatever its model. */
  isTrial?: boolean
  /** How many are started together. */
  runs?: number
}

export async function prepare(
  given: Experiment,
  context: ServiceContext,
  { isOnlyPlan = false, isTrial = false, runs = 1 }: Purpose = {},
): Promise<Prepared> {
  const { host, workspace, devices, cores } = context
  const codeFile = given.code === undefined ? null : readCodeFile(workspace, given.code)
  const defines = codeFile ? (await describeCode(host, codeFile)).defines : []
  const { data, target, settled, ...opened } = await openDatasets(context, given, isOnlyPlan)
  const experiment = { ...given, task: taskFor(given, data) }
  // A trial of a sweep takes the task of the first, which its own settings may not suit.
  refuseIdleSettings(experiment, () => '')
  const service = taskServices[experiment.task]
  const test =
    opened.test && specOf(experiment).learns === 'targets' ? withTargetsOf(workspace, data, opened.test) : opened.test
  const cards = experiment.runtime.backend === 'webgpu' ? [] : await devices.cardsFor(experiment)

  const machine = { isNative: Boolean(devices.native?.installed), hasKernels: devices.hasKernels }
  const overruled = whyNotUsualTask(given, data)
  const division = await planDivision(context.library, experiment, data, test).catch((error: unknown) => {
    throw overruled && error instanceof InputError ? error.prefixed(`${overruled} `) : error
  })
  const settings = settle(
    { ...experiment, ...settled, ...(codeFile && { code: codeFile.path }) },
    data,
    division.split,
    {
      hasOwnModel: defines.includes('model'),
      hasGpu: cards.length > 0 || hasSlurmGpus(experiment),
      ...machine,
    },
  )
  const planning = { workspace, asked: experiment, settings, data, test, target }
  const { names: classes, warnings: ofOutputs } = service.outputs(planning)
  const { score, notes, warnings: ofScoring } = settleScoring(settings, classes, data, test)
  const { splits, warnings: ofSplits } = division.divide(isTrial || needsValidation(settings))
  const { warnings: ofFolds, ...sizes } = service.inspectFolds?.(planning, splits) ?? { warnings: [] }
  const patchesOf = service.patchCounter?.(workspace, settings, data, test)
  const folds = splits.map((fold) => planFold(fold, settings, data, test, patchesOf?.(fold.roles)))

  const problem = { ...inputShape(settings, data), classes: sizes.words ?? classes.length, domains: sizes.domains }
  if (!isNetwork(settings)) checkMembers(settings, problem, folds)
  const model = isNetwork(settings)
    ? ((codeFile && (await describeCode(host, codeFile, { settings, problem })).model) ??
      describeModel(settings, problem))
    : null
  const demand = { settings, cost: model, folds: folds.length, largestPart: largestPartOf(folds) }
  const steps = folds.map(({ totalSteps }) => totalSteps)
  const placement = await placeNew(
    context,
    { ...demand, runs, steps, model: { problem, code: codeFile } },
    cards,
    isOnlyPlan,
  )
  const runtime = planRuntime(demand, cores, placement, devices.native)
  const from = settings.warmStart?.from
  const warmStart =
    from === undefined || !model
      ? null
      : await planWarmStart(
          context,
          { ...settings.warmStart, from },
          {
            settings,
            model,
            splits,
            data,
            test,
            classes,
            isLeaky: leaksIn([...ofSplits, ...division.warnings]).length > 0,
          },
        )
  const warnings = [
    ...(overruled ? [{ code: 'task-by-settings', message: overruled }] : []),
    ...ofOutputs,
    ...ofScoring,
    ...ofFolds,
    ...ofSplits,
    ...division.warnings,
    ...(warmStart?.warnings ?? []),
    ...data.warnings,
    ...changesTo(test, 'The test set'),
    ...changesTo(target, 'The target set'),

    ...settingWarnings(experiment, settings, data, folds),
    ...modelWarnings(settings, problem, defines),
  ].filter(({ code }) => hasClasses(settings) || !ABOUT_CLASSES.includes(code))
  const code = codeFile &&
    model && { name: codeFile.name, sha256: codeFile.sha256, text: codeFile.text, defines, model }
  const plan = {
    settings: { ...settings, ...(score && { score }) },
    folds,
    parameters: model?.parameters ?? null,
    runtime,
    warmStart: warmStart?.report ?? null,
    warnings,
    leaks: leaksIn(warnings),
    notes: [...data.notes, ...notes],
    contenders:
      specOf(settings).models.includes('auto') && !problem.image
        ? contendersFor(circumstancesOf(settings, data, machine))
        : [],
  }
  const chance = service.chance?.(planning, sizes)
  return {
    plan,
    chosen: given,
    splits,
    data,
    test,
    target,
    code,
    classes,
    words: sizes.words,
    chance,
    divided: division.index,
    warmStart,
  }
}
