<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { Settings } from '#shared/experiment/schema'
import { SETTINGS, valueAt, withValue } from '#shared/experiment/settings'
import { describeShape } from '#shared/format'
import { api } from '../../api/connection'
import { draft, timesOpened } from '../../composables/draft'
import { useQuery } from '../../composables/useQuery'
import FrequencyPlot from '../data/FrequencyPlot.vue'
import SketchView from '../data/SketchView.vue'
import FieldGrid from './FieldGrid.vue'
import { isShown } from './shown'

const KEYS = SETTINGS.map(({ key }) => key).filter((key) => /^(preprocess|augment)\./.test(key))

defineProps<{ settled?: Settings }>()
const draw = ref(0)
/** Only what bears on a sample, so that other changes ask nothing. */
const experiment = computed(() =>
  ['task', 'data', 'preprocess', 'augment', 'model.name', 'code'].reduce(
    (kept, key) => withValue(kept, key, valueAt(draft.value, key)),
    {},
  ),
)
const preview = useQuery(() => ({ experiment: experiment.value, draw: draw.value }), api.previewSample, {
  debounceMs: 200,
  keepPrevious: true,
})
watch(timesOpened, preview.reload)
const shown = preview.value
const suitsSamples = (key: string): boolean =>
  key === 'preprocess.normalize' || (key === 'augment.images') === Boolean(shown.value?.before.picture)
const keys = computed(() =>
  KEYS.filter((key) => isShown(key) && (suitsSamples(key) || valueAt(draft.value, key) !== undefined)),
)
</script>

<template>
  <section class="stack" aria-label="Preprocessing">
    <div v-if="shown" class="plots">
      <figure>
        <SketchView :sketch="shown.before" label="Before" has-range />
        <figcaption class="hint clipped"><b>Before</b> · #{{ shown.before.sample }}</figcaption>
      </figure>
      <figure>
        <SketchView :sketch="shown.after" label="After" has-range />
        <figcaption class="hint clipped">
          <b>After</b
          >{{ draft.augment || settled?.augment?.images?.length ? ', with one draw of the augmentations' : '' }}
        </figcaption>
      </figure>
      <FrequencyPlot v-if="shown.frequencies" :frequencies="shown.frequencies" />
      <figure v-if="shown.spectrum">
        <SketchView :sketch="{ channels: [], picture: shown.spectrum }" label="Spectrum" is-stretched />
        <figcaption class="hint clipped"><b>Spectrum</b> · frequency by time</figcaption>
      </figure>
    </div>
    <div v-if="shown" class="row">
      <p class="hint grow">The model gets {{ describeShape(shown.input) }}.</p>
      <button type="button" @click="draw++">Another sample</button>
    </div>
    <p v-else-if="preview.error.value" class="hint">
      There is no preview while the data or these settings have a fault.
    </p>
    <FieldGrid :names="keys" :settled="settled" />
  </section>
</template>

<style scoped>
.plots {
  display: grid;
  grid-auto-columns: minmax(0, 1fr);
  grid-auto-flow: column;
  gap: 10px;
}
.plots :deep(b) {
  color: var(--text);
  font-weight: 500;
}
</style>
