<script setup lang="ts">
import { computed } from 'vue'
import { formatMetric } from '#shared/format'
import type { Sweep, Trial } from '#shared/sweep/sweep'
import { axesOf } from './axes'

const { sweep } = defineProps<{ sweep: Sweep }>()
const focused = defineModel<string | undefined>('focused', { required: true })

/** Worst first, so that the best are drawn on top. */
const ranked = computed(() => sweep.trials.filter(({ rank }) => rank !== null).reverse())
const axes = computed(() => axesOf(sweep, ranked.value))
const xOf = (axis: number): number => (100 * axis) / (axes.value.length - 1)
const pointsOf = (trial: Trial): string =>
  axes.value.map((axis, index) => `${xOf(index)},${100 - 100 * axis.heightOf(trial)}`).join(' ')
const strengthOf = (trial: Trial): number => 0.35 + 0.65 * (axes.value.at(-1)?.heightOf(trial) ?? 0) ** 2
</script>

<template>
  <section v-if="ranked.length > 0" class="card scrolls" tabindex="0">
    <h3>Settings against the inner score</h3>
    <div class="plot" :style="{ minWidth: `${130 * (axes.length - 1)}px` }">
      <svg
        viewBox="0 0 100 100"
        preserveAspectRatio="none"
        role="img"
        aria-label="Parallel coordinates of the trials"
        @pointerleave="focused = undefined"
      >
        <g
          v-for="trial in ranked"
          :key="trial.id"
          :class="{ focused: trial.id === focused }"
          @pointerenter="focused = trial.id"
          @click="$router.push(`/runs/${trial.id}`)"
        >
          <title>{{ trial.name }}: {{ formatMetric(sweep.design.metric, trial.validation.mean) }}</title>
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
        <span
          v-for="{ text, height } in axis.ticks"
          :key="height"
          class="clipped"
          :style="{ bottom: `${100 * height}%` }"
          >{{ text }}</span
        >
      </div>
    </div>
    <p class="hint">Each line is a finished trial; the stronger, the better.</p>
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
  top: -32px;
  translate: -50%;
  color: var(--text);
  font-weight: 500;
}
.axis span {
  position: absolute;
  right: 4px;
  max-width: 126px;
  padding: 0 3px;
  border-radius: 3px;
  translate: 0 50%;
  background: color-mix(in srgb, var(--surface) 85%, transparent);
}
.last span {
  right: auto;
  left: 4px;
}
</style>
