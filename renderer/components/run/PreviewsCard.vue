<script setup lang="ts" generic="Preview extends { step: number }">
import { computed, ref, watch } from 'vue'
import { formatCount } from '#shared/format'
import { isActive, type Run } from '#shared/runs/run'
import { useQuery } from '../../composables/useQuery'
import FoldSelect from '../base/FoldSelect.vue'
import QueryState from '../base/QueryState.vue'

/** `titles` are for a fold with an inner split, and for one without. */
const { run, read } = defineProps<{
  run: Run
  titles: [string, string]
  read: (request: { id: string; fold: number }) => Promise<Preview[]>
}>()
defineSlots<{ default(props: { preview: Preview }): unknown }>()
const fold = ref(0)
const previews = useQuery(() => ({ id: run.id, fold: fold.value }), read, { liveMs: 1000 })
const last = computed(() => (previews.value.value?.length ?? 0) - 1)

/** At the far end, the slider follows the training. */
const held = ref<number>()
const place = computed({
  get: () => Math.min(held.value ?? Infinity, last.value),
  set: (now) => (held.value = now < last.value ? now : undefined),
})
watch(fold, () => (held.value = undefined))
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
          ><span class="step">Step {{ formatCount(value[place].step) }}</span
          ><input v-model.number="place" class="grow" type="range" min="0" :max="last"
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
