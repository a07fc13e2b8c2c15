// Results as a terminal shows them.
import { isNetwork } from '#shared/experiment/network'
import {
  describeShape,
  formatBytes,
  formatCount,
  formatHeadline,
  formatMeanCount,
  formatMetric,
  formatScore,
  formatSpread,
  formatTime,
  formatTimeLeft,
  listSome,
  plural,
} from '#shared/format'
import { MEMBERS_NOTE } from '#shared/members/results'
import { marksOf, type Checkpoint } from '#shared/runs/checkpoints'
import {
  countTitleOf,
  describeCounts,
  describeFoldsDone,
  describeRerun,
  describeRuntime,
  describeScore,
  describeScoreOf,
  describeSize,
  describeWarmStart,
} from '#shared/runs/describe'
import { describeHeldOut, foldRowTitle } from '#shared/runs/describe-folds'
import { formatValue, type ListedRun } from '#shared/runs/history'
import type { WarmStartReport } from '#shared/runs/record'
import {
  type AnyRun,
  type Caveats,
  type LogsRun,
  type Plan,
  type RunSummary,
  type Fold,
  type Run,
} from '#shared/runs/run'
import { foldStateOf, stateOf } from '#shared/runs/state'
import { kindFactsFor, type DatasetInfo, type Tally, type Warning } from '#shared/samples/dataset'
import { marked } from '#shared/samples/leaks'
import { describeChance, formatChance } from '#shared/scores/chance'
import {
  METRICS,
  metricsFor,
  metricsIn,
  metricWords,
  shortTitle,
  titleOfOne,
  type MetricName,
  type Scoring,
  type Summary,
} from '#shared/scores/metrics'
import type { Pooled } from '#shared/scores/scores'
import { describeUnitScores, formatLead, leadOf } from '#shared/scores/unit-scores'
import { hasClasses } from '#shared/tasks/index'
import { reportOf } from '#shared/tasks/reports'
import { onOneLine } from './printable'

const MOST_CLASSES_IN_MATRIX = 20

export function columns(rows: readonly (readonly string[])[]): string {
  // A short row ends in a remark, which takes no part in the widths.
  const aligned = rows.map((row) => (row.length < rows[0].length ? row.slice(0, -1) : row))
  const widths = rows[0].map((_, column) =>
    aligned.reduce((most, row) => Math.max(most, row.at(column)?.length ?? 0), 0),
  )
  return rows
    .map((row) =>
      row
        .map((cell, column) => onOneLine(cell).padEnd(widths[column]))
        .join('  ')
        .trimEnd(),
    )
    .join('\n')
}

export const paragraphs = (...parts: (string | null | false)[]): string => parts.filter(Boolean).join('\n\n')
const tallies = (items: readonly Tally[]): string =>
  listSome(
    items.map(({ name, count }) => `${name} (${formatCount(count)})`),
    12,
  )

export const warningLines = (warnings: readonly Warning[], notice?: string | null): string =>
  [...warnings.map(({ message }) => message), ...(notice ? [notice] : [])].map((text) => `Warning: ${text}`).join('\n')

function labelRows(dataset: DatasetInfo): string[][] {
  const { labelKind = 'classes', targets = [], classes } = dataset
  if (labelKind === 'sets') {
    return [
      [
        'Labels',
        listSome(
          targets.map(({ name }) => name),
          12,
        ),
      ],
    ]
  }
  if (labelKind === 'measurements') {
    return [
      [
        'Targets',
        listSome(
          targets.map(
            ({ name, least, most }) => `${name} (${Number(least.toPrecision(4))} to ${Number(most.toPrecision(4))})`,
          ),
          12,
        ),
      ],
    ]
  }
  const { classesTitle } = kindFactsFor(dataset)
  return classesTitle && classes.length > 0 ? [[classesTitle, tallies(classes)]] : []
}

export function datasetText(dataset: DatasetInfo): string {
  const facts = columns([
    ['Dataset', `${dataset.name} (${dataset.format})`],
    [kindFactsFor(dataset).noun, `${formatCount(dataset.samples)}, each ${describeShape(dataset)}`],
    ...(dataset.channelNames ? [['Channels', listSome(dataset.channelNames, 12)]] : []),
    ...labelRows(dataset),
    ['Groups', dataset.groups.length > 0 ? tallies(dataset.groups) : 'none; subjects unknown'],
    ['Fingerprint', dataset.fingerprint],
  ])
  const roles = dataset.conventions?.roles.map(({ name, role, why }) => [name, role, why]) ?? []
  return paragraphs(
    facts,
    roles.length > 0 && columns([['Column', 'Role', 'Why'], ...roles]),
    dataset.notes.join('\n'),
    warningLines(dataset.warnings),
  )
}

export function warmStartText(report: WarmStartReport): string {
  const skipped = report.skipped.slice(0, 20).map(({ name, reason }) => `  skipped ${name}: ${reason}`)
  return [describeWarmStart(report), ...skipped].join('\n')
}

export function checkpointsText(checkpoints: readonly Checkpoint[]): string {
  if (checkpoints.length === 0) return 'There are no checkpoints yet.'
  const rows = checkpoints.map((checkpoint) => [
    String(checkpoint.fold),
    checkpoint.name,
    marksOf(checkpoint).join(', '),
    formatBytes(checkpoint.bytes),
    checkpoint.path,
  ])
  return columns([['--fold', 'Name', 'Kept as', 'Size', 'File'], ...rows])
}

export function foldsText({ settings, folds }: Plan, withSteps = isNetwork(settings)): string {
  const withValidation = isNetwork(settings) || folds.some(({ sizes }) => sizes.validation > 0)
  const shown = <Cell>(cells: Cell[]): Cell[] => cells.filter((_, at) => [true, withValidation, true, withSteps][at])
  const rows = folds.map((fold, index) => [
    foldRowTitle({ index, repeat: fold.repeat }, settings.split.repeats),
    ...shown([fold.sizes.train, fold.sizes.validation, fold.sizes.heldOut, fold.totalSteps]).map(formatCount),
    describeHeldOut(fold),
  ])
  return columns([
    [
      '',
      ...shown(['Train', 'Validation', 'Held out', 'Steps']),
      folds.some(({ part }) => part) ? 'Held-out part' : 'Held-out groups',
    ],
    ...rows,
  ])
}

export function planText(plan: Plan): string {
  const { settings, runtime, warmStart, warnings } = plan
  return paragraphs(
    `${settings.name}: ${describeSize(plan)}\n${describeScore(settings)}\n${describeRuntime(runtime)}.`,
    plan.notes.join('\n'),
    foldsText(plan),
    warmStart && warmStartText(warmStart),
    warningLines(warnings, runtime.notice),
  )
}

export const shareText = ({ progress, timeLeft }: Pick<RunSummary, 'progress' | 'timeLeft'>, done: string): string =>
  `${Math.floor(100 * progress)}%, ${done}${timeLeft ? `, ${formatTimeLeft(timeLeft)} left` : ''}`

export const progressText = (run: RunSummary): string => shareText(run, describeFoldsDone(run))

export const dateText = (time: number): string => new Date(time).toLocaleString('sv').slice(0, 16)

function standingText(run: RunSummary): string {
  if (run.kind === 'logs') return 'curves only'
  return run.status === 'finished' ? plural(run.foldCount, 'fold') : progressText(run)
}

export function runsText(runs: readonly ListedRun[]): string {
  if (runs.length === 0) return 'There are no runs yet. Try: train --set data.path=builtin:example'
  const chosen = Object.keys(runs[0].values)
  const hasLeads = runs.some((run) => leadOf(run))
  const rows = runs.map((run) => [
    ...[
      run.id,
      `${run.isStarred ? '★ ' : ''}${run.name}`,
      stateOf(run),
      ...(hasLeads ? [formatLead(run)] : []),
      marked(formatHeadline(run.summary), run),
      formatChance(run),
    ],
    standingText(run),
    dateText(run.createdAt),
    ...chosen.map((key) => formatValue(run, key)),
  ])
  return columns([
    [
      'Id',
      'Name',
      'Status',
      ...(hasLeads ? ['Leading score'] : []),
      runs.every(({ summary }) => metricsIn(summary)[0] === 'accuracy') ? 'Accuracy' : 'Score',
      'Chance',
      'Progress',
      'Created',
      ...chosen,
    ],
    ...rows,
  ])
}

export function classTable(pooled: Pooled): string {
  const { perClass, confusion } = pooled
  const shown = perClass.length <= MOST_CLASSES_IN_MATRIX ? perClass : []
  const table = columns([
    ['Class', countTitleOf(pooled), 'Precision', 'Recall', 'F1', ...shown.map(({ name }) => `as ${name}`)],
    ...perClass.map(({ name, support, precision, recall, f1 }, truth) => [
      ...[name, formatMeanCount(support), ...[precision, recall, f1].map(formatScore)],
      ...shown.map((_, predicted) => formatMeanCount(confusion[truth][predicted])),
    ]),
  ])
  return `${table}\n${describeCounts(pooled)}`.trimEnd()
}

export const scoresText = (
  title: string,
  summary: Summary,
  { metrics }: Pooled,
  caveats: Omit<Caveats, 'beatsChance'>,
): string =>
  columns([
    [title, 'Mean ± sd', 'Pooled', 'Chance'],
    ...metricsIn(metrics).map((name) => [
      METRICS[name].title,
      marked(formatSpread(summary[name], name), caveats),
      formatMetric(name, metrics[name]),
      formatMetric(name, caveats.chance[name]),
    ]),
  ])

function logsText({ id, name, source, series, warnings }: LogsRun): string {
  const rows = series.map((own) => [
    own.name,
    formatCount(own.points),
    formatCount(own.lastStep),
    String(Number(own.lastValue?.toPrecision(5))),
  ])
  return paragraphs(
    `${name} (${id}): curves from ${source}`,
    columns([['Curve', 'Points', 'Last step', 'Last value'], ...rows]),
    warningLines(warnings),
  )
}

/** The scores of each class, target or label. */
export function breakdownText(settings: Scoring, pooled: Pooled): string | null {
  if (pooled.perClass.length > 0) return classTable(pooled)
  const { output } = reportOf(settings)
  if (!pooled.byClass?.length || !output) return null
  const names = metricsIn(pooled.byClass[0].metrics)
  const rows = pooled.byClass.map(({ name, cases, metrics }) => [
    name,
    formatMeanCount(cases),
    ...names.map((own) => formatMetric(own, metrics[own])),
  ])
  return columns([[output.title, countTitleOf(pooled, output.count), ...names.map(titleOfOne)], ...rows])
}

function membersText({ members, settings }: Run): string | null {
  if (!members?.some(({ folds }) => folds > 0)) return null
  const [metric] = metricsFor(settings)
  const rows = members.map(({ name, weight, validation, summary, seconds, folds }) =>
    folds === 0
      ? [name, '–', 'not fitted', '', '']
      : [
          name,
          weight.toFixed(2),
          formatSpread(validation, metric),
          formatSpread(summary[metric], metric),
          formatTime(seconds),
        ],
  )
  const header = ['Member', 'Weight', `Inner ${metricWords(metric)}`, `Held-out ${metricWords(metric)}`, 'Time a fold']
  return `${columns([header, ...rows])}\n${MEMBERS_NOTE}`
}

export function runText(run: AnyRun): string {
  if (run.kind === 'logs') return logsText(run)
  const { settings, pooled } = run
  const trained = run.kind === 'trained' ? run : undefined
  const shown: MetricName[] = hasClasses(settings) ? ['accuracy', 'f1', 'loss'] : metricsFor(settings).slice(0, -1)
  const lead = leadOf(run)
  const isBlend = trained !== undefined && !isNetwork(trained.settings)
  const workOf = ({ steps, totalSteps, seconds }: Fold): string =>
    isBlend ? formatTime(seconds) : `${formatCount(steps)}/${formatCount(totalSteps)}`
  const hasParts = run.folds.some(({ part }) => part)
  const folds = columns([
    ['', 'Status', isBlend ? 'Time' : 'Steps', ...shown.map(shortTitle), ...(hasParts ? ['Held out'] : [])],
    ...run.folds.map((fold) => [
      ...[foldRowTitle(fold, settings.split.repeats), foldStateOf(run, fold), trained ? workOf(fold) : '–'],
      ...shown.map((name) => formatMetric(name, fold.metrics?.[name])),
      ...(hasParts ? [describeHeldOut(fold)] : []),
    ]),
  ])
  return paragraphs(
    `${run.name} (${run.id}): ${stateOf(run)}\n${describeScoreOf(run)}${trained ? `\n${describeRuntime(trained.runtime)}.` : ''}`,
    folds,
    trained ? membersText(trained) : null,
    pooled && breakdownText(settings, pooled),
    pooled && scoresText(`${run.finishedFolds} of ${plural(run.foldCount, 'fold')}`, run.summary, pooled, run),
    lead ? marked(describeUnitScores(lead), run) : run.beatsChance === false && describeChance(run),
    trained?.rerunOf ? describeRerun(trained.rerunOf) : null,
    warningLines(run.warnings, trained?.runtime.notice),
    run.error,
  )
}
