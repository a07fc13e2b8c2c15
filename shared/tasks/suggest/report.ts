import { shortestFloat32 } from '../../csv'
import { rowOf, type PredictionsCsv } from '../csv'
import type { TaskReport } from '../report'

const csv: PredictionsCsv = {
  answer: ({ outputs, count }) => ({
    header: ['bits', 'tokens', 'rank'],
    cellsOf(row) {
      const [bits, tokens, reciprocalRank] = rowOf(outputs, count, row)
      return [shortestFloat32(bits), tokens, reciprocalRank ? Math.round(1 / reciprocalRank) : '']
    },
  }),
}

export const suggestReport: TaskReport = {
  csv,
}
