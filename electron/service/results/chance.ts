// A run's chance level, and whether it is above it.
import { argMax, mean, sum } from '#shared/arrays'
import { chanceOf, isAboveChance, type Gain } from '#shared/scores/chance'
import { InputError } from '#shared/errors'
import { hasClasses, pool, type Metrics, type Scores } from '#shared/scores/metrics'
import type { RunSummary } from '#shared/runs/run'
import type { PredictionsRecord, RunRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import type { Prepared } from '../planning/planner'
import { openPredictions, unitsOf } from './predictions'

/** For the tasks whose scores do not show it: each class found everywhere, and each word as likely as another. */
export function chanceAtLaunch({ plan: { settings }, data, test, words }: Prepared): Metrics | undefined {
  if (words !== undefined) return { bitsPerToken: Math.log2(words), loss: Math.log2(words), perplexity: words }
  const { target, ignore } = settings.segment ?? {}
  const { classes, volumes } = test ?? data
  if (volumes?.labels === 'many' || (target !== 'classes' && target !== 'foreground')) return undefined
  const counted = classes.filter(({ name }) => name !== String(ignore))
  const total = sum(counted.map(({ count }) => count))
  const found = counted.filter(({ name }) => name !== '0').map(({ count }) => count / total)
  const shares = target === 'foreground' ? [sum(found)] : found
  return shares.length > 0
    ? { dice: mean(shares.map((share) => (2 * share) / (1 + share))), iou: mean(shares) }
    : undefined
}

function gainsOf(workspace: Workspace, id: string, largest: number): Gain[] {
  const { labelling, rows } = openPredictions(workspace, id, false)
  const units = unitsOf(labelling)
  const gains = new Map<number, Gain>()
  for (const { sample, predicted } of rows) {
    const unit = units?.[sample] ?? sample
    const label = labelling.labels[sample]
    const gain = gains.get(unit) ?? { count: 0, gained: 0 }
    gain.count++
    gain.gained += Number(predicted === label) - Number(largest === label)
    gains.set(unit, gain)
  }
  return [...gains.values()]
}

/** `parts` are the finished folds' scores. The test waits for all of them. */
export function judgeChance(
  workspace: Workspace,
  id: string,
  record: RunRecord | PredictionsRecord,
  parts: readonly Scores[],
  isWhole: boolean,
): Pick<RunSummary, 'chance' | 'beatsChance'> {
  if (parts.length === 0 || !hasClasses(record.settings)) {
    return { chance: ('chance' in record && record.chance) || {}, beatsChance: null }
  }
  const { confusion } = pool(parts)
  const chance = chanceOf(confusion)
  try {
    return { chance, beatsChance: isWhole ? isAboveChance(gainsOf(workspace, id, argMax(confusion.map(sum)))) : null }
  } catch (error) {
    // Predictions that are lost take nothing from the score.
    if (error instanceof InputError) return { chance, beatsChance: null }
    throw error
  }
}
