import { keysOf, range, sum } from '../../arrays'
import { TEXT_MODELS } from '../../experiment/catalogue'
import { loss, meanOfColumn, SHARE, type Metric } from '../../scores/metric'
import { columnsOf, type Predictions } from '../../scores/predictions'
import type { Answers, TaskSpec, Totals } from '../spec'

/** The trainer saves each conversation's bits, its tokens, and its reciprocal rank or, if it was not ranked, 0. */
export const COSTS_WIDTH = 3

const metrics = {
  bitsPerToken: { ...loss, title: 'Bits a token', shortTitle: 'Bits', isMain: true },
  perplexity: {
    ...loss,
    title: 'Perplexity',
    range: [1, Infinity],
    compute: (rows, weights) => 2 ** loss.compute(rows, weights),
  },
  mrr: {
    title: 'Mean reciprocal rank',
    shortTitle: 'MRR',
    better: 'higher',
    range: SHARE,
    compute: ({ columns }, weights) => meanOfColumn(columns.reciprocalRank, weights, columns.ranked),
  },
  loss,
} satisfies Record<string, Metric>

function tabulate({ count, outputs }: Answers): Predictions {
  const [bits, tokens, reciprocalRank] = range(COSTS_WIDTH).map((column) => columnsOf(outputs, count, column))
  const columns = { loss: bits, lossWeight: tokens, reciprocalRank, ranked: reciprocalRank.map(Math.ceil) }
  return { count, outputs: 1, columns }
}

const totals: Totals = {
  of: ({ columns }) => ({
    text: {
      tokens: sum(columns.lossWeight),
      reciprocalRanks: sum(columns.reciprocalRank),
      ranked: sum(columns.ranked),
    },
  }),
  expand({ loss, text = { tokens: 0, reciprocalRanks: 0, ranked: 0 } }) {
    const columns = {
      loss: Float64Array.of((loss ?? NaN) * text.tokens),
      lossWeight: Float64Array.of(text.tokens),
      reciprocalRank: Float64Array.of(text.reciprocalRanks),
      ranked: Float64Array.of(text.ranked),
    }
    return { rows: { count: 1, outputs: 1, columns }, weights: undefined }
  },
  fit: ({ text }) => text !== undefined,
}

export const suggest = {
  description: 'Predicts the next turn of a conversation, or the next query of a search.',
  dataset: 'conversations',
  learns: 'nothing',
  models: keysOf(TEXT_MODELS),
  settings: ['text'],
  metrics,
  validationCurves: ['perplexity'],
  changesTheScore: /^text\./,
  outputs: ['logProbabilities'],
  // Each fold has a vocabulary of its own.
  canBeAveraged: false,
  savesWidth: (width) => width === COSTS_WIDTH,
  tabulate,
  totals,
} satisfies TaskSpec
