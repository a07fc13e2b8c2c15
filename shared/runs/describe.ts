// Sentences about a run that the window and the terminal both show.
import { alignmentNote } from '../alignment/words'
import { isNetwork } from '../experiment/network'
import type { Settings } from '../experiment/schema'
import { plural } from '../format'
import { listOf } from '../report/words'
import { metricWords } from '../scores/metrics'
import type { Pooled } from '../scores/scores'
import { reportOf } from '../tasks/reports'
import { describeFolds } from './describe-folds'
import type { Runtime, WarmStartReport } from './record'
import { foldTitle, type Fold, type Limits, type Run, type RunSummary, type ScoredRun } from './run'

/** In the singular: what the groups of the scored data are. */
export const scoredGroupNoun = ({ settings, data, test }: Pick<ScoredRun, 'settings' | 'data' | 'test'>): string =>
  (test ?? data).areGroupsFiles ? 'file' : (reportOf(settings).groupNoun ?? 'subject')

/** What the score measures, in one sentence. `group` is what the data's groups are, where that is known. */
export function describeScore(settings: Settings, group?: string): string {
  if (!isNetwork(settings)) {
    const chosen = settings.model.members ? 'the members tuned and weighed' : 'the model tuned and calibrated'
    return `${describeFolds(settings, group)}, with ${chosen} on an inner split.${alignmentNote(settings)}`
  }
  const { select, metric } = settings.train
  const weights = {
    validation: `the weights that had the best ${metricWords(metric)} on an inner split`,
    'train-loss': 'the weights of the epoch with the lowest training loss',
    last: 'the last weights',
  }[select]
  const note = reportOf(settings).scoreNote?.(settings)
  return `${describeFolds(settings, group)}, with ${weights}.${note ? ` ${note}` : ''}${alignmentNote(settings)}`
}

export function describeScoreOf(run: ScoredRun, group?: string): string {
  if (run.kind === 'predictions') {
    return `${describeFolds(run.settings, group)}, from another program's predictions. Foldwise cannot check that it kept the held-out data out of training.`
  }
  if (run.memberOf) return `${describeScore(run.settings, group)} It is a member of run ${run.memberOf.run}.`
  if (!run.refit) return describeScore(run.settings, group)
  return `A refit of run ${run.refit.of} on all its data, ${run.test ? 'scored on the fixed test set' : 'so nothing is held out to score it on'}.`
}

/** A network's parameters, or what a blend is of. */
export function describeSize({ settings: { model }, parameters }: Pick<Run, 'settings' | 'parameters'>): string {
  if (parameters !== null) return plural(parameters, 'parameter')
  return model.members ? `a blend of ${listOf(model.members)}` : 'fitted without gradients'
}

export function describeRerun({ id, isIdentical }: NonNullable<Run['rerunOf']>): string {
  if (isIdentical === null) return `A rerun of ${id}.`
  return `A rerun of ${id}, with ${isIdentical ? 'the very same weights in every fold' : 'weights that differ from its'}.`
}

export const describeLibrary = ({ backend, version }: Runtime): string =>
  ({
    tensorflow: `TensorFlow ${version}`,
    webgpu: 'WebGPU',
    javascript: "TF.js's JavaScript back end",
    kernels: `Foldwise's kernels${version && ` (${version})`}`,
  })[backend]

export function describeDevice({ device, adapter }: Runtime): string {
  if (!adapter) return `the ${device.toUpperCase()}`
  return device === 'gpu' ? adapter : `the software adapter ${adapter}`
}

export function describeRuntime(runtime: Runtime): string {
  const { mode, parallel, threads, on, towers } = runtime
  const folds = `${plural(parallel, 'fold')} at once`
  const sharing = `${on ? `on Slurm, up to ${folds}` : folds}, ${plural(threads, 'thread')}${towers ? ` and ${towers} towers` : ''} each`
  const hasModes = runtime.backend === 'tensorflow' || runtime.backend === 'javascript'
  const how = hasModes ? `, ${{ graph: 'traced', eager: 'eager' }[mode]}` : ''
  const why = runtime.reason ? `. ${runtime.reason.replace(/\.$/, '')}` : ''
  return `${describeLibrary(runtime)} on ${describeDevice(runtime)}${how}; ${sharing}${why}`
}

export const describeVersions = (versions: Readonly<Record<string, string>>): string =>
  Object.entries(versions)
    .map((entry) => entry.join(' '))
    .join(', ')

export function describeFailures(folds: readonly Pick<Fold, 'index' | 'status' | 'error'>[]): string | null {
  const failed = folds.filter(({ status }) => status === 'failed')
  if (failed.length === 0) return null
  return `${failed.length} of ${plural(folds.length, 'fold')} failed. ${foldTitle(failed[0].index)}: ${failed[0].error}`
}

export const describeWarmStart = ({ source, loaded, skipped, frozen }: WarmStartReport): string =>
  `Warm start from ${source}: ${plural(loaded.length, 'tensor')} loaded, ${skipped.length} skipped, ${frozen.length} frozen.`

export const describeLimits = ({ epochs, steps, minutes }: Limits): string =>
  [epochs && plural(epochs, 'epoch'), steps && plural(steps, 'step'), minutes && plural(minutes, 'minute')]
    .filter(Boolean)
    .join(' or ')

/** A run that is being taken further keeps every fold's score, so the count of those says nothing of its progress. */
export const describeFoldsDone = ({ status, finishedFolds, foldCount }: RunSummary): string =>
  status !== 'finished' && finishedFolds === foldCount
    ? `${plural(foldCount, 'fold')} scored earlier`
    : `${finishedFolds} of ${plural(foldCount, 'fold')} done`

export const countTitleOf = ({ timesScored }: Pooled, noun = 'Samples'): string =>
  timesScored === null ? 'Predictions' : noun

/** Empty where each sample was scored once. */
export const describeCounts = ({ timesScored }: Pooled): string =>
  timesScored !== null && timesScored > 1
    ? `Each sample was scored by ${timesScored} models, and counts are their mean.`
    : ''

export const damagedEntry = (id: string): string =>
  `The database's entry for run ${id} is damaged. "repair" restores it from the run's folder; it can also be deleted.`
