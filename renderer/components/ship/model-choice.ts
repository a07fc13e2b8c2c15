import { isNetwork } from '#shared/experiment/network'
import { describeHeldOut } from '#shared/runs/describe-folds'
import { ownersOf } from '#shared/runs/own-models'
import { foldTitle, type Run } from '#shared/runs/run'
import { specOf } from '#shared/tasks/index'

export interface ModelChoice {
  title: string
  /** As the API takes it. */
  member: { fold?: number; checkpoint?: string; modelOf?: string }
}

/** The models of different subjects are never averaged. */
function averagesOf(run: Run): ModelChoice[] {
  const { folds, finishedFolds, foldCount, settings } = run
  if (!specOf(settings).canBeAveraged) return []
  if (ownersOf(run).length > 1) {
    const finished = folds.filter(({ status }) => status === 'finished')
    return ownersOf({ folds: finished }).map((modelOf) => ({ title: `The model of ${modelOf}`, member: { modelOf } }))
  }
  const which = finishedFolds < foldCount ? `the ${finishedFolds} finished` : `all ${foldCount}`
  return finishedFolds > 1 ? [{ title: `The average of ${which} folds`, member: {} }] : []
}

/** What a run has to export or predict with, the usual choice first. */
export function modelChoices(run: Run): ModelChoice[] {
  const { folds, finishedFolds, settings, refit } = run
  if (refit && finishedFolds > 0) return [{ title: 'The refitted model', member: {} }]
  const singles = folds.flatMap((fold): ModelChoice[] => {
    const name = `${foldTitle(fold.index)}${fold.part ? ` (${describeHeldOut(fold)})` : ''}`
    if (!isNetwork(settings)) return fold.status === 'finished' ? [{ title: name, member: { fold: fold.index } }] : []
    const bestSoFar = settings.train.select !== 'last' && 'its best checkpoint so far'
    const best = fold.status === 'finished' ? 'the weights that were scored' : bestSoFar
    const own = Object.entries({ best, last: 'its last checkpoint' }).flatMap(([checkpoint, words]) =>
      words && fold.steps > 0 ? { title: `${name}, ${words}`, member: { fold: fold.index, checkpoint } } : [],
    )
    return fold.status === 'finished' ? own : own.toReversed()
  })
  return [...averagesOf(run), ...singles]
}
