// Gathers what the next step depends on, some of which only the service knows.
import { computed, type Ref } from 'vue'
import { whyNoExplanation } from '#shared/explain/refusal'
import { isUnscored, type ScoredRun } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import { viewOf } from '../../tasks'
import { measuringOf } from '../explain/measuring'
import { workOf } from '../retraining/work'
import type { Answer } from './answer'
import { hasFewUnits, isBarelyTrained, isNearlyPerfect, isStillImproving, isWide, type Situation } from './next-step'

/** Undefined until all is known, so that a button does not change under the pointer. */
export function useSituation(run: () => ScoredRun, answer: () => Answer): Readonly<Ref<Situation | undefined>> {
  const { id, kind, settings } = run()
  const isTrained = kind === 'trained'
  const isScored = !isUnscored(run())
  const isExplainable = whyNoExplanation(run()) === null
  const { baseline } = viewOf(settings)
  const isInDoubt = computed(() => answer().beatsChance === false || isWide(answer()))

  // Whether the work is under way is in the input, to ask again when it has ended.
  const retraining = useQuery(
    () => (isTrained && isInDoubt.value ? { isBusy: workOf(id, 'learningCurve').isBusy.value } : null),
    () => api.readRetraining({ id }),
    { keepPrevious: true },
  )
  const explanation = useQuery(
    () => (isExplainable ? { isBusy: measuringOf(id).isBusy.value } : null),
    () => api.readExplanation({ id }),
    { keepPrevious: true },
  )
  const twin = useQuery(
    () => (isTrained && isScored && baseline ? baseline : null),
    ({ read }) => read({ id }),
  )

  return computed(() => {
    const isAwaited = [retraining, explanation, twin].some(
      ({ isPending, value }) => isPending.value && value.value === undefined,
    )
    if (isAwaited) return undefined
    const found = retraining.value.value
    return {
      isTrained,
      isScored,
      beatsChance: answer().beatsChance,
      isLeaky: run().leaks.length > 0,
      isWide: isWide(answer()),
      isImproving: isStillImproving(run()) && !isNearlyPerfect(answer()),
      isBarelyTrained: isTrained && isBarelyTrained(run()) && !isNearlyPerfect(answer()),
      hasFewUnits: hasFewUnits(answer()),
      lacksBaseline: twin.value.value === null,
      canDrawCurve: found?.whyNot === null && !found.learningCurve?.isWhole,
      canExplain: explanation.value.value === null,
      isExplained: Boolean(explanation.value.value),
    }
  })
}
