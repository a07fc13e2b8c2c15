<script setup lang="ts">
import { ref } from 'vue'
import type { Parsed } from '#shared/api/contract'
import type { DatasetContents } from '#shared/samples/dataset'
import OverlayLegend from './OverlayLegend.vue'
import type { Overlay } from './overlays'
import SliceAxis from './SliceAxis.vue'

/** `classes` are a run's, for its legend. */
const { of, dataset } = defineProps<{
  of: Parsed<'readSlice'>['of']
  sample: number
  dataset: Pick<DatasetContents, 'channels' | 'volumes'>
  classes?: readonly string[]
}>()
const overlays: Partial<Record<Overlay, string>> = {
  none: 'Image alone',
  ...(dataset.volumes?.maskChannels !== 0 && { truth: 'Mask' }),
  ...('fold' in of && { predicted: 'Prediction', errors: 'Errors' }),
}
const overlay = ref(Object.keys(overlays).at(-1) as Overlay)
const channel = ref(0)
</script>

<template>
  <div class="stack" role="group" aria-label="Slice viewer">
    <div class="row">
      <slot />
      <select v-if="dataset.channels > 1" v-model="channel" class="snug" aria-label="Channel">
        <option v-for="count in dataset.channels" :key="count" :value="count - 1">Channel {{ count - 1 }}</option>
      </select>
      <select v-model="overlay" class="snug" aria-label="Overlay">
        <option v-for="(title, name) in overlays" :key="name" :value="name">{{ title }}</option>
      </select>
      <OverlayLegend v-if="classes" :overlay="overlay" :classes="classes" />
    </div>
    <div class="thirds">
      <SliceAxis
        v-for="axis in [0, 1, 2]"
        :key="axis"
        :request="{ of, sample, axis, channel }"
        :overlay="overlay"
        :orientation="dataset.volumes?.orientation"
      />
    </div>
  </div>
</template>
