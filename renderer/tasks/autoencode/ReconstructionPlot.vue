<script setup lang="ts">
import type { Reconstruction } from '#shared/tasks/autoencode/reconstructions'
import { formatShort } from '../../composables/display'
import SketchView from '../../components/data/SketchView.vue'

defineProps<{ sample: Reconstruction; note?: string }>()
</script>

<template>
  <figure>
    <div v-if="sample.input.picture" class="both">
      <SketchView :sketch="sample.input" :label="`Sample ${sample.sample}`" />
      <SketchView :sketch="sample.output" :label="`Reconstruction of sample ${sample.sample}`" />
    </div>
    <SketchView
      v-else
      :sketch="{ channels: [...sample.input.channels, ...sample.output.channels] }"
      :label="`Sample ${sample.sample} and its reconstruction`"
    />
    <figcaption class="hint clipped">
      #{{ sample.sample }} · error {{ sample.error === null ? 'not finite' : formatShort(sample.error)
      }}{{ note && ` · ${note}` }}
    </figcaption>
  </figure>
</template>

<style scoped>
figure {
  min-width: 0;
}
.both {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 4px;
}
</style>
