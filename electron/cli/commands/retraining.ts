import type { Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import type { CallOptions } from '#shared/api/transport'
import { formatCount, formatInterval, formatMeanCount, formatMetric, formatSpread, plural } from '#shared/format'
import { DRAWS, type LearningCurve } from '#shared/retraining/learning-curve'
import { PERMUTATIONS, rangeOfNull, type Permutation } from '#shared/retraining/permutation'
import {
  curveVerdict,
  describeShuffling,
  formatPermutationP,
  permutationVerdict,
  scoreTitle,
  trainingTitle,
} from '#shared/retraining/words'
import { answer, EXIT, numberOrText, tell, withCancellation } from '../session'
import { columns, paragraphs } from '../text'

const METRIC_HELP = 'the score to go by (default: the one last asked for, or else the one that the run leads with)'
const MOVED_HELP = (what: string): string => `where the ${what} is now, if it has moved`
/** Where there is no terminal to redraw a line in. */
const TELL_EVERY = 0.1

function permutationText(test: Permutation): string {
  const { metric, score, nullMean, p } = test
  return paragraphs(
    permutationVerdict(test),
    columns([
      ['', scoreTitle(test)],
      ['Real labels', formatMetric(metric, score)],
      ['Shuffled, mean', formatMetric(metric, nullMean)],
      ['Shuffled, middle 95%', formatInterval(rangeOfNull(test), metric)],
      ['p', formatPermutationP(p)],
    ]),
    [describeShuffling(test.shuffled), ...test.notes].join('\n'),
  )
}

function curveText(curve: LearningCurve): string {
  const { metric, points, draws, notes } = curve
  const rows = points.map(({ size, samples, score, sd, gain, gainInterval }, place) => [
    formatMeanCount(size),
    formatCount(Math.round(samples)),
    formatSpread({ mean: score, sd }, metric),
    ...(place < points.length - 1 ? [formatMetric(metric, gain), formatInterval(gainInterval, metric)] : []),
  ])
  return paragraphs(
    curveVerdict(curve),
    columns([[trainingTitle(curve), 'Samples', scoreTitle(curve), 'Change up to all', '95% interval'], ...rows]),
    [`The mean ± sd of ${plural(draws, 'subset')} a size. The last row is the run itself.`, ...notes].join('\n'),
  )
}

/** A log gets the first estimate, and then a line for each tenth. */
function progressOptions(): CallOptions {
  if (process.stderr.isTTY) return {}
  let told = -Infinity
  return {
    onProgress({ text, share }) {
      if (share === undefined || !text.endsWith(' left') || share < told + TELL_EVERY) return
      told = share
      tell(`${text}.`)
    },
  }
}

async function keepingWhatIsDone(work: Parameters<typeof withCancellation>[0]): Promise<void> {
  await withCancellation(work)
  if (process.exitCode === EXIT.stopped) tell('Stopped. What is done is kept, and the same command goes on from there.')
}

export function addRetraining(program: Command): void {
  program
    .command('permute <id>')
    .description("test a run's score against chance, by training it again on shuffled labels")
    .option(
      '--permutations <count>',
      `how many shuffles in all, counting any that are done (default: as last asked, or else ${PERMUTATIONS.usual})`,
      numberOrText,
    )
    .option('--metric <name>', METRIC_HELP)
    .option('--data <path>', MOVED_HELP('dataset'))
    .option('--test <path>', MOVED_HELP('test set'))
    .action((id: string, options: Omit<Parsed<'permuteRun'>, 'id'>, command: Command) =>
      keepingWhatIsDone(async (api) =>
        answer(command, await api.permuteRun({ id, ...options }, progressOptions()), permutationText),
      ),
    )

  program
    .command('learning-curve <id>')
    .description('score a run with fewer subjects to learn from, to see whether more would help')
    .option(
      '--draws <count>',
      `how many random subsets of each size to train on (default: as last asked, or else ${DRAWS.usual})`,
      numberOrText,
    )
    .option('--metric <name>', METRIC_HELP)
    .option('--data <path>', MOVED_HELP('dataset'))
    .option('--test <path>', MOVED_HELP('test set'))
    .action((id: string, options: Omit<Parsed<'drawLearningCurve'>, 'id'>, command: Command) =>
      keepingWhatIsDone(async (api) =>
        answer(command, await api.drawLearningCurve({ id, ...options }, progressOptions()), curveText),
      ),
    )
}
