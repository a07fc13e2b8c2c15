import { Option, type Command } from 'commander'
import {
  formatCount,
  formatInterval,
  formatMetric,
  formatP,
  formatScore,
  formatSpread,
  formatTime,
} from '#shared/format'
import { marked } from '#shared/samples/leaks'
import type { CompareRequest } from '#shared/scores/calls'
import { formatChance } from '#shared/scores/chance'
import { pairingAdvice, PAIRINGS, scoreTitle, SWEEP_CAUTION, type Comparison } from '#shared/scores/compare/comparison'
import { METRIC_NAMES } from '#shared/scores/metrics'
import { answer, collect, MARGIN_HELP, numberOrText, withService } from '../session'
import { columns, paragraphs } from '../text'
import { MERGE_HELP, parseMerge, POSITIVE_HELP } from './results'

type Options = Omit<CompareRequest, 'ids' | 'merge'> & { merge?: string[] }

function comparisonText(comparison: Comparison): string {
  const { metric, runs, pairs, unpaired, settings, sweeps, verdict } = comparison
  const leaderboard = runs.map((run) => [
    ...[
      run.id,
      run.name,
      marked(formatSpread(run, metric), run),
      formatInterval(run.interval, metric),
      formatChance(run, metric),
    ],
    ...[
      `${run.finishedFolds} of ${run.foldCount}`,
      run.parameters === null ? '–' : formatCount(run.parameters),
      formatTime(run.secondsPerFold),
    ],
  ])
  const tests = pairs.map((pair) => [
    ...[
      `${pair.a} - ${pair.b}`,
      formatMetric(metric, pair.difference),
      formatInterval(pair.interval, metric),
      formatP(pair.p),
      formatP(pair.pHolm),
    ],
    ...[pair.worse, pair.equal, pair.better].map(formatScore),
    `${pair.method} on ${pair.count} ${pair.unit}`,
  ])
  return paragraphs(
    columns([
      ['Id', 'Name', scoreTitle(comparison), '95% interval', 'Chance', 'Folds', 'Parameters', 'Time a fold'],
      ...leaderboard,
    ]),
    settings.length > 0 &&
      columns([['Setting', ...runs.map(({ id }) => id)], ...settings.map(({ key, values }) => [key, ...values])]),
    tests.length > 0 &&
      columns([['Pair', 'Difference', '95% interval', 'p', 'Holm', 'Worse', 'Equal', 'Better', 'By'], ...tests]),
    runs.length > 2 && unpaired.map(({ a, b, reason }) => `${a} and ${b} cannot be paired: ${reason}`).join('\n'),
    sweeps.length > 0 && SWEEP_CAUTION,
    pairingAdvice(comparison),
    verdict,
  )
}

export function addCompare(program: Command): void {
  program
    .command('compare <ids...>')
    .description('say which of two or more runs is really better')
    .addOption(
      new Option('--metric <name>', "what to compare them by (default: the task's main metric)").choices(METRIC_NAMES),
    )
    .addOption(
      new Option(
        '--by <what>',
        'what their scores are paired on (default: fold; subject where each is in training too)',
      ).choices(PAIRINGS),
    )
    .option('--merge <name=classes>', MERGE_HELP, collect)
    .option('--positive <class>', POSITIVE_HELP)
    .option('--margin <number>', MARGIN_HELP, numberOrText)
    .action((ids: string[], { merge, ...options }: Options, command: Command) =>
      withService(async (api) =>
        answer(command, await api.compareRuns({ ...options, ids, merge: parseMerge(merge) }), comparisonText),
      ),
    )
}
