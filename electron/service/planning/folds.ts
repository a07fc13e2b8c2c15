// The folds of a plan: how the samples are divided, and what each fold then comes to.
import { tally } from '#shared/arrays'
import { InputError, lookUp } from '#shared/errors'
import type { Settings, TaskExperiment } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import type { PlannedFold } from '#shared/runs/run'
import type { SampleIndex, Warning } from '#shared/samples/dataset'
import { makeFolds } from '#shared/samples/splits/make'
import { resolveSplit } from '#shared/samples/splits/resolve'
import { Role, samplesIn, type FoldSplit } from '#shared/samples/splits/roles'
import { splitWarnings } from '#shared/samples/splits/warnings'
import { epochSize, totalStepsOf, type FoldSizes } from '#shared/scheduling/work'
import { hasClasses, specOf } from '#shared/tasks/index'
import { readSplitFile } from '../../datasets/split-file'
import { absolutePath, bytesOf, sha256Of } from '../../files/disk'
import { MOST_STEP } from '../../files/points'
import { columnWarnings } from '../attributes/plan-warnings'
import type { Library } from '../data/library'
import type { OpenDataset } from '../data/open-data'
import { taskServices } from '../tasks'
import { usableBeside, type Usable } from './fixed-test'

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

export function planFold(
  { repeat, fold, roles, part, owner }: FoldSplit,
  settings: Settings,
  data: OpenDataset,
  test: OpenDataset | null,
  patches: FoldSizes['patches'],
): PlannedFold {
  const counts = tally(roles, Object.keys(Role).length)
  const sizes = {
    train: counts[Role.train],
    validation: counts[Role.validation],
    heldOut: counts[Role.test],
    test: test?.samples ?? 0,
    ...(patches && { patches }),
  }
  const { groups } = data.index
  const heldOut = groups
    ? [...new Set(samplesIn(roles, 'test').map((sample) => groups[sample]))].sort((a, b) => a - b)
    : []
  const totalSteps = checkStepLimit(totalStepsOf(sizes, settings))
  const heldOutGroups = heldOut.slice(0, MOST_GROUPS_NAMED).map((group) => data.groups[group].name)
  return {
    repeat,
    fold,
    sizes,
    totalSteps,
    heldOutGroups,
    heldOutGroupCount: heldOut.length,
    ...(part !== undefined && { part }),
    ...(owner !== undefined && { subject: data.groups[owner].name }),
  }
}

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

const unlessJustJudged = remembering<Warning[]>()

const unlessJustMade = remembering<{ splits: FoldSplit[]; warnings: Warning[] }>()

/** For a task with strata, those take the place of the classes. */
export function balancedBy(data: OpenDataset, strata: Int32Array | undefined): OpenDataset {
  if (!strata) return data
  // Numbered anew, so that none is empty.
  const numbers = new Map([...new Set(strata.toSorted())].map((stratum, number) => [stratum, number]))
  const labels = strata.map((stratum) => lookUp(numbers, stratum))
  const classes = tally(labels, numbers.size).map((count, stratum) => ({ name: String(stratum), count }))
  const index = { ...data.index, labels, areStrata: true }
  return { ...data, classes, index }
}

export interface Division {
  split: Settings['split']
  /** The data as it is divided. */
  index: SampleIndex
  /** What the fixed test set has to do with the training data, and the other columns with the label. */
  warnings: Warning[]
  /** Whether there is an inner split is only known once the settings are settled. */
  divide(needsValidation: boolean): { splits: FoldSplit[]; warnings: Warning[] }
}

export async function planDivision(
  library: Library,
  experiment: TaskExperiment,
  given: OpenDataset,
  test: OpenDataset | null,
): Promise<Division> {
  const balanced = balancedBy(given, given.index.targets && taskServices[experiment.task].strata?.(given))
  const { learns } = specOf(experiment)
  const ignoresLabels = learns === 'nothing'
  const data = { ...balanced, index: { ...balanced.index, ignoresLabels, areGroupsFiles: given.areGroupsFiles } }
  const file = experiment.split.file && absolutePath(experiment.split.file)
  const fromFile = file ? readSplitFile(file, data.samples) : undefined
  const { usable, warnings }: Usable = test ? await usableBeside(library, experiment, data, test) : { warnings: [] }

  const asked = { ...experiment.split, ...(file && { file }) }
  const identity = [
    experiment.task,
    data.id,
    data.fingerprint,
    data.source,
    data.notes,
    data.cuts,
    // A manifest's other columns may change while the fingerprint stays.
    sha256Of(data.index.attributes?.flatMap(({ codes, ...names }) => [JSON.stringify(names), bytesOf(codes)]) ?? []),
    test?.fingerprint,
    usable?.length,
  ]
  const aims = { isClassified: hasClasses(experiment), hasFixedTest: test !== null }
  const split = unlessJustResolved(fromFile ? undefined : [identity, asked, aims], () =>
    resolveSplit(asked, { ...data, ...aims, usable }, fromFile),
  )

  function divide(needsValidation: boolean): ReturnType<Division['divide']> {
    const request = { split, hasFixedTest: test !== null, needsValidation }
    return unlessJustMade(fromFile ? undefined : [identity, request], () => {
      const splits = makeFolds({ ...request, samples: data.index, usable, fromFile })
      return { splits, warnings: splitWarnings(splits, data, test, split) }
    })
  }
  const ofColumns = unlessJustJudged(identity, () => columnWarnings(learns, given, data.index))
  return { split, index: data.index, warnings: [...warnings, ...ofColumns], divide }
}
