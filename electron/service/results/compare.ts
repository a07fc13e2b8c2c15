import { statSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { mean } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import { SETTINGS, valueAt, valueToText } from '#shared/experiment/settings'
import { AXES, type Axis } from '#shared/runs/curves'
import { asScored, caveatsOf, isUnscored, type AnyRun, type ScoredRun } from '#shared/runs/run'
import { knowsSubjects } from '#shared/samples/splits/designs'
import type { CompareRequest } from '#shared/scores/calls'
import { withLuckOfTraining } from '#shared/scores/compare/bootstrap'
import { USUAL_MARGIN, type Comparison, type Pair, type Standing } from '#shared/scores/compare/comparison'
import { correctedTTest, fromReplicates, holm, type Inference } from '#shared/scores/compare/inference'
import { namerFor, overallVerdict, pairVerdict, runsToRepeat } from '#shared/scores/compare/verdict'
import { finiteOrNull } from '#shared/scores/metric'
import { METRICS, metricsFor, metricWords, type MetricName, type Spread } from '#shared/scores/metrics'
import { readFolds } from '../../store/tables/folds'
import type { Workspace } from '../../store/workspace'
import { gatherEvidence, type Evidence } from './evidence'
import { testPair, type Tested } from './pairing'
import { describeAnyRun } from './results'

function costsOf(workspace: Workspace, run: AnyRun): Pick<Standing, 'parameters' | 'secondsPerFold' | 'bytes'> {
  if (run.kind !== 'trained') return { parameters: null, secondsPerFold: null, bytes: null }
  const finished = readFolds(workspace.db, run.id).filter(({ result }) => result)
  const weights = finished.slice(0, 1).map(({ index }) => join(workspace.foldFolder(run.id, index), FOLD_FILES.weights))
  return {
    parameters: run.parameters,
    secondsPerFold: finiteOrNull(mean(finished.map(({ result, seconds }) => result?.seconds ?? seconds))),
    bytes: weights.map((file) => statSync(file, { throwIfNoEntry: false })?.size).at(0) ?? null,
  }
}

type Figures = Pick<Standing, 'interval' | 'byClass' | 'byGroup'>

function inferenceOf({ sets, testToTrain, resampled }: Evidence): Inference | undefined {
  const scores = sets.flatMap(({ score }) => score ?? [])
  if (scores.length > 1) return correctedTTest(scores, testToTrain, 0)
  if (!resampled || resampled.count < 2) return undefined
  const replicates = withLuckOfTraining(resampled.replicates, []).filter(Number.isFinite)
  return replicates.length > 0 ? fromReplicates(0, replicates, 0) : undefined
}

function scoresByClass({ pooled, settings }: ScoredRun): Standing['byClass'] {
  if (!pooled?.byClass) return pooled?.perClass.map(({ name, f1 }) => [name, f1]) ?? []
  const [main] = metricsFor(settings)
  return pooled.byClass.flatMap(({ name, metrics: { [main]: score } }): Standing['byClass'] =>
    typeof score === 'number' ? [[name, score]] : [],
  )
}

function figuresOf(evidence: Evidence, metric: MetricName): Figures {
  const [least, most] = METRICS[metric].range
  const clamp = (value: number): number => Math.min(most, Math.max(least, value))
  const interval = inferenceOf(evidence)?.interval
  return {
    interval: interval ? [clamp(interval[0]), clamp(interval[1])] : null,
    byClass: scoresByClass(evidence.run),
    byGroup: evidence.byGroup,
  }
}

/** A hundredth: of the metric's scale or, where it has the data's units, of its chance level. */
function usualMargin(runs: readonly AnyRun[], metric: MetricName): number {
  const levels = METRICS[metric].hasUnits ? runs.flatMap(({ chance }) => chance[metric] ?? []) : []
  return levels.length > 0 ? Number((USUAL_MARGIN * Math.min(...levels)).toPrecision(1)) : USUAL_MARGIN
}

/** An imported run's own settings are unknown, so it makes no difference by lacking one. */
function differingSettings(runs: readonly AnyRun[]): Comparison['settings'] {
  const rows = SETTINGS.filter(({ key }) => key !== 'name').map(({ key }) => ({
    key,
    values: runs.map((run) =>
      run.kind !== 'logs' && (run.kind === 'trained' || key.split('.')[0] in run.settings)
        ? valueToText(valueAt(run.settings, key))
        : undefined,
    ),
  }))
  const prints = runs.map((run) => (run.kind === 'logs' ? undefined : run.data.fingerprint.slice(0, 12)))
  return [...rows, { key: 'data fingerprint', values: prints }]
    .filter(({ values }) => new Set(values.filter((value) => value !== undefined)).size > 1)
    .map(({ key, values }) => ({ key, values: values.map((value) => value ?? 'unknown') }))
}

/** None for a model that has no curves. */
function axesOf(run: AnyRun): Axis[] {
  if (run.kind === 'logs') return run.seconds > 0 ? [run.unit, 'seconds'] : [run.unit]
  return run.kind === 'trained' && !isNetwork(run.settings) ? [] : [...AXES]
}

const hasSubjects = (run: AnyRun): boolean => run.kind !== 'logs' && (run.test ?? run.data).groups > 1

const whyNoEvidence = ({ kind }: AnyRun): string =>
  `${kind === 'logs' ? 'an imported log' : 'a refit on all the data'} has curves, but no held-out predictions.`

export function compareRuns(
  workspace: Workspace,
  { ids, metric: asked, margin: given, by: pairing, merge, positive }: CompareRequest,
): Comparison {
  if (new Set(ids).size < ids.length) throw new InputError('A run is named twice.')
  const described = ids.map((id) => asScored(describeAnyRun(workspace.db, id)))
  const tasks = described.flatMap((run) => (run.kind === 'logs' ? [] : run.settings))
  const metrics = [...new Set((tasks.length > 0 ? tasks : [{ task: 'classify' } as const]).flatMap(metricsFor))]
  // Where each person is in training too, folds are a few sessions or different people's, and no sample of anything.
  const by =
    pairing ??
    (described.every((run) => run.kind !== 'logs' && hasSubjects(run) && knowsSubjects(run)) ? 'subject' : 'fold')
  const leading = by === 'subject' ? new Set(described.map(({ bySubject }) => bySubject?.metric)) : new Set([undefined])
  const metric = asked ?? (leading.size === 1 ? [...leading][0] : undefined) ?? metrics[0]
  if (!metrics.includes(metric)) {
    throw new InputError(`These runs have no ${metricWords(metric)}. Compare them by ${metrics.join(', ')}.`)
  }
  const margin = given ?? usualMargin(described, metric)
  const question = { metric, by, merge, positive }
  const all = described.map((given) => {
    const evidence = given.kind === 'logs' || isUnscored(given) ? undefined : gatherEvidence(workspace, given, question)
    const run = evidence?.run ?? given
    const spread = (by === 'fold' ? run.summary[metric] : evidence?.subjects?.standing) ?? { mean: null, sd: null }
    return { run, evidence, spread }
  })
  const isHigherBetter = METRICS[metric].better === 'higher'
  const nameOf = namerFor(all.map(({ run }) => run))

  const tested: (Tested & Pick<Pair, 'a' | 'b'>)[] = []
  const unpaired: Comparison['unpaired'] = []
  all.forEach((a, index) => {
    for (const b of all.slice(index + 1)) {
      const outcome =
        a.evidence && b.evidence
          ? testPair(a.evidence, b.evidence, { by, metric, margin })
          : whyNoEvidence((a.evidence ? b : a).run)
      if (typeof outcome === 'string') unpaired.push({ a: a.run.id, b: b.run.id, reason: outcome })
      else tested.push({ a: a.run.id, b: b.run.id, ...outcome })
    }
  })
  const adjusted = holm(tested.map(({ p }) => p))
  const pairs = tested.map(({ below, within: equal, above, ...rest }, index): Pair => {
    const pair = {
      ...rest,
      pHolm: adjusted[index],
      worse: isHigherBetter ? below : above,
      equal,
      better: isHigherBetter ? above : below,
    }
    return { ...pair, verdict: pairVerdict(pair, { metric, margin }, nameOf) }
  })

  const merit = ({ spread: { mean: score } }: { spread: Spread }): number => {
    if (typeof score !== 'number') return -Number.MAX_VALUE
    return isHigherBetter ? score : -score
  }
  const ranked = all.toSorted((a, b) => merit(b) - merit(a))
  const runs = ranked.map(({ run, evidence, spread }): Standing => {
    const { id, kind, name, status, foldCount, finishedFolds } = run
    return {
      ...{ id, kind, name, status, foldCount, finishedFolds },
      ...caveatsOf(run),
      ...costsOf(workspace, run),
      ...(evidence ? figuresOf(evidence, metric) : { interval: null, byClass: [], byGroup: [] }),
      ...spread,
      axes: axesOf(run),
    }
  })
  const comparison = {
    metric,
    by,
    hasSubjects: described.filter(hasSubjects).length >= Math.min(2, ids.length),
    leadBySubject: all.every(({ run }) => run.bySubject?.leads),
    counts: all.some(({ evidence }) => evidence?.subjects?.isAveraged) ? ('subject' as const) : ('sample' as const),
    metrics,
    mainMetrics: [...new Set(tasks.map((settings) => metricsFor(settings)[0]))],
    margin,
    runs,
    pairs,
    unpaired,
    settings: differingSettings(ranked.map(({ run }) => run)),
    sweeps: [
      ...new Set(
        all.flatMap(({ run }, index) =>
          run.sweep && all.slice(0, index).some((other) => other.run.sweep === run.sweep) ? run.sweep : [],
        ),
      ),
    ],
  }
  return { ...comparison, toRepeat: runsToRepeat(comparison), verdict: overallVerdict(comparison, nameOf) }
}
