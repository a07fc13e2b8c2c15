<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount, formatSpread } from '#shared/format'
import { shortenerFor } from '#shared/names'
import type { Bar } from './bars'

const FIRST_SHOWN = 12

const { bars, extent, isRanked } = defineProps<{
  bars: Bar[]
  /** The same for plots side by side, so that their bars can be compared. */
  extent: [number, number]
  title: string
  measure: string
  /** Only the first are shown until all are asked for. */
  isRanked: boolean
}>()
const showsAll = ref(false)
const shown = computed(() => (isRanked && !showsAll.value ? bars.slice(0, FIRST_SHOWN) : bars))
const short = computed(() =>
  shortenerFor(
    bars.map(({ name }) => name),
    28,
  ),
)
const largest = computed(() => Math.max(...bars.map(({ drop }) => drop)))

function between(one: number, other: number): Record<'left' | 'width', string> {
  const [low, high] = extent
  const percent = (size: number): string => `${(100 * size) / (high - low) || 0}%`
  return { left: percent(Math.min(one, other) - low), width: percent(Math.abs(other - one)) }
}
</script>

<template>
  <div>
    <table :aria-label="`${measure} by ${title.toLowerCase()}`">
      <thead>
        <tr>
          <th scope="col">{{ title }}</th>
          <th scope="col" class="number">{{ measure }}</th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="({ name, drop, sd }, place) in shown" :key="place" :class="{ first: drop > 0 && drop === largest }">
          <th scope="row">
            <div class="name clipped" :title="name">{{ short(name) }}</div>
          </th>
          <td>
            <div class="measured">
              <span class="track">
                <i class="zero" :style="between(0, 0)" />
                <i class="bar" :class="{ below: drop < 0 }" :style="between(0, drop)" />
                <i v-if="sd" class="spread" :style="between(drop - sd, drop + sd)" />
              </span>
              <span class="number">{{ formatSpread({ mean: drop, sd: sd ?? null }) }}</span>
            </div>
          </td>
        </tr>
      </tbody>
    </table>
    <button v-if="isRanked && bars.length > FIRST_SHOWN" type="button" class="plain link" @click="showsAll = !showsAll">
      {{ showsAll ? 'Show fewer' : `Show all ${formatCount(bars.length)}` }}
    </button>
  </div>
</template>

<style scoped>
th,
td {
  padding-block: 3px;
}
td {
  width: 100%;
  padding-left: 0;
}
tbody tr {
  border: 0;
  font-size: var(--small);
}
.first > * {
  font-weight: 600;
}
.name {
  max-width: 190px;
}
.measured {
  display: grid;
  grid-template-columns: minmax(40px, 1fr) minmax(94px, auto);
  gap: 6px;
}
.track {
  position: relative;
}
.track i {
  position: absolute;
  inset-block: 3px;
}
.track .zero {
  inset-block: -3px;
  border-left: 1px solid var(--edge);
}
.bar {
  background: color-mix(in srgb, var(--accent) 70%, var(--surface));
}
.below {
  background: color-mix(in srgb, var(--warn) 70%, var(--surface));
}
.track .spread {
  inset-block: 6px;
  border-inline: 1px solid var(--text);
  background: linear-gradient(var(--text), var(--text)) center / 100% 1px no-repeat;
}
button.plain {
  margin-top: 4px;
}
</style>
