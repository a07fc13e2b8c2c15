<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Parsed } from '#shared/api/contract'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import type { Overlay } from './overlays'
import SliceImage from './SliceImage.vue'

const AXES = ['Depth', 'Height', 'Width']

const { request, orientation } = defineProps<{
  request: Omit<Parsed<'readSlice'>, 'index'>
  overlay: Overlay
  orientation?: string | null
}>()
const chosen = ref<{ sample: number; index: number }>()
/** Another volume opens at its middle. The last picture stays until then, so that the page does not jump. */
const index = computed(() => (chosen.value?.sample === request.sample ? chosen.value.index : undefined))
const slice = useQuery(() => ({ ...request, index: index.value }), api.readSlice, {
  keepPrevious: true,
  debounceMs: 15,
})
/** As in an atlas, superior and anterior are up. */
const isFlipped = 'SA'.includes(orientation?.[request.axis === 0 ? 1 : 0] ?? '-')
</script>

<template>
  <figure class="stack">
    <QueryState v-slot="{ value }" :query="slice">
      <SliceImage
        :slice="value"
        :overlay="overlay"
        :is-flipped="isFlipped"
        :label="`${value.name} at ${AXES[request.axis].toLowerCase()} ${value.index}`"
      />
      <label class="row hint"
        ><span class="place">{{ AXES[request.axis] }} {{ index ?? value.index }}</span
        ><input
          class="grow"
          type="range"
          min="0"
          :max="value.size[request.axis] - 1"
          :value="index ?? value.index"
          @input="chosen = { sample: request.sample, index: Number(($event.target as HTMLInputElement).value) }"
      /></label>
    </QueryState>
  </figure>
</template>

<style scoped>
figure {
  gap: 4px;
  margin: 0;
  min-width: 0;
}
.place {
  min-width: 64px;
  font-variant-numeric: tabular-nums;
}
input {
  width: 0;
}
</style>
