// What one run brings to a comparison, and whether two runs' scores are of the same things.
import { mean, sum } from '#shared/arrays'
import { bootstrap, bootstrapMeans, unitCount, type Predicted, type Replicates } from '#shared/scores/compare/bootstrap'
import { MOST_COMPARED, type Pair } from '#shared/scores/compare/comparison'
import { lossOf, metricsFor, type MetricName } from '#shared/scores/metrics'
import { samplesKeyOf, type ScoredRun } from '#shared/runs/run'
import { Role, samplesIn } from '#shared/samples/splits/roles'
import { readLabelling } from '../../datasets/cache'
import { compareNames } from '../../datasets/names'
import { sha256Of } from '../../files/disk'
import { readScoredRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { scoredConversations } from '../tasks/suggest/conversations'
import { openPredictions, rolesOf, unitsOf } from './predictions'
import { scoredCases } from '../tasks/segment/cases'

/** The folds that hold out one set of samples. There are several when repeats only change the starting weights. */
export interface HeldOutSet {
  bySamples: string
  /** Null unless the set is whole groups. */
  byGroups: string | null
  /** The mean over its finished folds. */
  score: number | undefined
}

export interface Resampled {
  unit: Exclude<Pair['unit'], 'folds'>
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
}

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

function readSamples(
  workspace: Workspace,
  run: ScoredRun,
  metric: MetricName,
  shouldResample: boolean,
): Pick<Evidence, 'resampled' | 'byGroup'> {
  const { labelling, names, rows } = openPredictions(workspace, run.id, false)
  const { labels, groups } = labelling
  const tallies = names.groups.map(() => ({ total: 0, all: 0 }))
  const models = new Map<number, Predicted['models'][number] & { samples: number[] }>()
  for (const { sample, fold, predicted, probabilities, encoded } of rows) {
    if (groups) {
      tallies[groups[sample]].all++
      tallies[groups[sample]].total += encoded?.[0] ?? Number(predicted === labels[sample])
    }
    if (!shouldResample) continue
    const model = models.get(fold.index) ?? { samples: [], predicted: [], losses: [] }
    models.set(fold.index, model)
    model.samples.push(sample)
    model.predicted.push(predicted)
    model.losses.push(probabilities ? lossOf(probabilities[labels[sample]]) : (encoded?.[0] ?? NaN))
  }
  const byGroup = tallies.flatMap(({ total, all }, group): [string, number][] =>
    all > 0 ? [[names.groups[group], total / all]] : [],
  )
  if (!shouldResample) return { byGroup, resampled: undefined }

  // Numbered by name, so that two datasets of the same subjects are resampled alike.
  const [{ samples }] = models.values()
  const numbers = new Map(byGroup.map(([name], index) => [name, index]))
  const others = unitsOf(labelling) === groups ? undefined : (unitsOf(labelling) ?? Int32Array.from(labels.keys()))
  const codes = new Map([...new Set(samples.map((sample) => others?.[sample]))].map((unit, code) => [unit, code]))
  const units = samples.map(
    (sample) => (groups && !others ? numbers.get(names.groups[groups[sample]]) : codes.get(others?.[sample])) ?? 0,
  )
  const unit = labelling.units ? 'blocks' : others ? 'samples' : 'groups'
  const scored = {
    classes: run.classes.length,
    labels: samples.map((sample) => labels[sample]),
    units,
    models: [...models.values()],
  }
  return {
    byGroup,
    resampled: { unit, count: unitCount(units), replicates: bootstrap(scored, metric) },
  }
}

/** A volume or a conversation, with its part in a score that is a weighted mean. */
interface Term {
  fold: number
  group: string | null
  of(metric: MetricName): { value: number; weight: number }
}

const termsOf = (workspace: Workspace, { id, settings }: ScoredRun): Term[] =>
  settings.task === 'segment'
    ? scoredCases(workspace, id).map(({ fold, group, metrics }) => ({
        ...{ fold, group },
        of: (metric) => ({ value: metrics[metric] ?? 0, weight: Number(typeof metrics[metric] === 'number') }),
      }))
    : scoredConversations(workspace, id).map(({ fold, group, bits, tokens, reciprocalRank }) => ({
        ...{ fold: fold.index, group },
        of: (metric) =>
          metric === 'mrr'
            ? { value: reciprocalRank, weight: Math.ceil(reciprocalRank) }
            : { value: bits / tokens, weight: tokens },
      }))

function readTerms(
  workspace: Workspace,
  run: ScoredRun,
  metric: MetricName,
  shouldResample: boolean,
): Pick<Evidence, 'resampled' | 'byGroup'> {
  const terms = termsOf(workspace, run)
  const [main] = metricsFor(run.settings)
  const totals = new Map<string, [number, number]>()
  for (const term of terms) {
    const { value, weight } = term.of(main)
    const [total, all] = totals.get(term.group ?? '') ?? [0, 0]
    if (term.group !== null) totals.set(term.group, [total + weight * value, all + weight])
  }
  const groups = [...totals].sort(([a], [b]) => compareNames(a, b))
  const byGroup = groups.flatMap(([name, [total, all]]): [string, number][] => (all > 0 ? [[name, total / all]] : []))
  if (!shouldResample) return { byGroup, resampled: undefined }
  const models = [...new Set(terms.map(({ fold }) => fold))].map((index) => terms.filter(({ fold }) => fold === index))
  const numbers = new Map<string | null, number>(groups.map(([name], index) => [name, index]))
  const units = models[0].map(({ group }, position) => numbers.get(group) ?? position)
  const means = bootstrapMeans(
    units,
    models.map((own) => own.map((term) => term.of(metric))),
  )
  const replicates = metric === 'perplexity' ? means.map((own) => own.map((bits) => 2 ** bits)) : means
  return { byGroup, resampled: { unit: groups.length > 0 ? 'groups' : 'samples', count: unitCount(units), replicates } }
}

function gather(workspace: Workspace, run: ScoredRun, metric: MetricName): Evidence {
  const sets = heldOutSets(workspace, run, metric)
  const testToTrain =
    sum(run.folds.map(({ sizes }) => sizes.heldOut)) / sum(run.folds.map(({ sizes }) => sizes.train + sizes.validation))
  const ofSamples =
    run.finishedFolds > 0
      ? ((run.data.volumes ?? run.data.conversations) ? readTerms : readSamples)(
          workspace,
          run,
          metric,
          sets.length === 1,
        )
      : { resampled: undefined, byGroup: [] }
  const trainedOn = run.folds.flatMap((fold) =>
    fold.metrics
      ? sha256Of([
          rolesOf(workspace, run.id, fold).map((role) => Number(role === Role.train || role === Role.validation)),
        ])
      : [],
  )
  return { run, sets, testToTrain, trainedOn, ...ofSamples }
}

const remembered = new Map<string, Omit<Evidence, 'run'>>()

/** An open comparison is asked for again whenever anything trains, and a bootstrap is slow. */
export function gatherEvidence(workspace: Workspace, run: ScoredRun, metric: MetricName): Evidence {
  const results = run.folds.map((fold) => [fold.weightsSha256, fold.metrics])
  const key = sha256Of([JSON.stringify([workspace.path, run.id, metric, results])])
  const evidence = remembered.get(key) ?? gather(workspace, run, metric)
  remembered.delete(key)
  remembered.set(key, evidence)
  for (const oldest of [...remembered.keys()].slice(0, -MOST_COMPARED)) remembered.delete(oldest)
  return { ...evidence, run }
}

/** The two runs' held-out sets side by side, or why they cannot be put so. One may have more repeats than the other. */
export function matchSets(a: Evidence, b: Evidence): [HeldOutSet, HeldOutSet][] | string {
  if (Boolean(a.run.test) !== Boolean(b.run.test)) return 'only one of them is scored on a fixed test set.'
  const [isAutoencoder, isOtherOne] = [a, b].map(({ run }) => run.settings.task === 'autoencode')
  if (isAutoencoder !== isOtherOne) return 'only one of them is an autoencoder.'
  const [ours, theirs] = [a, b].map(({ run }) =>
    JSON.stringify('preprocess' in run.settings && run.settings.preprocess),
  )
  if (isAutoencoder && ours !== theirs) return 'their preprocessing differs, so their errors are in different units.'
  const [ourTarget, theirTarget] = [a, b].map(({ run: { settings } }) =>
    [settings.segment?.target, settings.segment?.ignore].join(),
  )
  if (ourTarget !== theirTarget) return 'they are scored against different targets.'
  const [ourText, theirText] = [a, b].map(({ run }) =>
    JSON.stringify([run.settings.text, run.data.conversations?.words, run.data.conversations?.isLowered]),
  )
  if (ourText !== theirText) return 'their vocabularies or limits differ, so their costs are of different tokens.'
  // A smaller vocabulary makes more words one and the same, which lowers the cost.
  if (a.run.data.conversations && samplesKeyOf(a.run.data) !== samplesKeyOf(b.run.data)) {
    return 'they learnt their vocabularies from different data, so their costs are of different tokens.'
  }
  const isSameData = samplesKeyOf(a.run.test ?? a.run.data) === samplesKeyOf(b.run.test ?? b.run.data)
  if (a.run.test && !isSameData) return 'their fixed test sets differ.'
  if (a.run.classes.join('\n') !== b.run.classes.join('\n')) return 'they have different classes.'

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
