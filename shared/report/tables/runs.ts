// The tables that set runs side by side.
import { formatBytes, formatP, formatSpread, formatTime } from '../../format'
import { foldRowTitle } from '../../runs/describe-folds'
import { LEAK_MARK, marked } from '../../samples/leaks'
import { formatChance } from '../../scores/chance'
import { classScoreTitle, groupScoreTitle, scoreTitle } from '../../scores/compare/comparison'
import { METRICS, type MetricName, type Spread } from '../../scores/metrics'
import { reportOf } from '../../tasks/reports'
import { scoredOf, titlerFor, type Contents } from '../contents'
import { groupNoun } from '../words'
import { count, interval, INTERVAL_HEADER, score, shown, type Cell, type Table } from './cells'

const spread = (of: Spread | undefined, metric: MetricName): Cell[] => [score(of?.mean, metric), score(of?.sd, metric)]

/** For the title of a table that counts samples, in a report that leads with subjects. */
const ofSamples = ({ counts }: Contents['comparison']): string => (counts === 'subject' ? ' of samples,' : '')

export const leaderboard = ({ comparison: { metric, counts, runs } }: Contents): Table => ({
  title: `${scoreTitle({ metric, counts })} on held-out data`,
  header: [
    'Run',
    'Id',
    'Mean',
    'SD',
    ...INTERVAL_HEADER,
    'Folds',
    'Parameters',
    'Time a fold',
    'Size',
    'Chance',
    'Leaks',
  ],
  rows: runs.map((run) => [
    run.name,
    run.id,
    ...spread(run, metric),
    ...interval(run.interval, metric),
    shown(run.finishedFolds, (done) => (done < run.foldCount ? `${done} of ${run.foldCount}` : String(done))),
    count(run.parameters),
    shown(run.secondsPerFold, formatTime),
    shown(run.bytes, formatBytes),
    shown(run.chance[metric], () => formatChance(run, metric)),
    run.leaks.length > 0 ? LEAK_MARK : 'none',
  ]),
})

export function pairs(contents: Contents): Table {
  const { metric, pairs: all } = contents.comparison
  return {
    title: `${scoreTitle(contents.comparison)}: paired differences, first minus second`,
    header: ['First', 'Second', 'Difference', ...INTERVAL_HEADER, 'p', 'p, Holm', 'Worse', 'Equal', 'Better'],
    rows: all.map((pair) => [
      ...[pair.a, pair.b].map(titlerFor(contents)),
      score(pair.difference, metric),
      ...interval(pair.interval, metric),
      ...[pair.p, pair.pHolm].map((p) => shown(p, formatP)),
      ...[pair.worse, pair.equal, pair.better].map((share) => score(share)),
    ]),
  }
}

export const sweep = ({ sweeps }: Contents): Table => ({
  title: "Each fold's choice among the trials of a sweep",
  header: ['Sweep', 'Fold', 'Chosen trial', 'Metric', 'Inner', 'Held out'],
  rows: sweeps.flatMap(({ name, choices, repeats, trials: all, leaks, design: { metric } }) =>
    choices.map((choice) => [
      marked(name, { leaks }),
      foldRowTitle(choice, repeats),
      all.find(({ id }) => id === choice.trial)?.name ?? choice.trial,
      METRICS[metric].title,
      score(choice.validation, metric),
      score(choice.metrics[metric], metric),
    ]),
  ),
})

export const trials = ({ sweeps }: Contents): Table => ({
  title: 'Trials, ranked on their inner splits',
  header: ['Sweep', 'Rank', 'Trial', 'Id', 'Inner mean', 'Inner SD', 'Folds ended early'],
  rows: sweeps.flatMap(({ name, trials: all, design }) =>
    all.map((trial) => [
      name,
      count(trial.rank),
      trial.name,
      trial.id,
      ...spread(trial.validation, design.metric),
      count(trial.foldsBehind),
    ]),
  ),
})

export function metrics(contents: Contents): Table {
  const names = contents.comparison.metrics
  return {
    title: 'Every metric, as the mean over folds',
    header: ['Run', ...names.map((name) => METRICS[name].title)],
    rows: scoredOf(contents).map(({ id, summary }) => [
      titlerFor(contents)(id),
      ...names.map((name) => score(summary[name]?.mean, name)),
    ]),
  }
}

/** A page has no room for a column for each metric, unless the runs are more still. */
export function metricsToRead(contents: Contents): Table {
  const runs = scoredOf(contents)
  const names = contents.comparison.metrics
  if (runs.length === 0 || runs.length > names.length) return metrics(contents)
  return {
    title: 'Every metric, as the mean ± SD over folds',
    header: ['Metric', ...runs.map(({ id }) => titlerFor(contents)(id))],
    rows: names.map((name) => [
      METRICS[name].title,
      ...runs.map(({ summary }) => shown(summary[name]?.mean, () => formatSpread(summary[name], name))),
    ]),
  }
}

/** A column for each run, and a row for each name that any of them has a score for. */
function sideBySide(
  contents: Contents,
  [title, first]: [title: string, first: string],
  runs: readonly { id: string; scores: Map<string, number | null | undefined> }[],
  metric?: MetricName,
): Table {
  const filled = runs.filter(({ scores }) => scores.size > 0)
  const names = [...new Set(filled.flatMap(({ scores }) => [...scores.keys()]))]
  return {
    title,
    header: [first, ...filled.map(({ id }) => titlerFor(contents)(id))],
    rows: names.map((name) => [name, ...filled.map(({ scores }) => score(scores.get(name), metric))]),
  }
}

export function folds(contents: Contents): Table {
  const runs = scoredOf(contents)
  const { metric } = contents.comparison
  const repeats = Math.max(...runs.map(({ settings }) => settings.split.repeats))
  const scores = runs.map((run) => ({
    id: run.id,
    scores: new Map(run.folds.map((fold) => [foldRowTitle(fold, repeats), fold.metrics?.[metric]])),
  }))
  return sideBySide(
    contents,
    [`${METRICS[metric].title}${ofSamples(contents.comparison)} by fold`, 'Fold'],
    scores,
    metric,
  )
}

export function classes(contents: Contents): Table {
  const { comparison } = contents
  const first = scoredOf(contents).at(0)
  const noun = (first && reportOf(first.settings).output?.title) ?? 'Class'
  const title = `${classScoreTitle(comparison)}${ofSamples(comparison)} by ${noun.toLowerCase()}, pooled over folds`
  const scores = comparison.runs.map(({ id, byClass }) => ({ id, scores: new Map(byClass) }))
  return sideBySide(contents, [title, noun], scores)
}

export function groups(contents: Contents): Table {
  const { comparison } = contents
  const first = scoredOf(contents).at(0)
  const noun = first ? groupNoun(first.test ?? first.data) : 'group'
  const scores = comparison.runs.map(({ id, byGroup }) => ({ id, scores: new Map(byGroup) }))
  return sideBySide(contents, [`${groupScoreTitle(comparison)} by ${noun}, pooled over folds`, 'Group'], scores)
}

export const settings = (contents: Contents): Table => ({
  title: 'Settings that differ',
  header: ['Setting', ...contents.runs.map(({ id }) => titlerFor(contents)(id))],
  rows: contents.comparison.settings.map(({ key, values }) => [key, ...values]),
})
