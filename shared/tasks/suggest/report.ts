import { shortestFloat32 } from '../../csv'
import { plural } from '../../format'
import { EXPORT_FILES, type ExportFacts } from '../../runs/export'
import { WORD_RULES } from '../../samples/conversations'
import { rowOf } from '../../scores/predictions'
import type { PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'
import { textModelWords, tokenising } from './methods'

const csv: PredictionsCsv = {
  answer: ({ outputs, count }) => ({
    header: ['bits', 'tokens', 'rank'],
    cellsOf(row) {
      const [bits, tokens, reciprocalRank] = rowOf(outputs, count, row)
      return [shortestFloat32(bits), tokens, reciprocalRank ? Math.round(1 / reciprocalRank) : '']
    },
  }),
}

function stepsOutside({ input: { splitting } }: ExportFacts): string[] {
  if (!splitting) return []
  const rule = WORD_RULES[splitting.words].replace(/^./, (first) => first.toLowerCase()).replace(/\.$/, '')
  return [
    ...(splitting.isLowered ? ['put the text in lower case'] : []),
    `split it into words (${rule})`,
    `look each up in ${EXPORT_FILES.vocabulary}, with 0 for an unknown one`,
  ]
}

export const suggestReport: TaskReport = {
  csv,
  preparation: tokenising,
  model: ({ model }) => textModelWords(model),
  loss: () => 'cross-entropy',
  stepsOutside,
  meanings: () => ({ logProbabilities: 'for each token of the vocabulary' }),
  summarise: ({ samples, suggestions = 0 }) =>
    `Ranked ${plural(suggestions, 'turn')} for ${plural(samples, 'conversation')}.`,
}
