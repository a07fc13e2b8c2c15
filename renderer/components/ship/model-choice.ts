import { computed, type Ref, type WritableComputedRef } from 'vue'
import { isNetwork } from '#shared/experiment/network'
import { describeHeldOut } from '#shared/runs/describe-folds'
import { ownersOf } from '#shared/runs/own-models'
import { foldTitle, type Run } from '#shared/runs/run'
import { specOf } from '#shared/tasks/index'

interface Offer {
  title: string
  /** As the API takes it. */
  member: { fold?: number; checkpoint?: string; modelOf?: string }
}

export interface ModelChoice extends Offer {
  /** Stands for the same model when more folds have finished, as its place in the list would not. */
  key: string
}

/** The models of different subjects are never averaged. */
function averagesOf(run: Run): Offer[] {
  const { folds, finishedFolds, foldCount, settings } = run
  if (!specOf(settings).canBeAveraged) return []
  if (ownersOf(run).length > 1) {
    const finished = folds.filter(({ status }) => status === 'finished')
    return ownersOf({ folds: finished }).map((modelOf) => ({ title: `The model of ${modelOf}`, member: { modelOf } }))
  }
  const which = finishedFolds < foldCount ? `the ${finishedFolds} finished` : `all ${foldCount}`
  return finishedFolds > 1 ? [{ title: `The average of ${which} folds`, member: {} }] : []
}

function offersOf(run: Run): Offer[] {
  const { folds, finishedFolds, settings, refit } = run
  if (refit && finishedFolds > 0) return [{ title: 'The refitted model', member: {} }]
  const singles = folds.flatMap((fold): Offer[] => {
    const name = `${foldTitle(fold.index)}${fold.part ? ` (${describeHeldOut(fold)})` : ''}`
    if (!isNetwork(settings)) return fold.status === 'finished' ? [{ title: name, member: { fold: fold.index } }] : []
    const saved = fold.checkpoints ?? []
    const bestSoFar = saved.includes('best') && settings.train.select !== 'last' && 'its best checkpoint so far'
    const best = fold.status === 'finished' ? 'the weights that were scored' : bestSoFar
    const last = saved.includes('last') && 'its last checkpoint'
    const own = Object.entries({ best, last }).flatMap(([checkpoint, words]) =>
      words ? { title: `${name}, ${words}`, member: { fold: fold.index, checkpoint } } : [],
    )
    return fold.status === 'finished' ? own : own.toReversed()
  })
  return [...averagesOf(run), ...singles]
}

/** What a run has to export or predict with, the usual choice first. */
export const modelChoices = (run: Run): ModelChoice[] =>
  offersOf(run).map((offer) => ({ ...offer, key: JSON.stringify(offer.member) }))

/** The key that a form has kept, or the usual choice if there is no such model any more. */
export const useModelChoice = (
  form: Ref<{ model: string }>,
  choices: readonly { key: string }[],
): WritableComputedRef<string> =>
  computed({
    get: () => (choices.find(({ key }) => key === form.value.model) ?? choices.at(0))?.key ?? '',
    set: (key) => (form.value.model = key),
  })
