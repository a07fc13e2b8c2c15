import type { Command } from 'commander'
import { inPlace, type ExplainOptions, type Explanation } from '#shared/explain/explanation'
import type { SampleExplanation } from '#shared/explain/sample'
import {
  describeFindings,
  describeMethod,
  describeSample,
  dropTitle,
  kindsIn,
  partTitle,
  READING_ADVICE,
} from '#shared/explain/words'
import { InputError } from '#shared/errors'
import { formatScore, formatSpread, plural } from '#shared/format'
import { answer, numberOrText, withCancellation } from '../session'
import { columns, paragraphs } from '../text'

const MOST_ROWS = 20

function table<Part>(header: string[], parts: readonly Part[], cellsOf: (part: Part) => string[]): string {
  const rest = parts.length > MOST_ROWS ? `\n${parts.length - MOST_ROWS} more are in --json.` : ''
  return columns([header, ...parts.slice(0, MOST_ROWS).map(cellsOf)]) + rest
}

function explanationText(explanation: Explanation): string {
  const { metric, notes } = explanation
  const withLoss = (cells: string[], ofLoss: string): string[] => (metric === 'loss' ? cells : [...cells, ofLoss])
  const tables = kindsIn(explanation).map((kind) =>
    table(
      withLoss([partTitle(explanation, kind), dropTitle(metric)], dropTitle('loss')),
      explanation[kind],
      ({ name, drop, sd, lossRise, lossSd }) =>
        withLoss([name, formatSpread({ mean: drop, sd })], formatSpread({ mean: lossRise, sd: lossSd })),
    ),
  )
  return paragraphs(
    describeFindings(explanation),
    ...tables,
    [describeMethod(explanation), ...notes, READING_ADVICE].join('\n'),
  )
}

function sampleText(found: SampleExplanation): string {
  const tables = kindsIn(found).map((kind) =>
    table([partTitle(found, kind), dropTitle('loss')], found[kind], ({ name, drop }) => [name, formatScore(drop)]),
  )
  const cells = [
    ['Channel by time', ...inPlace(found.times).map(({ name }) => name)],
    ...found.traces.map(({ name, drops }) => [name, ...drops.map(formatScore)]),
  ]
  return paragraphs(
    describeSample(found),
    ...tables,
    found.traces.length > 1 && columns(cells),
    `By the model of --fold ${found.fold}, with the parts of ${plural(found.donors, 'other sample')}. A part with a rise below 0 led it astray.`,
  )
}

const edgesIn = (text: string): unknown[] => text.split(',').map((edge) => numberOrText(edge.trim()))

export function addExplain(program: Command): void {
  program
    .command('explain <id>')
    .description('measure how far the held-out score drops without each channel, stretch of time and frequency band')
    .option('--metric <name>', "the score that drops (default: the run's main one)")
    .option(
      '--limit <count>',
      'the most samples to use from each fold (default: what takes about a minute)',
      numberOrText,
    )
    .option(
      '--stretches <count>',
      'how many stretches of time each sample is cut into (default: 8 or 10)',
      numberOrText,
    )
    .option(
      '--bands <edges>',
      'the edges of the frequency bands in Hz, as in 4,8,13,30; without a sampling rate, in cycles per point',
      edgesIn,
    )
    .option(
      '--channel-swap <what>',
      'how much of a channel is taken out: whole, or unique for only the part that other channels do not predict (default: unique if that part is under half)',
    )
    .option('--sample <number>', 'also show which parts of this held-out sample counted, from 0', numberOrText)
    .option('--fold <index>', 'with --sample: the fold whose model is asked, from 0', numberOrText)
    .action((id: string, given: ExplainOptions & { sample?: number; fold?: number }, command: Command) =>
      withCancellation(async (api) => {
        const { sample, fold, metric, limit, ...parts } = given
        if (sample === undefined && fold !== undefined) throw new InputError('--fold goes with --sample.')
        // The sample comes first, since it is quick and may well be refused.
        const one = sample === undefined ? undefined : await api.explainSample({ id, sample, fold, ...parts })
        const whole = await api.explainRun({ id, metric, limit, ...parts })
        answer(command, { ...whole, sample: one }, () => paragraphs(explanationText(whole), !!one && sampleText(one)))
      }),
    )
}
