// How a run's samples were divided, in a few words.
import type { Settings } from '../experiment/schema'
import { listSome } from '../format'
import { reportOf } from '../tasks/reports'
import type { ScoredSettings } from './record'

const METHOD_WORDS: Record<Settings['split']['by'], string> = {
  group: 'by group',
  'leave-one-group-out': 'leaving one group out',
  related: 'of whole sets of related samples',
  blocks: 'in blocks of time',
  stratified: 'stratified by',
  random: 'drawn at random',
  cuts: 'at given cuts',
  file: 'from a file',
  none: '',
}

export function describeFolds({ task, split, data }: ScoredSettings): string {
  const strata = split.by === 'stratified' ? ` ${reportOf({ task }).strata ?? 'class'}` : ''
  const method = METHOD_WORDS[split.by] + strata
  const repeats = split.repeats > 1 ? `, repeated ${split.repeats} times` : ''
  if (data.test) {
    return `Scored on the fixed test set${split.folds > 1 ? ` by the models of ${split.folds} folds ${method}` : ''}${repeats}`
  }
  if (split.by === 'none') return 'Trained on everything and not scored'
  return split.folds === 1
    ? `Scored on one hold-out ${method}${repeats}`
    : `Scored on ${split.folds} held-out folds ${method}${repeats}`
}

interface HeldOutNames {
  heldOutGroups: readonly string[]
  heldOutGroupCount: number
  part?: string
  subject?: string
}

/** What a design calls it, or else up to `most` of its groups. Empty without either. */
export function describeHeldOut({ heldOutGroups, heldOutGroupCount, part, subject }: HeldOutNames, most = 5): string {
  if (part === undefined) return listSome(heldOutGroups, most, heldOutGroupCount)
  return subject === undefined ? part : `${subject}, ${part}`
}
