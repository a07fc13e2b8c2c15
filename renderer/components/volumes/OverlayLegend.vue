<script setup lang="ts">
import { computed } from 'vue'
import { colourOf } from '#shared/palette'
import { classTitle } from '#shared/samples/volumes'
import { firstScored } from '#shared/tasks/segment/spec'
import { ERRORS, type Overlay } from './overlays'

const MOST_CLASSES = 24

const { overlay, classes, names } = defineProps<{
  overlay: Overlay
  classes: readonly string[]
  names?: Record<string, string>
}>()
const entries = computed(() =>
  overlay === 'errors'
    ? Object.entries(ERRORS).slice(0, classes.length > 2 ? 3 : 2)
    : classes
        .slice(firstScored(classes), MOST_CLASSES)
        .map((name, index) => [classTitle(name, names), colourOf(index + 1)]),
)
</script>

<template>
  <span v-if="overlay !== 'none'" class="row hint">
    <span v-for="[name, colour] in entries" :key="name"
      ><span class="swatch" :style="{ background: colour }" />{{ name }}</span
    >
  </span>
</template>
