// The test of two runs' difference.
import { mean } from '#shared/arrays'
import type { RandomKey } from '#shared/random'
import { withLuckOfTraining } from '#shared/scores/compare/bootstrap'
import { testBySubject } from '#shared/scores/compare/by-subject'
import type { Comparison, Pair } from '#shared/scores/compare/comparison'
import { correctedTTest, fromReplicates, type Inference } from '#shared/scores/compare/inference'
import { metricWords } from '#shared/scores/metrics'
import { specOf } from '#shared/tasks/index'
import { matchSets, whyUnlike, type Evidence } from './evidence'

export type Tested = Pick<Pair, 'method' | 'unit' | 'count' | 'scores' | 'models'> & Inference

/** Models are paired by the fold that they were trained on, never by their seeds. */
function drawsFor(a: Evidence, b: Evidence): [RandomKey, RandomKey] {
  const arePaired = a.trainedOn.join() === b.trainedOn.join() && new Set(a.trainedOn).size === a.trainedOn.length
  const keyOf = ({ resampled }: Evidence): RandomKey => (arePaired ? [] : (resampled?.replicates[0] ?? []))
  return [keyOf(a), keyOf(b)]
}

function testByFold(a: Evidence, b: Evidence, margin: number): Tested | string {
  const matched = matchSets(a, b)
  if (typeof matched === 'string') return matched
  const scores = matched.flatMap(([{ score: x }, { score: y }]): [number, number][] =>
    x === undefined || y === undefined ? [] : [[x, y]],
  )
  if (scores.length === 0) {
    const advice = a.byGroup.length > 1 ? ' Pair them by subject.' : ''
    return `there is no fold that both have a score for.${advice}`
  }
  const differences = scores.map(([x, y]) => x - y)
  const ours = a.resampled
  const theirs = b.resampled
  if (!ours || !theirs) {
    if (scores.length < 2) return 'only one fold has a score in both, and a test needs two.'
    return {
      method: 'corrected t-test',
      unit: 'folds',
      count: scores.length,
      scores,
      models: [a.run.finishedFolds, b.run.finishedFolds],
      ...correctedTTest(differences, mean([a.testToTrain, b.testToTrain]), margin),
    }
  }
  const draws = drawsFor(a, b)
  const [first, second] = [ours, theirs].map(({ replicates }, side) => withLuckOfTraining(replicates, draws[side]))
  const replicates = first.map((value, index) => value - second[index]).filter(Number.isFinite)
  if (ours.count < 2 || replicates.length === 0) return `they are scored on too few ${ours.unit} to resample.`
  return {
    method: 'bootstrap',
    unit: ours.unit,
    count: ours.count,
    scores: [],
    models: [a.run.finishedFolds, b.run.finishedFolds],
    ...fromReplicates(differences[0], replicates, margin),
  }
}

/** Returns why not, if the scores allow no test. */
export function testPair(
  a: Evidence,
  b: Evidence,
  { by, metric, margin }: Pick<Comparison, 'by' | 'metric' | 'margin'>,
): Tested | string {
  if (by === 'fold') return testByFold(a, b, margin)
  const obstacle = whyUnlike(a.run, b.run)
  if (obstacle) return obstacle
  if (!a.subjects || !b.subjects) return 'they do not both have this score for named subjects.'
  if (a.subjects.standing.mean === null || b.subjects.standing.mean === null) {
    return `one of them has no ${metricWords(metric)}, as when predictions come without probabilities.`
  }
  if (a.subjects.isAveraged !== b.subjects.isAveraged) return 'subjects have one label each in only one of them.'
  const tested = testBySubject([a.subjects, b.subjects], specOf(a.run.settings).metrics[metric], margin)
  if (typeof tested === 'string') return tested
  return { method: 'jackknife', unit: 'subjects', models: [a.run.finishedFolds, b.run.finishedFolds], ...tested }
}
