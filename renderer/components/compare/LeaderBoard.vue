<script setup lang="ts">
import { computed } from 'vue'
import { shortNamesById } from '#shared/names'
import { formatChance } from '#shared/scores/chance'
import { scoreTitle, type Comparison } from '#shared/scores/compare/comparison'
import { formatBytes, formatCount, formatInterval, formatSpread, formatTime } from '#shared/format'
import LeakMark from '../base/LeakMark.vue'
import RunName from './RunName.vue'

const { comparison } = defineProps<{ comparison: Comparison; colourOf: (id: string) => string }>()

const nameOf = computed(() => shortNamesById(comparison.runs))
const xOf = computed(() => {
  const all = comparison.runs.flatMap(({ mean, interval }) => [mean ?? [], interval ?? []].flat())
  const low = Math.min(...all)
  const high = Math.max(...all)
  return (value: number): string => `${high > low ? 3 + (94 * (value - low)) / (high - low) : 50}%`
})
const hasParameters = computed(() => comparison.runs.some(({ parameters }) => parameters !== null))
</script>

<template>
  <section class="card scrolls">
    <table aria-label="Leaderboard">
      <thead>
        <tr>
          <th>Run</th>
          <th class="number">{{ scoreTitle(comparison) }}{{ comparison.by === 'fold' ? ' ± sd' : '' }}</th>
          <th class="number">Chance</th>
          <th colspan="2">95% interval</th>
          <th
            v-for="title in ['Folds', ...(hasParameters ? ['Parameters'] : []), 'Time a fold', 'Size']"
            :key="title"
            class="number"
          >
            {{ title }}
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="run in comparison.runs" :key="run.id">
          <th scope="row" class="nowrap"><RunName :run="run" :short="nameOf(run.id)" :colour="colourOf(run.id)" /></th>
          <td class="number"><LeakMark :leaks="run.leaks" />{{ formatSpread(run, comparison.metric) }}</td>
          <td class="number muted">{{ formatChance(run, comparison.metric) }}</td>
          <td class="nowrap muted">{{ formatInterval(run.interval, comparison.metric) }}</td>
          <td class="plot">
            <svg v-if="run.mean !== null" aria-hidden="true" :style="{ color: colourOf(run.id) }">
              <line v-if="run.interval" :x1="xOf(run.interval[0])" :x2="xOf(run.interval[1])" y1="8" y2="8" />
              <circle :cx="xOf(run.mean)" cy="8" r="4" />
            </svg>
          </td>
          <td class="number">
            {{ run.finishedFolds < run.foldCount ? `${run.finishedFolds} of ` : '' }}{{ run.foldCount || '–' }}
          </td>
          <td v-if="hasParameters" class="number">{{ run.parameters === null ? '–' : formatCount(run.parameters) }}</td>
          <td class="number">{{ formatTime(run.secondsPerFold) }}</td>
          <td class="number">{{ run.bytes === null ? '–' : formatBytes(run.bytes) }}</td>
        </tr>
      </tbody>
    </table>
    <p v-if="comparison.runs.some(({ interval }) => interval)" class="hint">
      These intervals are made as the differences' are, so they can differ from those on the runs' own pages.
    </p>
  </section>
</template>

<style scoped>
.plot {
  width: 26%;
}
svg {
  display: block;
  width: 100%;
  height: 16px;
  fill: currentColor;
}
line {
  stroke: currentColor;
  stroke-width: 2;
}
</style>
