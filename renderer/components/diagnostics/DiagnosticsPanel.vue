<script setup lang="ts">
import { formatCount } from '#shared/format'
import type { NetworkRun } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAddressChoice } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import FoldSelect from '../base/FoldSelect.vue'
import QueryState from '../base/QueryState.vue'
import { useFold } from '../run/fold'
import SeriesCharts from '../run/SeriesCharts.vue'
import LayerProbe from './probe/LayerProbe.vue'
import WeightHistory from './WeightHistory.vue'

const MACHINE = [
  { series: 'machine/stepsPerSecond', title: 'Steps a second' },
  { series: 'machine/mebibytes', title: "A trainer's memory, in MiB" },
] as const

const { run } = defineProps<{ run: NetworkRun }>()
const fold = useFold(() => run.folds)
const layers = useQuery(() => ({ id: run.id }), api.readLayers)
const probed = useAddressChoice('layer', () => layers.value.value?.map(({ name }) => name) ?? [])
</script>

<template>
  <div class="row">
    <h2>Layers and weights</h2>
    <FoldSelect v-model="fold" :folds="run.folds" />
  </div>
  <div class="columns">
    <QueryState v-slot="{ value }" :query="layers">
      <section class="card scrolls layers">
        <table aria-label="Layers">
          <thead>
            <tr>
              <th>Layer</th>
              <th>Op</th>
              <th class="number">Output</th>
              <th class="number">Parameters</th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="{ name, op, shape, parameters } in value" :key="name">
              <th scope="row">
                <button type="button" class="plain link" :aria-current="name === probed" @click="probed = name">
                  {{ name }}
                </button>
              </th>
              <td class="muted">{{ op }}</td>
              <td class="number">{{ shape.join(' × ') }}</td>
              <td class="number">{{ parameters ? formatCount(parameters) : '' }}</td>
            </tr>
          </tbody>
          <tfoot>
            <tr>
              <th scope="row" colspan="3">In all</th>
              <td class="number">{{ formatCount(run.parameters ?? 0) }}</td>
            </tr>
          </tfoot>
        </table>
      </section>
    </QueryState>
    <LayerProbe v-if="probed" :run="run" :fold="fold" :layer="probed" />
    <div v-else class="card stack empty">
      <h2>Look inside</h2>
      <p>Choose a layer to see its output for one sample and the gradient of the loss with respect to it.</p>
    </div>
  </div>
  <WeightHistory :run="run" :fold="fold" />
  <SeriesCharts :run="run" :charts="MACHINE" />
</template>

<style scoped>
.columns {
  display: grid;
  grid-template-columns: minmax(340px, 2fr) minmax(0, 3fr);
  align-items: start;
  gap: 14px;
}
.layers {
  max-height: 640px;
}
@media (width < 1080px) {
  .columns {
    grid-template-columns: minmax(0, 1fr);
  }
  .layers {
    max-height: 280px;
  }
}
</style>
