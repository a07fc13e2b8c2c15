<script setup lang="ts">
import { computed, onMounted, onUnmounted, ref, useTemplateRef } from 'vue'
import { shortenerFor } from '#shared/names'
import type { Drawing, RecordingTimeline } from '#shared/prediction/timeline'
import { formatShort } from '../../composables/display'
import type { Lane } from './lanes'
import { ticksIn, type View } from './time-axis'
import TimelineLane from './TimelineLane.vue'

const TICK_PIXELS = 110
/** A drag of fewer is a click. */
const DRAG_PIXELS = 4

const { recording, lanes, view, marked } = defineProps<{
  recording: RecordingTimeline
  drawing: Drawing
  lanes: readonly Lane[]
  view: View
  /** Has the cursor while the pointer is elsewhere. */
  marked?: number
}>()
const emit = defineEmits<{ select: [view: View]; zoom: [factor: number, around: number] }>()
/** The moment under the pointer. */
const pointed = defineModel<number | undefined>('pointed')
const plot = useTemplateRef<HTMLElement>('plot')
const width = ref(0)
const observer = new ResizeObserver(([{ contentRect }]) => (width.value = Math.round(contentRect.width)))
onMounted(() => plot.value && observer.observe(plot.value))
onUnmounted(() => observer.disconnect())

const short = computed(() =>
  shortenerFor(
    lanes.map(({ title }) => title),
    16,
  ),
)
const cursor = computed(() => pointed.value ?? marked)
const seconds = computed(() => view.end - view.start)
const ticks = computed(() => ticksIn(recording, view, width.value / TICK_PIXELS))
const percentOf = (length: number): string => `${(100 * length) / seconds.value}%`

function momentOf({ clientX }: MouseEvent): number {
  const share = (clientX - (plot.value?.getBoundingClientRect().left ?? 0)) / width.value
  return view.start + Math.max(0, Math.min(1, share)) * seconds.value
}

const draggedFrom = ref<number>()
const selection = computed(() => {
  if (draggedFrom.value === undefined || pointed.value === undefined) return undefined
  const start = Math.min(draggedFrom.value, pointed.value)
  const end = Math.max(draggedFrom.value, pointed.value)
  return ((end - start) * width.value) / seconds.value < DRAG_PIXELS ? undefined : { start, end }
})

function press(event: PointerEvent): void {
  if (event.button !== 0) return
  plot.value?.setPointerCapture(event.pointerId)
  draggedFrom.value = momentOf(event)
}

function release(): void {
  if (selection.value) emit('select', selection.value)
  draggedFrom.value = undefined
}
</script>

<template>
  <div class="timeline">
    <div class="lanes hint">
      <div
        v-for="({ title, height, scale }, place) in lanes"
        :key="place"
        class="name"
        :style="{ height: `${height}px` }"
      >
        <span class="clipped title" :title="title">{{ short(title) }}</span>
        <span v-if="scale" class="clipped">{{ scale.map(formatShort).join(' to ') }}</span>
      </div>
    </div>
    <div
      ref="plot"
      class="lanes plot"
      @pointerdown="press"
      @pointermove="pointed = momentOf($event)"
      @pointerup="release"
      @pointercancel="draggedFrom = undefined"
      @pointerleave="pointed = undefined"
      @wheel.ctrl.prevent="emit('zoom', Math.exp(-$event.deltaY / 200), momentOf($event))"
    >
      <TimelineLane
        v-for="(lane, place) in lanes"
        :key="place"
        :lane="lane"
        :drawing="drawing"
        :view="view"
        :width="width"
      />
      <div
        v-if="selection"
        class="selection"
        :style="{ left: percentOf(selection.start - view.start), width: percentOf(selection.end - selection.start) }"
      />
      <div v-else-if="cursor !== undefined" class="cursor" :style="{ left: percentOf(cursor - view.start) }" />
    </div>
    <div class="axis hint" aria-hidden="true">
      <span v-for="{ at, text } in ticks" :key="at" :style="{ left: percentOf(at - view.start) }">{{
        (view.end - at) * width < 70 * seconds ? '' : text
      }}</span>
    </div>
    <div class="below"><slot /></div>
  </div>
</template>

<style scoped>
.timeline {
  display: grid;
  grid-template-columns: 104px minmax(0, 1fr);
  gap: 3px 8px;
}
.lanes {
  display: flex;
  flex-direction: column;
  gap: 3px;
}
.name {
  display: flex;
  flex-direction: column;
  justify-content: center;
  line-height: 14px;
}
.title {
  color: var(--text);
}
.plot {
  position: relative;
  cursor: crosshair;
  touch-action: pan-y;
  user-select: none;
}
.selection,
.cursor {
  position: absolute;
  inset-block: 0;
  pointer-events: none;
}
.selection {
  background: color-mix(in srgb, var(--accent) 25%, transparent);
}
.cursor {
  border-left: 1px solid var(--text);
}
.axis,
.below {
  grid-column: 2;
}
.axis {
  position: relative;
  height: 18px;
  overflow: hidden;
  font-variant-numeric: tabular-nums;
}
.axis span {
  position: absolute;
  height: 100%;
  padding-left: 4px;
  border-left: 1px solid var(--edge);
  white-space: nowrap;
}
</style>
