// How a run's samples were divided, in a few words.
import type { Settings } from '../experiment/schema'
import { listSome } from '../format'
import { isDesign, isPerSubject, type DesignName } from '../samples/splits/designs'
import { reportOf } from '../tasks/reports'
import type { ScoredSettings } from './record'
import { foldTitle, type Fold, type PlannedFold } from './run'

type Split = Settings['split']

const METHOD_WORDS: Record<Exclude<Split['by'], DesignName>, string> = {
  group: 'by group',
  'leave-one-group-out': 'leaving one group out',
  related: 'of whole sets of related samples',
  blocks: 'in blocks of',
  stratified: 'stratified by',
  random: 'drawn at random',
  cuts: 'at given cuts',
  file: 'from a file',
  none: '',
}

function valuesHeldOut({ column = 'session', holdOut, folds }: Split): string {
  if (holdOut) return `${column} ${listSome(holdOut.map(String))}`
  return folds === 1 ? `the last ${column}` : `each ${column} in turn`
}

/** What is scored. */
const DESIGN_WORDS: Record<DesignName, (split: Split) => string> = {
  'within-subject': ({ folds }) =>
    `${folds === 1 ? 'one hold-out' : `up to ${folds} folds`} of each subject's runs or time`,
  session: (split) => `${valuesHeldOut(split)}${split.perSubject ? '' : ', of subjects that were trained on'}`,
  time: ({ folds }) =>
    folds === 1 ? 'the last fifth of the time' : `${folds} blocks of time, each after training on the time before it`,
  column: (split) => `${valuesHeldOut(split)}, left out of training`,
}

function describeDesign(by: DesignName, split: Split, hasFixedTest: boolean): string {
  const scored = DESIGN_WORDS[by](split)
  if (hasFixedTest) return `Scored on the fixed test set, and also on ${scored}`
  return `Scored on ${scored}${isPerSubject(split) ? ', by a model for each subject' : ''}`
}

/** `group` is what the data's groups are, where that is known. */
export function describeFolds({ task, split, data }: ScoredSettings, group = 'group'): string {
  const repeats = split.repeats > 1 ? `, repeated ${split.repeats} times` : ''
  if (isDesign(split.by)) return describeDesign(split.by, split, data.test !== undefined) + repeats
  const { strata = 'class', blocksOf = 'time' } = reportOf({ task })
  const objects: Partial<Record<Split['by'], string>> = { stratified: ` ${strata}`, blocks: ` ${blocksOf}` }
  const method = METHOD_WORDS[split.by].replace('group', group) + (objects[split.by] ?? '')
  if (data.test) {
    return `Scored on the fixed test set${split.folds > 1 ? ` by the models of ${split.folds} folds ${method}` : ''}${repeats}`
  }
  if (split.by === 'none') return 'Trained on everything and not scored'
  return split.folds === 1
    ? `Scored on one hold-out ${method}${repeats}`
    : `Scored on ${split.folds} held-out folds ${method}${repeats}`
}

/** What a design calls it, or else up to `most` of its groups. Empty without either. */
export function describeHeldOut({ heldOutGroups, heldOutGroupCount, part, subject }: PlannedFold, most = 5): string {
  if (part === undefined) return listSome(heldOutGroups, most, heldOutGroupCount)
  if (subject === undefined) return part
  return `${/^\d+$/.test(subject) ? 'subject ' : ''}${subject}, ${part}`
}

/** In a table of folds. Repeats count from 0, as in the saved predictions. */
export const foldRowTitle = ({ index, repeat }: Pick<Fold, 'index' | 'repeat'>, repeats: number): string =>
  repeats > 1 ? `${foldTitle(index)}, repeat ${repeat}` : foldTitle(index)
