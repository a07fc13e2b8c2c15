// What a score is worth, and for whom it holds, in plain sentences.
import { sampleNoun } from '#shared/report/words'
import { describeScoreOf, scoredGroupNoun } from '#shared/runs/describe'
import type { ScoredRun } from '#shared/runs/run'
import { isPerSubject, knowsSubjects } from '#shared/samples/splits/designs'
import { isBetter } from '#shared/scores/metrics'
import { liesBeyond } from '#shared/scores/unit-scores'
import type { Answer } from './answer'

type Judged = Pick<Answer, 'metric' | 'interval' | 'chance' | 'beatsChance'>

/** The test against chance is not made with the interval, so the two can disagree, either way. */
export function describeAgainstChance({ metric, interval, chance, beatsChance }: Judged): string {
  if (beatsChance === null || chance === null) return ''
  if (beatsChance) {
    const isNarrow = liesBeyond(metric, interval, chance) === false
    return isNarrow
      ? 'That is probably better than chance, though its interval reaches chance.'
      : 'That is better than chance.'
  }
  if (liesBeyond(metric, interval, chance)) {
    return 'This score cannot be told from chance by a direct test, though its interval stays clear of it.'
  }
  const isWorse = interval?.every((end) => isBetter(metric, chance, end))
  return isWorse ? 'That is worse than chance.' : 'This score cannot be told from chance.'
}

type Scoped = Pick<ScoredRun, 'kind' | 'settings' | 'data' | 'test' | 'warnings' | 'leaks'>

function scopeOf(run: Scoped): string {
  const { data, test, settings } = run
  const { by, column = 'session' } = settings.split
  const hasSubjects = [data, test ?? data].every(({ groups, areGroupsFiles }) => groups > 0 && !areGroupsFiles)
  const group = scoredGroupNoun(run)
  const samples = `new ${sampleNoun(run)}s`
  if (test) return `${hasSubjects && data.groups > 1 ? `new ${group}s` : samples} like those of the test set`
  if (by === 'column') return `a new ${column}, which no model had seen`
  const occasions: Partial<Record<typeof by, string>> = { session: `another ${column}`, time: 'later data' }
  const occasion = occasions[by] ?? samples
  if (!hasSubjects) {
    const isByFile = data.groups > 1 && data.groups < data.samples && !occasions[by] && !isPerSubject(settings.split)
    return `${isByFile ? 'new files' : occasion} like these, and may not for new subjects`
  }
  if (data.groups === 1) return `${occasion} of this one ${group}, and not for others`
  if (isPerSubject(settings.split) || knowsSubjects(run)) {
    return `${occasion} of these same ${group}s, and not for new ones`
  }
  return `new ${group}s like these, since no model was scored on a ${group} that it had learnt from`
}

export function describeScope(run: Scoped): string {
  if (run.leaks.length > 0) {
    return 'It will not hold for new data, since the models had seen some of the scored samples, or their relatives.'
  }
  if (run.warnings.some(({ code }) => code === 'adapted-on-scored')) {
    return 'It holds for these very samples, which the models saw without their labels, and may not for new ones.'
  }
  return `${run.kind === 'trained' ? 'It' : 'If the other program kept to these folds, it'} holds for ${scopeOf(run)}.`
}

/** How the score came about. */
export const describeMeasuring = (run: ScoredRun): string =>
  describeScoreOf(run, scoredGroupNoun({ ...run, test: null }))
