<script setup lang="ts">
import type { Parsed } from '#shared/api/contract'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import type { Overlay } from './overlays'
import SliceImage from './SliceImage.vue'

const { request } = defineProps<{
  request: Omit<Parsed<'readSlice'>, 'index' | 'axis'>
  /** Side by side, with their titles. */
  overlays: Partial<Record<Overlay, string>>
}>()
const slice = useQuery(() => ({ ...request, axis: 0 }), api.readSlice, { keepPrevious: true })
</script>

<template>
  <QueryState v-slot="{ value }" :query="slice">
    <div class="panes">
      <figure v-for="(title, overlay) in overlays" :key="overlay">
        <SliceImage :slice="value" :overlay="overlay" :label="`${value.name}: ${title}`" />
        <figcaption class="hint">{{ title }}<slot :overlay="overlay" /></figcaption>
      </figure>
    </div>
  </QueryState>
</template>

<style scoped>
.panes {
  display: grid;
  grid-auto-flow: column;
  grid-auto-columns: minmax(0, 340px);
  gap: 12px;
}
figure {
  margin: 0;
}
figcaption {
  display: flex;
  flex-wrap: wrap;
  justify-content: space-between;
  gap: 0 12px;
  margin-top: 4px;
}
</style>
