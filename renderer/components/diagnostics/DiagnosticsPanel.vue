<script setup lang="ts">
import { ref } from 'vue'
import { formatCount } from '#shared/format'
import { foldTitle, type NetworkRun } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import SeriesCharts from '../run/SeriesCharts.vue'
import LayerProbe from './LayerProbe.vue'
import WeightHistory from './WeightHistory.vue'

const MACHINE = [
  { series: 'machine/stepsPerSecond', title: 'Steps a second' },
  { series: 'machine/mebibytes', title: "A trainer's memory, in MiB" },
] as const

const { run } = defineProps<{ run: NetworkRun }>()
const fold = ref(0)
const probed = ref<string>()
const layers = useQuery(() => ({ id: run.id }), api.readLayers)
</script>

<template>
  <div class="row">
    <h2>Weights and layers of</h2>
    <select v-model="fold" aria-label="Fold">
      <option v-for="each in run.folds" :key="each.index" :value="each.index">
        {{ foldTitle(each.index) }}
      </option>
    </select>
  </div>
  <WeightHistory :run="run" :fold="fold" />
  <div class="pair">
    <QueryState v-slot="{ value }" :query="layers">
      <section class="card scrolls">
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
      <p>
        Choose a layer, or the input, to see its output for one sample and the gradient of the loss with respect to it.
      </p>
    </div>
  </div>
  <SeriesCharts :run="run" :charts="MACHINE" />
</template>

<style scoped>
.row select {
  width: auto;
}
section {
  max-height: 480px;
}
</style>
