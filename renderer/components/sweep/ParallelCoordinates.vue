<script setup lang="ts">
import { computed, useId, useTemplateRef } from 'vue'
import { useRouter } from 'vue-router'
import { formatMetric } from '#shared/format'
import type { MetricName } from '#shared/scores/metrics'
import type { Trial } from '#shared/sweep/sweep'
import type { ParallelAxis } from './axes'
import AxisBrush from './AxisBrush.vue'
import { brushOf, isBrushed, passes, withBrush, type Brushes } from './brushes'

/** `ranked` has the best first. */
const { ranked, axes, metric } = defineProps<{
  ranked: readonly Trial[]
  axes: readonly ParallelAxis[]
  metric: MetricName
}>()
const focused = defineModel<string | undefined>('focused', { required: true })
const brushes = defineModel<Brushes>('brushes', { required: true })
const router = useRouter()
const id = useId()
const lines = useTemplateRef<SVGElement>('lines')

const passing = computed(() => ranked.filter((trial) => passes(trial, axes, brushes.value)))
const leftOut = computed(() => ranked.filter((trial) => !passing.value.includes(trial)))
const current = computed(() => passing.value.find((trial) => trial.id === focused.value))

const xOf = (axis: number): number => (100 * axis) / (axes.length - 1)
const pointsOf = (trial: Trial): string =>
  axes.map((axis, index) => `${xOf(index)},${100 - 100 * axis.heightOf(trial)}`).join(' ')
const strengthOf = (trial: Trial): number => 0.35 + 0.65 * (axes.at(-1)?.heightOf(trial) ?? 0) ** 2
const describe = ({ rank, name, validation }: Trial): string =>
  `Rank ${rank}, ${formatMetric(metric, validation.mean)}: ${name}`
const open = (trial: Trial): void => void router.push(`/runs/${trial.id}`)

function press(event: KeyboardEvent): void {
  if (event.key === 'Enter' && current.value) return open(current.value)
  const now = passing.value.findIndex((trial) => trial.id === focused.value)
  const last = passing.value.length - 1
  const moves: Partial<Record<string, number>> = { ArrowUp: now - 1, ArrowDown: now + 1, Home: 0, End: last }
  const next = moves[event.key]
  if (next === undefined) return
  event.preventDefault()
  focused.value = passing.value.at(Math.max(0, Math.min(last, next)))?.id
}

function showAll(): void {
  brushes.value = new Map()
  lines.value?.focus()
}
</script>

<template>
  <section class="card scrolls">
    <div class="row">
      <h3 class="grow">Settings against the inner score</h3>
      <button v-if="axes.some((axis) => isBrushed(axis, brushes))" type="button" class="plain link" @click="showAll">
        Show all trials
      </button>
    </div>
    <div class="plot" :style="{ minWidth: `${130 * (axes.length - 1)}px` }">
      <svg
        ref="lines"
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="listbox"
        tabindex="0"
        aria-label="Parallel coordinates of the trials"
        :aria-activedescendant="current && `${id}-${current.id}`"
        @focus="focused = (current ?? passing.at(0))?.id"
        @blur="focused = undefined"
        @keydown="press"
        @pointerleave="focused = undefined"
      >
        <polyline v-for="trial in leftOut" :key="trial.id" class="left-out" :points="pointsOf(trial)" />
        <!-- Worst first, so that the best are drawn on top. -->
        <g
          v-for="trial in passing.toReversed()"
          :id="`${id}-${trial.id}`"
          :key="trial.id"
          role="option"
          :aria-label="describe(trial)"
          :aria-selected="trial === current"
          :class="{ focused: trial === current }"
          @pointerenter="focused = trial.id"
          @click="open(trial)"
        >
          <polyline class="reach" :points="pointsOf(trial)" />
          <polyline class="trial" :points="pointsOf(trial)" :opacity="strengthOf(trial)" />
        </g>
      </svg>
      <div
        v-for="(axis, index) in axes"
        :key="axis.title"
        class="axis hint"
        :class="{ last: index === axes.length - 1 }"
        :style="{ left: `${xOf(index)}%` }"
      >
        <b>{{ axis.title }}</b>
        <span v-for="{ text, height } in axis.ticks" :key="height" :style="{ bottom: `${100 * height}%` }">{{
          text
        }}</span>
        <AxisBrush
          v-if="axis.stops.length > 1"
          :axis="axis"
          :model-value="brushOf(axis, brushes)"
          @update:model-value="brushes = withBrush(brushes, axis, $event)"
        />
      </div>
    </div>
    <p v-if="current" class="hint">{{ describe(current) }}</p>
    <p v-else class="hint">
      Each line is a finished trial; the stronger, the better. ↑ and ↓ go through them, and Enter opens one. Move an
      axis's handles to narrow the table.
    </p>
  </section>
</template>

<style scoped>
.plot {
  position: relative;
  height: 190px;
  margin: 40px 70px 18px 130px;
}
svg {
  width: 100%;
  height: 100%;
  overflow: visible;
  outline-offset: 12px;
}
g {
  cursor: pointer;
}
polyline {
  fill: none;
  vector-effect: non-scaling-stroke;
}
.reach {
  stroke: transparent;
  stroke-width: 9;
}
.trial {
  stroke: var(--accent);
  stroke-width: 1.8;
}
.left-out {
  stroke: var(--line);
}
.focused .trial {
  stroke: #e69f00;
  stroke-width: 3;
  opacity: 1;
}
.axis {
  position: absolute;
  inset-block: 0;
  border-left: 1px solid var(--edge);
  white-space: nowrap;
  pointer-events: none;
}
.axis b {
  position: absolute;
  top: -34px;
  translate: -50%;
  color: var(--text);
  font-weight: 500;
}
.axis span {
  position: absolute;
  right: 8px;
  padding: 0 3px;
  border-radius: 3px;
  translate: 0 50%;
  background: color-mix(in srgb, var(--surface) 85%, transparent);
}
.last span {
  right: auto;
  left: 8px;
}
</style>
