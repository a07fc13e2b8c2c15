<script setup lang="ts">
import { onMounted, onUnmounted, ref, useTemplateRef, watch } from 'vue'
import { FIGURE_WIDTHS } from '#shared/figures/figure'
import { svgFileOf } from '#shared/figures/svg'
import type { Zoom } from '../../composables/chart-view'
import { isDark, saveAs, slugOf } from '../../composables/display'
import { useAction } from '../../composables/useAction'
import MenuButton from '../base/MenuButton.vue'
import NoticeBox from '../base/NoticeBox.vue'
import { newChart, showOn, type Drawing, type XYChart } from './base'
import { chartAsPlot } from './printing'
import { useReading } from './reading'
import { chartAsPng, linesAsCsv } from './saving'
import { drawInTurn } from './turns'

const SHORTEST_DRAG = 6

const props = defineProps<{
  title: string
  /** All that the drawing depends on. Drawing takes time from the trainers, so it is only done when this changes. */
  state: unknown
  draw: () => Drawing
  /** Saves the whole data under that name. Or else the names of the axes, if what is drawn is all there is. */
  csv: ((fileName: string) => Promise<void>) | readonly [x: string, y: string]
  /** Shown in place of the chart. */
  empty?: string
  tall?: boolean
  /** Makes it zoom by dragging. A double click zooms out. */
  zoomTo?: (zoom: Zoom | undefined) => void
}>()

const canvas = useTemplateRef<HTMLCanvasElement>('canvas')
const drag = ref<{ from: number; to: number }>()
const { error, perform } = useAction()
let chart: XYChart | undefined
const { reading, obey, leave } = useReading(() => chart)

function redraw(): void {
  if (!canvas.value) return
  chart ??= newChart(canvas.value)
  showOn(chart, props.draw())
}

onMounted(() => {
  drawInTurn(redraw)
})
watch(
  () => JSON.stringify([isDark.value, props.state]),
  () => drawInTurn(redraw),
)
onUnmounted(() => chart?.destroy())

const within = ({ offsetX }: PointerEvent): number =>
  Math.min(chart?.chartArea.right ?? 0, Math.max(chart?.chartArea.left ?? 0, offsetX))

function startDrag(event: PointerEvent): void {
  if (!props.zoomTo || event.button !== 0) return
  canvas.value?.setPointerCapture(event.pointerId)
  drag.value = { from: within(event), to: within(event) }
}

function endDrag(): void {
  const ends = drag.value && [drag.value.from, drag.value.to].sort((a, b) => a - b)
  drag.value = undefined
  if (!ends || ends[1] - ends[0] < SHORTEST_DRAG) return
  const [from, to] = ends.map((pixel) => chart?.scales.x.getValueForPixel(pixel) ?? 0)
  props.zoomTo?.({ from, to })
}

const savePng = (): Promise<void> =>
  perform(async () => {
    redraw()
    if (chart) saveAs(`${slugOf(props.title)}.png`, await chartAsPng(chart, props.title))
  })
const saveSvg = (millimetres: number): Promise<void> =>
  perform(() => {
    redraw()
    const drawing = chart && chartAsPlot(chart, props.title)
    if (drawing) saveAs(`${slugOf(props.title)}.svg`, svgFileOf({ caption: props.title, drawing }, millimetres))
    return Promise.resolve()
  })
const svgSizes = Object.values(FIGURE_WIDTHS).map(({ title, millimetres }) => ({
  label: `${title}, ${millimetres} mm`,
  act: () => saveSvg(millimetres),
}))
const saveCsv = (): Promise<void> =>
  perform(async () => {
    const fileName = `${slugOf(props.title)}.csv`
    if (typeof props.csv === 'function') await props.csv(fileName)
    else saveAs(fileName, linesAsCsv(props.draw().lines, props.csv))
  })
</script>

<template>
  <figure class="card">
    <figcaption class="row">
      <h3 class="grow clipped" :title="title">{{ title }}</h3>
      <slot name="controls" />
      <template v-if="!empty">
        <MenuButton label="SVG" :spoken="`Save ${title} as SVG`" :items="svgSizes" is-plain />
        <button type="button" class="plain save" :aria-label="`Save ${title} as PNG`" @click="savePng">PNG</button>
        <button type="button" class="plain save" :aria-label="`Save ${title} as CSV`" @click="saveCsv">CSV</button>
      </template>
    </figcaption>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <div class="plot" :class="{ tall }">
      <canvas
        ref="canvas"
        role="img"
        tabindex="0"
        aria-description="The left and right arrows read along a line, and up and down choose the line."
        :aria-label="`${title}, as a chart`"
        :class="{ hidden: empty, zooms: zoomTo }"
        @keydown="obey"
        @blur="leave"
        @pointerdown="startDrag"
        @pointermove="drag && (drag.to = within($event))"
        @pointerup="endDrag"
        @pointercancel="drag = undefined"
        @dblclick="zoomTo?.(undefined)"
      />
      <div
        v-if="drag"
        class="dragged"
        :style="{ left: `${Math.min(drag.from, drag.to)}px`, width: `${Math.abs(drag.to - drag.from)}px` }"
      />
      <span class="unseen" aria-live="polite">{{ reading }}</span>
      <p v-if="empty" class="muted">{{ empty }}</p>
    </div>
    <slot />
  </figure>
</template>

<style scoped>
figure {
  padding: 10px 14px 8px;
}
button.plain.save,
figcaption :deep(button.plain[aria-haspopup]) {
  color: var(--muted);
  font-size: var(--small);
}
button.plain.save:hover,
figcaption :deep(button.plain[aria-haspopup]:hover) {
  color: var(--accent);
}
.plot {
  position: relative;
  height: 168px;
  margin-top: 4px;
}
.plot.tall {
  height: 260px;
}
.hidden {
  visibility: hidden;
}
.zooms {
  cursor: crosshair;
}
.dragged {
  position: absolute;
  inset-block: 0;
  background: color-mix(in srgb, var(--accent) 16%, transparent);
  pointer-events: none;
}
.plot p {
  position: absolute;
  inset: 0;
  display: grid;
  place-items: center;
  text-align: center;
}
</style>
