<script setup lang="ts" generic="Preview extends { step: number }">
import { computed, ref } from 'vue'
import { isActive, type Run } from '#shared/runs/run'
import { useAddressIndex } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import FoldSelect from '../base/FoldSelect.vue'
import QueryState from '../base/QueryState.vue'
import { useFold } from './fold'

/** `titles` are for a fold with an inner split, and for one without. */
const { run, read } = defineProps<{
  run: Run
  titles: [string, string]
  read: (request: { id: string; fold: number }) => Promise<Preview[]>
}>()
defineSlots<{ default(props: { preview: Preview }): unknown }>()
const fold = useFold(() => run.folds)
const previews = useQuery(() => ({ id: run.id, fold: fold.value }), read, { liveMs: 1000 })
const last = computed(() => (previews.value.value?.length ?? 0) - 1)

/** At the far end, the slider follows the training. */
const held = useAddressIndex('step', undefined)
const dragged = ref<number>()
const place = computed({
  get() {
    const found = previews.value.value?.findIndex(({ step }) => step >= (held.value ?? Infinity)) ?? -1
    return Math.min(dragged.value ?? (found < 0 ? Infinity : found), last.value)
  },
  set: (now) => (dragged.value = now),
})

function release(): void {
  held.value = place.value < last.value ? previews.value.value?.[place.value].step : undefined
  dragged.value = undefined
}
</script>

<template>
  <section class="card stack">
    <div class="row">
      <h3 class="grow">{{ titles[run.folds[fold].sizes.validation > 0 ? 0 : 1] }}, as training goes</h3>
      <FoldSelect v-model="fold" :folds="run.folds" />
    </div>
    <QueryState v-slot="{ value }" :query="previews">
      <template v-if="value.length > 0">
        <slot :preview="value[place]" />
        <label class="row"
          ><span class="step">Step {{ value[place].step }}</span
          ><input v-model.number="place" class="grow" type="range" min="0" :max="last" @change="release"
        /></label>
      </template>
      <p v-else class="muted">
        {{
          isActive(run.status)
            ? 'This fold has not taken a step yet.'
            : 'There are none: the fold took no step, or came in a pack, which has no data.'
        }}
      </p>
    </QueryState>
  </section>
</template>

<style scoped>
.step {
  min-width: 100px;
  font-variant-numeric: tabular-nums;
}
</style>
