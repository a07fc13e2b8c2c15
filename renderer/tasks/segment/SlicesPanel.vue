<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { hasFlatPatch } from '#shared/samples/volumes'
import { api } from '../../api/connection'
import PreviewsCard from '../../components/run/PreviewsCard.vue'
import OverlayLegend from '../../components/volumes/OverlayLegend.vue'
import SliceImage from '../../components/volumes/SliceImage.vue'

const VIEWS = { none: 'Input', truth: 'Target', predicted: 'Prediction' } as const

const { run } = defineProps<{ run: Run }>()
const start = hasFlatPatch(run.settings) ? 'A' : 'The middle of a'
</script>

<template>
  <PreviewsCard
    v-slot="{ preview }"
    :run="run"
    :titles="[`${start} patch of the inner split`, `${start} training patch`]"
    :read="api.readSliceMoments"
  >
    <div class="thirds">
      <div v-for="(title, overlay) in VIEWS" :key="overlay">
        <SliceImage :slice="preview.slice" :overlay="overlay" :label="title" />
        <p class="hint">{{ title }}</p>
      </div>
    </div>
    <OverlayLegend
      v-if="!preview.slice.hasValues"
      overlay="truth"
      :classes="run.classes"
      :names="run.data.volumes?.labelNames"
    />
  </PreviewsCard>
</template>
