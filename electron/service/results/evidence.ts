// What one run brings to a comparison, and whether two runs' scores are of the same things.
import { mean, pick, sum } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import { samplesKeyOf, type ScoredRun } from '#shared/runs/run'
import { Role, samplesIn } from '#shared/samples/splits/roles'
import type { Rescoring } from '#shared/scores/calls'
import { bootstrap, unitCount, type Replicates } from '#shared/scores/compare/bootstrap'
import { MOST_COMPARED, type Comparison, type Pair } from '#shared/scores/compare/comparison'
import { metricsFor, type MetricName } from '#shared/scores/metrics'
import { computeMetric, positiveClassOf } from '#shared/scores/scoring'
import { hasClasses, specOf } from '#shared/tasks/index'
import { readLabelling, type Labelling } from '../../datasets/cache'
import { sha256Of } from '../../files/disk'
import { readScoredRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { taskServices } from '../tasks'
import { rolesOf, rowsOfGroups, tableOf, unitsOf, type HeldOut } from './predictions'
import { describeRescored, isRescored, openRescored } from './rescoring'
import { gatherBySubject, type SubjectEvidence } from './subject-evidence'

/** The folds that hold out one set of samples. There are several when repeats only change the starting weights. */
export interface HeldOutSet {
  bySamples: string
  /** Null unless the set is whole groups. */
  byGroups: string | null
  /** The mean over its finished folds. */
  score: number | undefined
}

export interface Resampled {
  unit: Exclude<Pair['unit'], 'folds' | 'subjects'>
  count: number
  replicates: Replicates
}

export interface Evidence {
  run: ScoredRun
  sets: HeldOutSet[]
  testToTrain: number
  /** For each finished fold, a hash of what it was trained on. */
  trainedOn: string[]
  /** Where every fold scores the same samples, folds are not samples, and this stands in for them. */
  resampled: Resampled | undefined
  byGroup: [string, number][]
  /** In a comparison by subject. */
  subjects: SubjectEvidence | undefined
}

export type Question = Pick<Comparison, 'metric' | 'by'> & Rescoring

function heldOutSets(workspace: Workspace, run: ScoredRun, metric: MetricName): HeldOutSet[] {
  const { groups } = readLabelling(workspace.labellingFolder(run.id, 'data'))
  const { groupNames } = readScoredRecord(workspace.db, run.id)
  const sets = new Map<string, { byGroups: string | null; scores: number[] }>()
  for (const fold of run.folds) {
    const roles = rolesOf(workspace, run.id, fold)
    const bySamples = run.test
      ? samplesKeyOf(run.test)
      : `${samplesKeyOf(run.data)} ${sha256Of([roles.map((role) => Number(role === Role.test))])}`
    const own = new Set(samplesIn(roles, 'test').map((sample) => groups?.[sample] ?? -1))
    const isWhole = !run.test && groups?.every((group, sample) => own.has(group) === (roles[sample] === Role.test))
    const set = sets.get(bySamples) ?? {
      byGroups: isWhole ? JSON.stringify([...own].map((group) => groupNames.data[group]).sort()) : null,
      scores: [],
    }
    sets.set(bySamples, set)
    set.scores.push(...[fold.metrics?.[metric]].filter((score) => typeof score === 'number'))
  }
  return [...sets].map(([bySamples, { byGroups, scores }]) => ({
    bySamples,
    byGroups,
    score: scores.length > 0 ? mean(scores) : undefined,
  }))
}

/** What is resampled for each of these samples, numbered from 0. Groups keep their order, so that two datasets of the same subjects are resampled alike. */
function unitsToResample(labelling: Labelling, samples: Int32Array): { unit: Resampled['unit']; units: number[] } {
  const given = unitsOf(labelling)
  const own = Array.from(samples, (sample) => given?.[sample] ?? sample)
  const present = [...new Set(own)]
  if (given === labelling.groups) present.sort((a, b) => a - b)
  const numbers = new Map(present.map((unit, number) => [unit, number]))
  const units = own.map((unit) => lookUp(numbers, unit))
  if (labelling.units) return { unit: 'blocks', units }
  return { unit: given ? 'groups' : 'samples', units }
}

function readSamples(
  heldOut: HeldOut,
  run: ScoredRun,
  metric: MetricName,
  shouldResample: boolean,
): Pick<Evidence, 'resampled' | 'byGroup'> {
  const table = tableOf(heldOut)
  const metrics = metricsFor(run.settings)
  const byGroup = Array.from(rowsOfGroups(heldOut, table), ([name, rows]): [string, number] => [
    name,
    computeMetric(run.settings, metrics[0], rows),
  ]).filter(([, score]) => Number.isFinite(score))
  if (!shouldResample || !metrics.includes(metric)) return { byGroup, resampled: undefined }

  const { unit, units } = unitsToResample(heldOut.labelling, table.samples.subarray(0, table.byFold[0].count))
  const replicates = bootstrap(units, table.byFold, specOf(run.settings).metrics[metric])
  return { byGroup, resampled: { unit, count: unitCount(units), replicates } }
}

/** Folds of release 0.1.0 have not stored the metrics that need probabilities or a positive class. */
const lacks = ({ summary }: ScoredRun, metric: MetricName): boolean => typeof summary[metric]?.mean !== 'number'

function gather(workspace: Workspace, given: ScoredRun, { metric, by, ...rescoring }: Question): Evidence {
  const heldOut = given.finishedFolds > 0 ? openRescored(workspace, given.id, rescoring) : undefined
  const isAnew = isRescored(rescoring) || (hasClasses(given.settings) && lacks(given, metric))
  const run = heldOut && isAnew ? describeRescored(given, heldOut) : given
  const sets = heldOutSets(workspace, run, metric)
  const testToTrain =
    sum(run.folds.map(({ sizes }) => sizes.heldOut)) / sum(run.folds.map(({ sizes }) => sizes.train + sizes.validation))
  const ofSamples = heldOut
    ? readSamples(heldOut, run, metric, by === 'fold' && sets.length === 1)
    : { resampled: undefined, byGroup: [] }
  const subjects = heldOut && by === 'subject' ? gatherBySubject(heldOut, metric) : undefined
  const trainedOn = run.folds.flatMap((fold) =>
    fold.metrics
      ? sha256Of([
          rolesOf(workspace, run.id, fold).map((role) => Number(role === Role.train || role === Role.validation)),
        ])
      : [],
  )
  return { run, sets, testToTrain, trainedOn, subjects, ...ofSamples }
}

const remembered = new Map<string, Evidence>()

/** An open comparison is asked for again whenever anything trains, and a bootstrap is slow. */
export function gatherEvidence(workspace: Workspace, run: ScoredRun, question: Question): Evidence {
  const results = run.folds.map((fold) => [fold.weightsSha256, fold.metrics])
  const key = sha256Of([JSON.stringify([workspace.path, run.id, question, results])])
  const evidence = remembered.get(key) ?? gather(workspace, run, question)
  remembered.delete(key)
  remembered.set(key, evidence)
  for (const oldest of [...remembered.keys()].slice(0, -MOST_COMPARED)) remembered.delete(oldest)
  // Its name or its status may have changed since.
  return { ...evidence, run: { ...evidence.run, ...pick(run, ['name', 'status', 'sweep', 'warnings']) } }
}

/** Why two runs' scores are not on one scale, if they are not. */
export function whyUnlike(a: ScoredRun, b: ScoredRun): string | undefined {
  if (specOf(a.settings).metrics !== specOf(b.settings).metrics) {
    return `they are of different tasks, ${a.settings.task} and ${b.settings.task}.`
  }
  const obstacle = taskServices[a.settings.task].whyUnpaired?.(a, b)
  if (obstacle) return obstacle
  if (a.classes.join('\n') !== b.classes.join('\n')) {
    return `they have different ${hasClasses(a.settings) ? 'classes' : 'outputs'}.`
  }
  const isAlike = positiveClassOf(a.settings, a.classes) === positiveClassOf(b.settings, b.classes)
  return isAlike ? undefined : 'their positive classes differ. Name one for both.'
}

/** The two runs' held-out sets side by side, or why they cannot be put so. One may have more repeats than the other. */
export function matchSets(a: Evidence, b: Evidence): [HeldOutSet, HeldOutSet][] | string {
  if (Boolean(a.run.test) !== Boolean(b.run.test)) return 'only one of them is scored on a fixed test set.'
  const obstacle = whyUnlike(a.run, b.run)
  if (obstacle) return obstacle
  const isSameData = samplesKeyOf(a.run.test ?? a.run.data) === samplesKeyOf(b.run.test ?? b.run.data)
  if (a.run.test && !isSameData) return 'their fixed test sets differ.'

  const key = isSameData ? 'bySamples' : 'byGroups'
  const others = new Map(b.sets.map((set) => [set[key], set]))
  const matched = a.sets.flatMap((set): [HeldOutSet, HeldOutSet][] => {
    const twin = set[key] === null ? undefined : others.get(set[key])
    return twin ? [[set, twin]] : []
  })
  const isOneSet = [a, b].map(({ sets }) => sets.length === 1)
  if (matched.length === Math.min(a.sets.length, b.sets.length) && isOneSet[0] === isOneSet[1]) return matched
  return isSameData
    ? 'their folds hold out different samples. Give them the same split settings and split.seed.'
    : 'their data differs, and their folds do not hold out the same groups.'
}
