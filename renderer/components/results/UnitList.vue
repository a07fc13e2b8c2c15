<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount, formatMetric } from '#shared/format'
import type { ScoredRun } from '#shared/runs/run'
import type { UnitAnalysis } from '#shared/scores/unit-scores'
import { specOf } from '#shared/tasks/index'
import UnitSamples from './UnitSamples.vue'

const PAGE = 200

const { scores } = defineProps<{ run: ScoredRun; scores: UnitAnalysis }>()
const shown = ref(PAGE)
const opened = ref<string>()
const wrong = computed(() => scores.rows.filter(({ isWrong }) => isWrong).length)
</script>

<template>
  <section class="card scrolls">
    <h3>Each {{ scores.unit }}, worst first</h3>
    <p class="hint">
      By the mean of the samples' predictions.
      <template v-if="wrong > 0 && scores.rows.length === scores.count"
        >{{ formatCount(wrong) }} of {{ formatCount(scores.count) }} {{ wrong > 1 ? 'are' : 'is' }} wrong.</template
      >
    </p>
    <table :aria-label="`Each ${scores.unit}`">
      <thead>
        <tr>
          <th class="unit">{{ scores.unit }}</th>
          <th class="number">Samples</th>
          <th>Truth</th>
          <th>Predicted</th>
          <th class="number wraps">{{ specOf(run.settings).verdicts?.title }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="{ name, samples, truth, predicted, isWrong, score } in scores.rows.slice(0, shown)" :key="name">
          <th scope="row" class="clipped">
            <button type="button" class="plain link" :title="name" @click="opened = name">{{ name }}</button>
          </th>
          <td class="number muted">{{ formatCount(samples) }}</td>
          <td class="clipped" :title="truth">{{ truth }}</td>
          <td class="clipped" :class="{ wrong: isWrong }" :title="predicted">{{ predicted }}</td>
          <td class="number">{{ formatMetric('rmse', score) }}</td>
        </tr>
      </tbody>
    </table>
    <button v-if="shown < scores.rows.length" type="button" @click="shown += PAGE">Show more</button>
    <UnitSamples
      v-if="opened !== undefined"
      :run="run"
      :unit="scores.unit"
      :name="opened"
      @close="opened = undefined"
    />
  </section>
</template>

<style scoped>
section {
  max-height: 540px;
}
.unit {
  text-transform: capitalize;
}
.wraps {
  white-space: normal;
}
thead th {
  vertical-align: bottom;
}
tbody :is(th, td) {
  max-width: 140px;
  padding-block: 2px;
}
.wrong {
  color: var(--warn);
  font-weight: 600;
}
</style>
