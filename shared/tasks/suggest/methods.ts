// The clauses of the methods paragraph for conversations.
import type { Settings } from '../../experiment/schema'
import { formatCount } from '../../format'
import type { Run } from '../../runs/run'
import { RANKED } from '../../samples/conversations'

export function tokenising({ data: { conversations }, settings: { text } }: Run): string[] {
  if (!conversations || !text) return []
  const split = { spaces: 'at spaces', punctuation: 'at spaces and punctuation', characters: 'into characters' }[
    conversations.words
  ]
  return [
    `turns were ${conversations.isLowered ? 'lower-cased and ' : ''}split ${split}, and cut at ${text.maxWords} words, and conversations at ${text.maxTokens} tokens`,
    `each fold's vocabulary was up to ${formatCount(text.vocabulary ?? 0)} words that its training part had ${text.minCount} times or more, with one token for all others`,
    'the loss counted every word, the end of each turn and the end of the conversation',
    `one later turn of each conversation was ranked by its total loss among up to ${RANKED.others} turns of others`,
  ]
}

export function textModelWords({
  embedding,
  units,
  cell,
  contextUnits,
  contextCell,
  context,
  output,
}: Settings['model']): string | undefined {
  if (embedding === undefined) return undefined
  const entry = context === 'all' ? 'every step' : 'the first state'
  const ofContext = contextUnits ? `, a ${contextCell} context of size ${contextUnits} that entered ${entry}` : ''
  return `embeddings of size ${embedding}, ${cell} recurrent states of size ${units}${ofContext}, a ${output} output layer`
}
