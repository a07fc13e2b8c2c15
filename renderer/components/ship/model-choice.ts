import { isNetwork } from '#shared/experiment/network'
import { foldTitle, type Run } from '#shared/runs/run'
import { specOf } from '#shared/tasks/index'

export interface ModelChoice {
  title: string
  /** As the API takes it. */
  member: { fold?: number; checkpoint?: string }
}

/** What a run has to export or predict with, the usual choice first. */
export function modelChoices({ folds, finishedFolds, foldCount, settings, refit }: Run): ModelChoice[] {
  if (refit && finishedFolds > 0) return [{ title: 'The refitted model', member: {} }]
  const which = finishedFolds < foldCount ? `the ${finishedFolds} finished` : `all ${foldCount}`
  const singles = folds.flatMap((fold): ModelChoice[] => {
    const name = foldTitle(fold, settings.split.repeats)
    if (!isNetwork(settings)) return fold.status === 'finished' ? [{ title: name, member: { fold: fold.index } }] : []
    const bestSoFar = settings.train.select !== 'last' && 'its best checkpoint so far'
    const best = fold.status === 'finished' ? 'the weights that were scored' : bestSoFar
    const own = Object.entries({ best, last: 'its last checkpoint' }).flatMap(([checkpoint, words]) =>
      words && fold.steps > 0 ? { title: `${name}, ${words}`, member: { fold: fold.index, checkpoint } } : [],
    )
    return fold.status === 'finished' ? own : own.toReversed()
  })
  return [
    ...(finishedFolds > 1 && specOf(settings).canBeAveraged
      ? [{ title: `The average of ${which} folds`, member: {} }]
      : []),
    ...singles,
  ]
}
