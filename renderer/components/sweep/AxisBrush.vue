<script setup lang="ts">
import { computed } from 'vue'
import type { ParallelAxis } from './axes'
import type { Brush } from './brushes'

const ENDS = ['lower', 'upper']

const { axis } = defineProps<{ axis: ParallelAxis }>()
const brush = defineModel<Brush>({ required: true })
const last = computed(() => axis.stops.length - 1)

/** One end pushes the other along, so that neither can be trapped under it. */
function move(end: number, { target }: Event): void {
  const stop = Number((target as HTMLInputElement).value)
  const [from, to] = brush.value
  brush.value = end === 0 ? [stop, Math.max(stop, to)] : [Math.min(from, stop), stop]
}
</script>

<template>
  <i :style="{ bottom: `${(100 * brush[0]) / last}%`, top: `${100 - (100 * brush[1]) / last}%` }" />
  <input
    v-for="(name, end) in ENDS"
    :key="name"
    type="range"
    :class="name"
    min="0"
    :max="last"
    :value="brush[end]"
    :aria-label="`${axis.title}, ${name} end`"
    :aria-valuetext="axis.stops[brush[end]]"
    @input="move(end, $event)"
  />
</template>

<style scoped>
i {
  position: absolute;
  left: -3px;
  width: 5px;
  background: color-mix(in srgb, var(--accent) 25%, transparent);
}
/* Two sliders lie on the axis, of which only the handles show. Each handle is outside the stretch, so both can always be grasped. */
input[type='range'] {
  position: absolute;
  left: -12px;
  width: 24px;
  height: calc(100% + 10px);
  margin: 0;
  padding: 0;
  border: 0;
  background: none;
  appearance: none;
  writing-mode: vertical-lr;
  direction: rtl;
}
.lower {
  top: 0;
}
.upper {
  bottom: 0;
}
input::-webkit-slider-thumb {
  box-sizing: border-box;
  width: 12px;
  height: 10px;
  border: 1px solid var(--accent);
  border-radius: 3px;
  background: var(--surface);
  appearance: none;
  cursor: ns-resize;
  pointer-events: auto;
}
input:focus-visible::-webkit-slider-thumb {
  outline: 2px solid var(--accent);
  outline-offset: 1px;
  background: var(--accent);
}
input::-moz-range-thumb {
  box-sizing: border-box;
  width: 12px;
  height: 10px;
  border: 1px solid var(--accent);
  border-radius: 3px;
  background: var(--surface);
  appearance: none;
  cursor: ns-resize;
  pointer-events: auto;
}
input:focus-visible::-moz-range-thumb {
  outline: 2px solid var(--accent);
  outline-offset: 1px;
  background: var(--accent);
}
</style>
