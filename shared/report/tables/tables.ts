// A report's tables, before any format.
import { formatBytes, formatCount, formatMetric, formatP, formatSpread, formatTime } from '../../format'
import type { Curve } from '../../runs/curves'
import { foldTitle, type AnyRun, type ScoredRun } from '../../runs/run'
import { LEAK_MARK, marked } from '../../samples/leaks'
import { describeChance, formatChance } from '../../scores/chance'
import { classScoreTitle, groupScoreTitle, type Comparison } from '../../scores/compare/comparison'
import { namerFor } from '../../scores/compare/verdict'
import { METRICS, type MetricName, type Spread } from '../../scores/metrics'
import { describeSweepScore, type Sweep } from '../../sweep/sweep'
import { reportOf } from '../../tasks/reports'
import type { Markup } from '../../figures/markup'

/** All that a report says. `runs` and `curves` are in the leaderboard's order. */
export interface Subject {
  comparison: Comparison
  runs: AnyRun[]
  curves: Partial<Record<string, Curve[]>>[]
  sweeps: Sweep[]
  /** The figures that the best runs' tasks draw from their predictions. */
  taskFigures: Markup[]
  /** Trials beyond the number that can be compared. */
  leftOut: number
}

/** A number keeps its full value for CSV beside the text that people read. */
export type Cell = string | { value: number | null; text: string }

export interface Table {
  title: string
  header: string[]
  rows: Cell[][]
}

const shown = (value: number | null | undefined, format: (value: number) => string): Cell =>
  typeof value === 'number' ? { value, text: format(value) } : { value: null, text: '–' }
const score = (value: number | null | undefined, metric?: MetricName): Cell =>
  shown(value, (own) => formatMetric(metric, own))
const count = (value: number | null): Cell => shown(value, formatCount)
const spread = (of: Spread | undefined, metric: MetricName): Cell[] => [score(of?.mean, metric), score(of?.sd, metric)]

/** A table may be taken out of its report, so a leaky run is marked in each. */
export function titlerFor({ runs }: Comparison): (id: string) => string {
  const nameOf = namerFor(runs, (name) => name)
  return (id) => marked(nameOf(id), runs.find((run) => run.id === id) ?? { leaks: [] })
}

export const scoredOf = ({ runs }: Subject): ScoredRun[] => runs.filter((run) => run.kind !== 'logs')

function byName({ comparison }: Subject, part: 'byClass' | 'byGroup', title: string, first: string): Table {
  const runs = comparison.runs.filter((run) => run[part].length > 0)
  const scores = runs.map((run) => new Map(run[part]))
  const names = [...new Set(scores.flatMap((own) => [...own.keys()]))]
  return {
    title,
    header: [first, ...runs.map(({ id }) => titlerFor(comparison)(id))],
    rows: names.map((name) => [name, ...scores.map((own) => score(own.get(name)))]),
  }
}

export const TABLES = {
  leaderboard: ({ comparison }: Subject): Table => ({
    title: `${METRICS[comparison.metric].title} on held-out data`,
    header: [
      'Run',
      'Id',
      'Mean',
      'SD',
      '95% from',
      '95% to',
      'Folds',
      'Parameters',
      'Time a fold',
      'Size',
      'Chance',
      'Leaks',
    ],
    rows: comparison.runs.map((run) => [
      ...[run.name, run.id, ...spread(run, comparison.metric)],
      ...[0, 1].map((end) => score(run.interval?.[end], comparison.metric)),
      shown(run.finishedFolds, (done) => (done < run.foldCount ? `${done} of ${run.foldCount}` : String(done))),
      ...[count(run.parameters), shown(run.secondsPerFold, formatTime), shown(run.bytes, formatBytes)],
      shown(run.chance[comparison.metric], () => formatChance(run, comparison.metric)),
      run.leaks.length > 0 ? LEAK_MARK : 'none',
    ]),
  }),
  pairs: ({ comparison }: Subject): Table => ({
    title: 'Paired differences, first minus second',
    header: ['First', 'Second', 'Difference', '95% from', '95% to', 'p', 'p, Holm', 'Worse', 'Equal', 'Better'],
    rows: comparison.pairs.map((pair) => [
      ...[pair.a, pair.b].map(titlerFor(comparison)),
      ...[pair.difference, ...pair.interval].map((own) => score(own, comparison.metric)),
      ...[pair.p, pair.pHolm].map((p) => shown(p, formatP)),
      ...[pair.worse, pair.equal, pair.better].map((share) => score(share)),
    ]),
  }),
  sweep: ({ sweeps }: Subject): Table => ({
    title: "Each fold's choice among the trials of a sweep",
    header: ['Sweep', 'Fold', 'Chosen trial', 'Metric', 'Inner', 'Held out'],
    rows: sweeps.flatMap(({ name, choices, trials, repeats, leaks, design: { metric } }) =>
      choices.map((choice) => [
        ...[
          marked(name, { leaks }),
          foldTitle(choice, repeats),
          trials.find(({ id }) => id === choice.trial)?.name ?? choice.trial,
        ],
        ...[METRICS[metric].title, score(choice.validation, metric), score(choice.metrics[metric], metric)],
      ]),
    ),
  }),
  trials: ({ sweeps }: Subject): Table => ({
    title: 'Trials, ranked on their inner splits',
    header: ['Sweep', 'Rank', 'Trial', 'Id', 'Inner mean', 'Inner SD', 'Folds ended early'],
    rows: sweeps.flatMap(({ name, trials, design }) =>
      trials.map((trial) => [
        name,
        count(trial.rank),
        trial.name,
        trial.id,
        ...spread(trial.validation, design.metric),
        count(trial.foldsBehind),
      ]),
    ),
  }),
  metrics: (subject: Subject): Table => ({
    title: 'Every metric, as the mean over folds',
    header: ['Run', ...subject.comparison.metrics.map((name) => METRICS[name].title)],
    rows: scoredOf(subject).map(({ id, summary }) => [
      titlerFor(subject.comparison)(id),
      ...subject.comparison.metrics.map((name) => score(summary[name]?.mean, name)),
    ]),
  }),
  folds: (subject: Subject): Table => {
    const runs = scoredOf(subject)
    const { metric } = subject.comparison
    const repeats = Math.max(...runs.map(({ settings }) => settings.split.repeats))
    const scores = runs.map(
      ({ folds }) => new Map(folds.map((fold) => [foldTitle(fold, repeats), fold.metrics?.[metric]])),
    )
    return {
      title: `${METRICS[metric].title} by fold`,
      header: ['Fold', ...runs.map(({ id }) => titlerFor(subject.comparison)(id))],
      rows: [...new Set(scores.flatMap((own) => [...own.keys()]))].map((fold) => [
        fold,
        ...scores.map((own) => score(own.get(fold), metric)),
      ]),
    }
  },
  classes(subject: Subject): Table {
    const noun =
      scoredOf(subject)
        .map(({ settings }) => reportOf(settings).output?.title)
        .at(0) ?? 'Class'
    return byName(
      subject,
      'byClass',
      `${classScoreTitle(subject.comparison)} by ${noun.toLowerCase()}, pooled over folds`,
      noun,
    )
  },
  groups: (subject: Subject): Table =>
    byName(subject, 'byGroup', `${groupScoreTitle(subject.comparison)} by group, pooled over folds`, 'Group'),
  settings: ({ comparison }: Subject): Table => ({
    title: 'Settings that differ',
    header: ['Setting', ...comparison.runs.map(({ id }) => titlerFor(comparison)(id))],
    rows: comparison.settings.map(({ key, values }) => [key, ...values]),
  }),
}
export type TableName = keyof typeof TABLES

export const textOf = (cell: Cell): string => (typeof cell === 'string' ? cell : cell.text)
export const isNumeric = ({ rows }: Table, column: number): boolean =>
  rows.every((row) => typeof row[column] !== 'string')

export function titleOf({ runs, sweeps }: Subject): string {
  if (sweeps.length === 1 && runs.every(({ sweep }) => sweep === sweeps[0].id)) return sweeps[0].name
  const datasets = [...new Set(runs.map(({ dataset }) => dataset).filter(Boolean))]
  return runs.length === 1 ? runs[0].name : `${runs.length} runs${datasets.length === 1 ? ` on ${datasets[0]}` : ''}`
}

export function headlinesOf({ runs, sweeps, comparison: { verdict, metric } }: Subject): string[] {
  const own =
    runs.length === 1 && runs[0].summary[metric]
      ? `${METRICS[metric].title} ${marked(formatSpread(runs[0].summary[metric], metric), runs[0])} on held-out data. ${describeChance(runs[0], metric)}`.trimEnd()
      : ''
  return [...sweeps.map((sweep) => `Sweep: ${describeSweepScore(sweep)}`), verdict, own].filter(Boolean)
}
