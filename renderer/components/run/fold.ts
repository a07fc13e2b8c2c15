import { computed, type WritableComputedRef } from 'vue'
import type { Fold } from '#shared/runs/run'
import { useAddressIndex } from '../../composables/address'

/** The fold that the address names, which all of a run's tabs share. The first, if that is none of these. */
export function useFold(folds: () => readonly Pick<Fold, 'index'>[]): WritableComputedRef<number> {
  const named = useAddressIndex('fold', undefined)
  return computed({
    get: () => (folds().find(({ index }) => index === named.value) ?? folds()[0]).index,
    set: (index) => (named.value = index),
  })
}
