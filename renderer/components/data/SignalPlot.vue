<script setup lang="ts">
import { isDecimal } from '#shared/csv'
import type { SamplePlot } from '#shared/samples/dataset'
import SketchView from './SketchView.vue'

/** `groupNoun` goes before a group whose name is only a number. */
const { groupNoun = 'subject' } = defineProps<{ plot: SamplePlot; note?: string; groupNoun?: string }>()
</script>

<template>
  <figure>
    <SketchView :sketch="plot" :label="`Sample ${plot.sample}`" />
    <SketchView
      v-if="plot.spectrum"
      :sketch="{ channels: [], picture: plot.spectrum }"
      :label="`Log-mel spectrum of sample ${plot.sample}`"
      is-stretched
    />
    <figcaption class="hint clipped">
      <b>{{ note ?? (isDecimal(plot.label) ? `class ${plot.label}` : plot.label) }}</b> · #{{ plot.sample
      }}<template v-if="plot.group !== null">
        · {{ isDecimal(plot.group) ? `${groupNoun} ${plot.group}` : plot.group }}</template
      >
    </figcaption>
  </figure>
</template>

<style scoped>
figure {
  min-width: 0;
}
b {
  color: var(--text);
  font-weight: 500;
}
</style>
