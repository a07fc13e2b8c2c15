<script setup lang="ts">
import type { Parsed } from '#shared/api/contract'
import { range } from '#shared/arrays'
import type { DatasetInfo } from '#shared/samples/dataset'
import { isFlat } from '#shared/samples/volumes'
import { useAddress } from '../../composables/address'
import ImageView from './ImageView.vue'
import OverlayLegend from './OverlayLegend.vue'
import type { Overlay } from './overlays'
import SliceAxis from './SliceAxis.vue'

/** `classes` are a run's, for its legend. */
const { of, dataset } = defineProps<{
  of: Parsed<'readSlice'>['of']
  sample: number
  dataset: Pick<DatasetInfo, 'channels' | 'volumes' | 'conventions'>
  classes?: readonly string[]
}>()
const isImage = isFlat(dataset.volumes)
const overlays: Partial<Record<Overlay, string>> = {
  none: isImage ? 'Image' : 'Image alone',
  ...(dataset.volumes?.maskChannels !== 0 && { truth: 'Mask' }),
  ...('fold' in of && { predicted: 'Prediction', errors: 'Errors' }),
}
const offered = Object.keys(overlays) as Overlay[]
const overlay = useAddress(
  'overlay',
  ([text]) => offered.find((name) => name === text) ?? offered[offered.length - 1],
  (name) => [name],
)
const channel = useAddress(
  'channel',
  ([text]) => range(dataset.channels).find((index) => String(index) === text) ?? 0,
  (index) => [String(index)],
)
const names = dataset.volumes?.labelNames
</script>

<template>
  <div class="stack" role="group" :aria-label="isImage ? 'Image viewer' : 'Slice viewer'">
    <div class="row">
      <slot />
      <select
        v-if="dataset.channels > 1 && !dataset.conventions?.isColour"
        v-model="channel"
        class="snug"
        aria-label="Channel"
      >
        <option v-for="count in dataset.channels" :key="count" :value="count - 1">Channel {{ count - 1 }}</option>
      </select>
      <select v-if="!isImage" v-model="overlay" class="snug" aria-label="Overlay">
        <option v-for="(title, name) in overlays" :key="name" :value="name">{{ title }}</option>
      </select>
      <OverlayLegend v-if="classes && !isImage" :overlay="overlay" :classes="classes" :names="names" />
    </div>
    <ImageView v-if="isImage" v-slot="pane" :request="{ of, sample, channel }" :overlays="overlays">
      <OverlayLegend v-if="classes" :overlay="pane.overlay" :classes="classes" :names="names" />
    </ImageView>
    <div v-else class="thirds">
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
