<script setup lang="ts">
import { ref, watch } from 'vue'
import type { Parsed, Result } from '#shared/api/contract'
import { formatCount, formatScore } from '#shared/format'
import type { LayerValues } from '#shared/runs/diagnostics'
import type { Run } from '#shared/runs/run'
import { UNLABELLED } from '#shared/samples/dataset'
import { hasClasses } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { formatShort, fromBase64, polyline, saveAs } from '../../composables/display'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import { kindViewFor } from '../data/kinds'

const PARTS = { output: 'Output', gradient: 'Gradient of the loss' }

const { run, fold, layer } = defineProps<{ run: Run; fold: number; layer: string }>()
const sample = ref(0)
const request = (): Parsed<'probeLayer'> => ({ id: run.id, fold, layer, sample: sample.value || 0 })
const probe = useQuery(request, api.probeLayer, { debounceMs: 300 })
watch(() => run.folds[fold].status, probe.reload)

function describeSample({ plot, predicted }: Result<'probeLayer'>): string {
  if (!plot) return `${kindViewFor(run.settings).probed ?? 'A sample'},`
  if (!hasClasses(run.settings)) return plot.label === UNLABELLED ? 'A sample,' : `A sample labelled ${plot.label},`
  return `Class ${plot.label},${predicted === null ? '' : ` predicted as ${run.classes[predicted]}`}`
}

const hasTime = ({ shape }: LayerValues): boolean => shape.length > 1
const rangeOf = ({ profile }: LayerValues): [number, number] => [Math.min(0, ...profile), Math.max(...profile)]

function save(part: string, { npy }: LayerValues): void {
  saveAs(`${run.id}-fold${fold}-sample${sample.value}-${layer}-${part}.npy`, fromBase64(npy))
}
</script>

<template>
  <section class="card stack" aria-label="Probe">
    <div class="row">
      <h3 class="grow">Inside {{ layer }}</h3>
      <label class="row"
        >Sample<input v-model.number="sample" type="number" min="0" :max="run.data.samples - 1"
      /></label>
    </div>
    <QueryState v-slot="{ value }" :query="probe" loading="Running the model on this sample…">
      <p class="hint">
        {{ describeSample(value) }} with a loss of {{ formatScore(value.loss) }}, by the weights of step
        {{ formatCount(value.step) }}.
      </p>
      <figure v-for="(title, part) in PARTS" :key="part">
        <figcaption class="row">
          <span class="grow">
            {{ title }}
            <span class="hint"
              >{{ hasTime(value[part]) ? 'as the RMS over channels, on the sample' : 'by unit' }};
              {{ rangeOf(value[part]).map(formatShort).join(' to ') }}</span
            >
          </span>
          <button type="button" :aria-label="`Save the ${part} as .npy`" @click="save(part, value[part])">
            Save .npy
          </button>
        </figcaption>
        <svg viewBox="0 0 100 100" preserveAspectRatio="none" role="img" :aria-label="`${title} at ${layer}`">
          <polyline
            v-for="(channel, index) in hasTime(value[part]) ? (value.plot?.channels ?? []) : []"
            :key="index"
            class="signal"
            :points="polyline(channel)"
          />
          <polyline :points="polyline(value[part].profile, ...rangeOf(value[part]))" />
        </svg>
      </figure>
    </QueryState>
  </section>
</template>

<style scoped>
label input[type='number'] {
  width: 100px;
}
button {
  padding-block: 2px;
}
svg {
  display: block;
  width: 100%;
  height: 110px;
  margin-top: 4px;
  border-radius: 4px;
  background: var(--page);
}
polyline {
  fill: none;
  stroke: var(--accent);
  stroke-width: 2;
  stroke-linejoin: round;
  vector-effect: non-scaling-stroke;
}
.signal {
  stroke: color-mix(in srgb, var(--muted) 60%, transparent);
  stroke-width: 1;
}
</style>
