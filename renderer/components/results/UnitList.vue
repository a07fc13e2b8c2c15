<script setup lang="ts">
import { computed } from 'vue'
import { formatCount, formatMetric } from '#shared/format'
import { shortenerFor } from '#shared/names'
import type { ScoredRun } from '#shared/runs/run'
import type { UnitAnalysis } from '#shared/scores/unit-scores'
import { specOf } from '#shared/tasks/index'
import { useAddressIndex, useAddressText } from '../../composables/address'
import ListPager from '../base/ListPager.vue'
import UnitSamples from './UnitSamples.vue'

const PAGE = 200

const { scores } = defineProps<{ run: ScoredRun; scores: UnitAnalysis }>()
const page = useAddressIndex('units', 0)
const shown = computed(() => scores.rows.slice(page.value * PAGE, (page.value + 1) * PAGE))
const opened = useAddressText('unit')
const wrong = computed(() => scores.rows.filter(({ isWrong }) => isWrong).length)
const short = computed(() =>
  shortenerFor(
    shown.value.map(({ name }) => name),
    18,
  ),
)
const shortClass = computed(() =>
  shortenerFor(
    shown.value.flatMap(({ truth, predicted }) => [truth, predicted]),
    18,
  ),
)
</script>

<template>
  <section class="card scrolls">
    <h3>Each {{ scores.unit }}, worst first</h3>
    <p class="hint">
      By the mean of the samples' predictions.
      {{ run.settings.score?.threshold ? 'A threshold decides, so the likeliest class need not win.' : '' }}
      <template v-if="wrong > 0 && scores.rows.length === scores.count"
        >{{ formatCount(wrong) }} of {{ formatCount(scores.count) }} {{ wrong > 1 ? 'are' : 'is' }} wrong.</template
      >
    </p>
    <ListPager v-model="page" :total="scores.rows.length" :size="PAGE" :label="`Pages of ${scores.unit}s`" />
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
        <tr v-for="{ name, samples, truth, predicted, isWrong, score } in shown" :key="name">
          <th scope="row" class="clipped">
            <button type="button" class="plain link" :title="name" @click="opened = name">{{ short(name) }}</button>
          </th>
          <td class="number muted">{{ formatCount(samples) }}</td>
          <td class="clipped" :title="truth">{{ shortClass(truth) }}</td>
          <td class="clipped" :class="{ wrong: isWrong }" :title="predicted">{{ shortClass(predicted) }}</td>
          <td class="number">{{ formatMetric('rmse', score) }}</td>
        </tr>
      </tbody>
    </table>
    <p v-if="scores.rows.length < scores.count" class="hint">
      These are the worst {{ formatCount(scores.rows.length) }}. Save predictions, under More, has the samples of them
      all.
    </p>
    <UnitSamples v-if="opened" :run="run" :unit="scores.unit" :name="opened" @close="opened = ''" />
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
