// The methods' words for how the data was divided.
import { isNetwork } from '../experiment/network'
import type { Settings } from '../experiment/schema'
import { valueToText } from '../experiment/settings'
import { listSome, plural } from '../format'
import { ownersOf } from '../runs/own-models'
import type { Run, ScoredRun } from '../runs/run'
import { isDesign, isPerSubject, knowsSubjects, sharesSubjects, type DesignName } from '../samples/splits/designs'
import { reportOf } from '../tasks/reports'
import { groupNoun } from './words'

type Method = Exclude<Settings['split']['by'], DesignName | 'none'>

function usualScheme(by: Method, run: ScoredRun): string {
  const { folds, seed, cuts } = run.settings.split
  const { strata = 'class', blocksOf = 'time' } = reportOf(run.settings)
  const unit = groupNoun(run.data)
  const scheme = folds === 1 ? 'a single hold-out split' : `${folds}-fold cross-validation`
  const regardless = run.data.groups > 1 ? `, without regard to ${unit}s` : ''
  return {
    group: `${scheme} over ${unit}s, stratified by ${strata} as far as whole ${unit}s allowed, so that no ${unit} was on both sides of a split (seed ${seed})`,
    'leave-one-group-out': `leave-one-${unit}-out cross-validation (${folds} folds)`,
    related: `${scheme} over whole recordings and whole sets of overlapping or duplicated samples (seed ${seed})`,
    blocks: `${scheme} over contiguous blocks of ${blocksOf}, with the samples at each join left out of training`,
    stratified: `${scheme} over samples, stratified by ${strata}${regardless} (seed ${seed})`,
    random: `${scheme} over samples drawn at random${regardless} (seed ${seed})`,
    cuts: `${scheme} over contiguous blocks of the samples, cut at ${valueToText(cuts)}`,
    file: `${scheme} with predefined folds`,
  }[by]
}

const foldsOf = ({ folds }: ScoredRun): ScoredRun['folds'] => folds.filter(({ repeat }) => repeat === 0)

const partsOf = (run: ScoredRun): string[] => [...new Set(foldsOf(run).flatMap(({ part }) => part ?? []))]

/** Only windows that were cut here are known to have neighbours. */
function purging({ settings: { split, data } }: ScoredRun): string {
  if (split.allowLeaks) return ''
  const related = data.window === undefined ? 'overlapped or duplicated' : 'overlapped or adjoined'
  return `, excluding from training any sample that ${related} a test sample`
}

function withinSubject(run: ScoredRun): string {
  const counts = new Map<string | undefined, number>()
  for (const { subject } of foldsOf(run)) counts.set(subject, (counts.get(subject) ?? 0) + 1)
  const least = Math.min(...counts.values())
  const most = Math.max(...counts.values())
  const folds = least === most ? `${most}-fold` : `${least}- to ${most}-fold`
  const scheme = run.settings.split.folds === 1 ? 'a single hold-out split' : `${folds} cross-validation`
  const areBlocks = partsOf(run).map((part) => part.startsWith('block'))
  const units = [
    ...(areBlocks.includes(false) ? ['whole runs'] : []),
    ...(areBlocks.includes(true) ? ['contiguous blocks of time'] : []),
  ]
  return `within-subject evaluation, with ${scheme} over each subject's ${units.join(' or ')}${purging(run)}`
}

function acrossSessions(run: ScoredRun): string {
  const { column = 'session', folds } = run.settings.split
  const parts = partsOf(run)
  const same = run.data.groups > 1 && !run.data.areGroupsFiles ? ' of the same subjects' : ''
  return folds === 1
    ? `cross-session evaluation, testing on ${parts[0].replace(/^last/, 'the last')} after training on the remaining data${same}`
    : `cross-session evaluation, testing on each ${column} in turn (${listSome(parts, 6)}) after training on the others${same}`
}

function forwards(run: ScoredRun): string {
  const { split } = run.settings
  const order = split.column === undefined ? '' : ` by ${split.column}`
  const scheme =
    split.folds === 1
      ? `a chronological split${order}, training on about the first 80% of the samples and testing on the rest`
      : `forward chaining${order} over ${split.folds + 1} consecutive blocks, always training on the past and testing on the next block`
  return scheme + purging(run)
}

function leavingOut(run: ScoredRun): string {
  const { column, folds, allowLeaks } = run.settings.split
  const parts = [...new Set(partsOf(run).map((part) => part.replace(/, part \d+ of \d+$/, '')))]
  const scheme =
    folds === 1
      ? `holding out ${parts[0]}`
      : `leave-one-${column}-out cross-validation (${plural(foldsOf(run).length, 'fold')}: ${listSome(parts, 6)})`
  return run.data.groups > 1 && !allowLeaks
    ? `${scheme}, with no ${groupNoun(run.data)} on both sides of a split`
    : scheme
}

const DESIGN_SCHEMES: Record<DesignName, (run: ScoredRun) => string> = {
  'within-subject': withinSubject,
  session: acrossSessions,
  time: forwards,
  column: leavingOut,
}

/** Whom the models were of, where that is not the usual. */
function scopeOf(run: ScoredRun): string {
  const { split } = run.settings
  if (isPerSubject(split)) {
    const count = ownersOf(run).length
    return count > 1
      ? `. Separate models were fitted for each of ${count} subjects, so the result does not extend to new subjects`
      : ''
  }
  return knowsSubjects(run)
    ? '. Each model was trained on all subjects together, so the result is for those subjects and does not extend to new ones'
    : ''
}

export function folding(run: ScoredRun): string {
  const { test } = run
  if (run.kind === 'trained' && run.refit) {
    const folds = `the folds of run ${run.refit.of}`
    const how = isNetwork(run.settings) ? `for as long as ${folds} had done best with` : `as in ${folds}`
    return `one model was refitted on all the data, ${how}, and ${test ? 'scored on the fixed test set' : 'not scored'}`
  }
  const { by, folds, repeats } = run.settings.split
  const times = repeats > 1 ? `, repeated ${repeats} times` : ''
  if (test && folds === 1 && by !== 'cuts' && by !== 'file' && !isDesign(by)) {
    return `one model was fitted on the data${times}, and scored on the fixed test set`
  }
  if (by === 'none') return 'one model was fitted on all the data, and not scored'
  const scheme = `${isDesign(by) ? DESIGN_SCHEMES[by](run) : usualScheme(by, run)}${times}`
  if (test) return `models were trained in ${scheme}, and each was scored on the fixed test set`
  return `performance was estimated by ${scheme}${scopeOf(run)}`
}

/** What the inner split leaves out whole, as a plural. */
export function innerUnits(run: Run): string {
  const { split } = run.settings
  if (split.by === 'session') return "sessions, runs or blocks of each subject's time"
  if (sharesSubjects(split)) return split.by === 'time' ? 'blocks of time' : 'runs or blocks of time'
  const { blocksOf } = reportOf(run.settings)
  if (blocksOf && split.by === 'blocks' && run.data.areGroupsFiles) return `blocks of ${blocksOf}`
  if (run.data.groups > 1) return `${groupNoun(run.data)}s`
  if (split.by === 'related') return 'sets of related samples'
  return split.by === 'blocks' ? 'blocks of time' : 'samples'
}
