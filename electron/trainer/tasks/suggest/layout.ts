// The packed rows of one conversation's layers, put back in the order in which it is read.
import { range } from '#shared/arrays'
import type { Arrays } from '../../engine/learner'
import type { LayerLayout } from '../task'

const EMPTY_TURN = '(start)'

/** The rows of each packed sequence, the longest first. */
function sequencesOf(counts: Float32Array): number[][] {
  const sequences = range(counts[0]).map((): number[] => [])
  let row = 0
  for (const count of counts) for (const rank of range(count)) sequences[rank].push(row++)
  return sequences
}

/** `inputs` are of a batch of one conversation, whose `turns` are given as text. Each row is named by what it has last read. */
export function layoutOfText(
  layer: string,
  inputs: Arrays,
  vocabulary: readonly string[],
  turns: readonly string[],
): LayerLayout {
  const across = { title: layer === 'head' ? 'Word of the vocabulary' : 'Unit' }
  const byToken = (rows: number[], tokens: Float32Array): LayerLayout => ({
    rows,
    axes: [{ title: 'Token', names: rows.map((row) => vocabulary[tokens[row]]) }, across],
  })
  const byTurn = (rows: number[]): LayerLayout => ({
    rows,
    axes: [{ title: 'Turn', names: [EMPTY_TURN, ...turns] }, across],
  })

  // A flat model reads the whole conversation as one sequence.
  if (!('turnTokens' in inputs)) return byToken(range(inputs.tokens.length), inputs.tokens)
  if (layer === 'context') return byTurn(range(turns.length + 1))
  if (layer === 'embedding' || layer === 'turn') {
    const byLastRow = new Map(sequencesOf(inputs.turnCounts).map((rows) => [rows.at(-1), rows]))
    return byToken(
      [...inputs.turnEnds].flatMap((end) => byLastRow.get(end) ?? []),
      inputs.turnTokens,
    )
  }
  const ranks = range(turns.length + 1).sort((a, b) => inputs.firstContexts[a] - inputs.firstContexts[b])
  if (layer === 'start') return byTurn(ranks)
  const answers = sequencesOf(inputs.counts)
  return byToken(
    ranks.flatMap((rank) => answers[rank]),
    inputs.tokens,
  )
}
