<script setup lang="ts">
import { computed, ref } from 'vue'
import type { Parsed } from '#shared/api/contract'
import { api } from '../../api/connection'
import { useAddressText } from '../../composables/address'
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
/** As `sample,index`. The address gets it when a drag ends. */
const kept = useAddressText(AXES[request.axis].toLowerCase())
const dragged = ref<number>()
/** Another volume opens at its middle. The last picture stays until then, so that the page does not jump. */
const index = computed(() => {
  const found = /^(\d+),(\d{1,9})$/.exec(kept.value)
  return dragged.value ?? (found && Number(found[1]) === request.sample ? Number(found[2]) : undefined)
})

function release(): void {
  kept.value = `${request.sample},${index.value}`
  dragged.value = undefined
}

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
        ><span class="place">{{ AXES[request.axis] }} {{ dragged ?? value.index }}</span
        ><input
          class="grow"
          type="range"
          min="0"
          :max="value.size[request.axis] - 1"
          :value="index ?? value.index"
          @input="dragged = ($event.target as HTMLInputElement).valueAsNumber"
          @change="release"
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
