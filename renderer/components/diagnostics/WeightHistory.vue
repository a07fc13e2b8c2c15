<script setup lang="ts">
import { computed } from 'vue'
import type { WeightSample } from '#shared/runs/diagnostics'
import { colourOf } from '#shared/palette'
import type { NetworkRun } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import { formatShort } from '../../composables/display'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import { lineOf, optionsFor, type Drawing } from '../chart/base'
import LineChart from '../chart/LineChart.vue'
import RidgePlot from './RidgePlot.vue'

const PARTS = { values: 'Values', gradient: 'Gradient' }

const { run, fold } = defineProps<{ run: NetworkRun; fold: number }>()
const norms = useQuery(() => ({ id: run.id, fold }), api.readNorms, { liveMs: 2000 })
const chosen = useAddressChoice('weight', () => norms.value.value?.map(({ weight }) => weight) ?? [])
const weight = computed(() => chosen.value ?? norms.value.value?.at(0)?.weight)
const history = useQuery(() => (weight.value ? { id: run.id, fold, weight: weight.value } : null), api.readHistograms, {
  liveMs: 2000,
  keepPrevious: true,
})

const samplesOf = (part: keyof typeof PARTS): { step: number; histogram: WeightSample['values'] }[] =>
  (history.value.value ?? []).flatMap((sample) =>
    sample[part] ? [{ step: sample.step, histogram: sample[part] }] : [],
  )

function drawNorm(part: keyof typeof PARTS): Drawing {
  const perEpoch = stepsPerEpoch(epochSize(run.folds[fold].sizes), run.settings.train.batch)
  const data = samplesOf(part).map(({ step, histogram }) => ({ x: step / perEpoch, y: histogram.norm }))
  const line = lineOf(weight.value, data, colourOf(fold), { pointRadius: data.length < 4 ? 2.5 : 0 })
  return { lines: [line], options: optionsFor({ title: 'Epoch', min: 0 }, { min: 0 }) }
}
</script>

<template>
  <QueryState v-slot="{ value }" :query="norms">
    <div v-if="value.length > 0" class="columns">
      <section class="card scrolls">
        <h3>Norms at step {{ value[0].step }}</h3>
        <table aria-label="Norms">
          <thead>
            <tr>
              <th>Weight</th>
              <th class="number">Values</th>
              <th class="number">Gradient</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="row in value" :key="row.weight">
              <th scope="row">
                <button
                  type="button"
                  class="plain link"
                  :aria-current="row.weight === weight"
                  @click="chosen = row.weight"
                >
                  {{ row.weight }}
                </button>
              </th>
              <td class="number">{{ formatShort(row.norm) }}</td>
              <td class="number">{{ row.gradientNorm === null ? 'frozen' : formatShort(row.gradientNorm) }}</td>
            </tr>
          </tbody>
        </table>
      </section>
      <div class="pair">
        <template v-for="(title, part) in PARTS" :key="part">
          <div v-if="samplesOf(part).length > 0" class="stack">
            <RidgePlot :title="`${title} of ${weight}`" :samples="samplesOf(part)" :colour="colourOf(fold)" />
            <LineChart
              :title="`Norm of the ${part}`"
              :state="samplesOf(part)"
              :draw="() => drawNorm(part)"
              :csv="['epoch', 'norm']"
            />
          </div>
        </template>
      </div>
    </div>
    <p v-else class="card muted">
      {{
        run.settings.diagnostics?.every
          ? 'This fold has not recorded any yet.'
          : 'Histograms and norms are off for this run. To record them, set "Histograms every" among the advanced settings of a new run.'
      }}
    </p>
  </QueryState>
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: 340px minmax(0, 1fr);
  align-items: start;
  gap: 14px;
}
section {
  max-height: 490px;
}
</style>
