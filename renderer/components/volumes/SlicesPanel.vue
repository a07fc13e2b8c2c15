<script setup lang="ts">
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import MomentsCard from '../run/MomentsCard.vue'
import OverlayLegend from './OverlayLegend.vue'
import SliceImage from './SliceImage.vue'

const VIEWS = { none: 'Input', truth: 'Target', predicted: 'Prediction' } as const

defineProps<{ run: Run }>()
</script>

<template>
  <MomentsCard
    v-slot="{ moment }"
    :run="run"
    :titles="['The middle of a patch of the inner split', 'The middle of a training patch']"
    :read="api.readSliceMoments"
  >
    <div class="thirds">
      <div v-for="(title, overlay) in VIEWS" :key="overlay">
        <SliceImage :slice="moment.slice" :overlay="overlay" :label="title" />
        <p class="hint">{{ title }}</p>
      </div>
    </div>
    <OverlayLegend v-if="!moment.slice.hasValues" overlay="truth" :classes="run.classes" />
  </MomentsCard>
</template>
