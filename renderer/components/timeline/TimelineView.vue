<script setup lang="ts">
import { computed, ref, shallowRef, watch } from 'vue'
import { formatDuration, formatScore, plural } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { colourOf } from '#shared/palette'
import { secondsByLabel } from '#shared/prediction/text'
import type { Drawing, RecordingTimeline, Span, Timeline } from '#shared/prediction/timeline'
import { formatShort } from '../../composables/display'
import { countLeftOut, lanesOf } from './lanes'
import { formatMoment, within, zoomed, type View } from './time-axis'
import TimelinePlot from './TimelinePlot.vue'

const MOST_IN_LEGEND = 24
/** Zooming ends where a view has this many of the signal's bins. */
const FEWEST_BINS = 40

const { timeline, recording, drawing } = defineProps<{
  timeline: Timeline
  recording: RecordingTimeline
  drawing: Drawing
}>()
const lanes = computed(() => lanesOf(timeline, recording, drawing))
const view = shallowRef<View>(recording)
const pointed = ref<number>()
watch(
  () => recording,
  () => (view.value = recording),
)

const seconds = computed(() => view.value.end - view.value.start)
const middle = computed(() => view.value.start + seconds.value / 2)
const shortest = computed(() => (FEWEST_BINS * (drawing.ends[0] - drawing.starts[0])) / drawing.bins || 1)
const isWhole = computed(() => seconds.value > (recording.end - recording.start) * (1 - 1e-9))
const momentText = (at: number): string => formatMoment(recording, at, seconds.value / 100)

function zoom(factor: number, around = stepped.value ?? middle.value): void {
  view.value = zoomed(recording, view.value, factor, around, shortest.value)
}
function show(start: number, length = seconds.value): void {
  view.value = within(recording, start, Math.max(shortest.value, length))
}

/** The middle of the event that the keys have stepped to. */
const stepped = ref<number>()

function step(by: 1 | -1): void {
  const middles = recording.events.map(({ onset, duration }) => onset + duration / 2)
  const next =
    by > 0
      ? middles.find((at) => at > (stepped.value ?? view.value.start))
      : middles.findLast((at) => at < (stepped.value ?? view.value.end))
  if (next === undefined) return
  if (next < view.value.start || next > view.value.end) show(next - seconds.value / 2)
  stepped.value = next
}
watch(view, ({ start, end }) => {
  if (stepped.value !== undefined && (stepped.value < start || stepped.value > end)) stepped.value = undefined
})

const KEYS: Partial<Record<string, () => void>> = {
  '+': () => zoom(2),
  '=': () => zoom(2),
  '-': () => zoom(0.5),
  '0': () => (view.value = recording),
  ArrowLeft: () => show(view.value.start - seconds.value / 4),
  ArrowRight: () => show(view.value.start + seconds.value / 4),
  ArrowUp: () => step(-1),
  ArrowDown: () => step(1),
}

function obey(event: KeyboardEvent): void {
  const act = KEYS[event.key]
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return
  event.preventDefault()
  pointed.value = undefined
  act()
}

function wordsFor({ label, values = [], probability }: Span): string {
  const said = label ?? values.slice(0, 6).map(formatShort).join(', ')
  return probability === undefined ? said : `${said} (${formatScore(probability)})`
}

const reading = computed(() => {
  const at = pointed.value ?? stepped.value ?? middle.value
  const holds = ({ onset, duration }: Span): boolean => onset <= at && at <= onset + duration
  const event = recording.events.findLast(holds)
  const window = drawing.starts.findLastIndex((start) => start <= at)
  const spans = {
    predicted: event && { ...event, probability: drawing.confidence?.[window] },
    trial: recording.trials.findLast(holds),
    true: drawing.truth.findLast(holds),
    noted: drawing.others.findLast(holds),
  }
  const parts = Object.entries(spans).flatMap(([name, span]) => (span ? `${name} ${wordsFor(span)}` : []))
  return `At ${momentText(at)}: ${parts.join(', ') || 'no prediction'}`
})

const legend = computed(() => {
  if (timeline.shows === 'values') {
    const predicted = { text: 'Predicted', colour: 'var(--accent)' }
    return drawing.truth.length > 0 ? [predicted, { text: 'True', colour: 'var(--text)' }] : [predicted]
  }
  if (timeline.shows === 'sets') return []
  const times = new Map(secondsByLabel({ recordings: [recording] }))
  const short = shortenerFor(timeline.names, 30)
  return timeline.names
    .map((name, code) => ({ text: `${short(name)}, ${formatDuration(times.get(name) ?? 0)}`, colour: colourOf(code) }))
    .slice(0, MOST_IN_LEGEND)
})

const leftOut = computed(() =>
  [
    timeline.channels > drawing.channels.length && plural(timeline.channels - drawing.channels.length, 'more channel'),
    countLeftOut(timeline) > 0 && plural(countLeftOut(timeline), 'more output'),
  ].filter(Boolean),
)
</script>

<template>
  <div class="stack">
    <div class="row">
      <slot />
      <span class="hint span">{{ momentText(view.start) }} to {{ momentText(view.end) }}</span>
      <button type="button" :aria-disabled="seconds <= shortest * 1.001" @click="zoom(2)">Zoom in</button>
      <button type="button" :aria-disabled="isWhole" @click="zoom(0.5)">Zoom out</button>
      <button type="button" :aria-disabled="isWhole" @click="view = recording">Show all</button>
    </div>
    <TimelinePlot
      v-model:pointed="pointed"
      :recording="recording"
      :drawing="drawing"
      :lanes="lanes"
      :view="view"
      :marked="stepped"
      role="group"
      tabindex="0"
      :aria-label="`Timeline of ${recording.name}. Plus and minus zoom, left and right move it, and up and down step through the events.`"
      @keydown="obey"
      @zoom="zoom"
      @select="({ start, end }) => show(start, end - start)"
    >
      <input
        type="range"
        aria-label="Start of the view"
        :class="{ idle: isWhole }"
        :min="recording.start"
        :max="recording.end - seconds"
        step="any"
        :value="view.start"
        :aria-valuetext="momentText(view.start)"
        @input="show(($event.target as HTMLInputElement).valueAsNumber)"
      />
      <div class="row">
        <p class="grow reading" :aria-live="pointed === undefined ? 'polite' : 'off'">{{ reading }}</p>
        <p class="hint">
          Drag to zoom in. ↑ and ↓ step through the events.<template v-if="leftOut.length > 0">
            Not drawn: {{ leftOut.join(' and ') }}.</template
          >
        </p>
      </div>
      <ul v-if="legend.length > 0" class="row hint legend">
        <li v-for="{ text, colour } in legend" :key="text">
          <span class="swatch" :style="{ background: colour }" />{{ text }}
        </li>
      </ul>
    </TimelinePlot>
  </div>
</template>

<style scoped>
.span,
.reading {
  font-variant-numeric: tabular-nums;
  overflow-wrap: anywhere;
}
input[type='range'] {
  display: block;
  min-height: 24px;
  margin: 0;
  padding: 0;
  border: 0;
}
.idle {
  visibility: hidden;
}
.legend {
  gap: 2px 16px;
  margin-top: 4px;
  overflow-wrap: anywhere;
}
</style>
