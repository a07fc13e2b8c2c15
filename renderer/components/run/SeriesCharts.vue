<script setup lang="ts">
import { computed, watch } from 'vue'
import type { Curve, Span } from '#shared/runs/curves'
import { foldTitle, isActive, type LogsRun, type NetworkRun } from '#shared/runs/run'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { api } from '../../api/connection'
import { saveCsvOf } from '../../api/download'
import { useChartView } from '../../composables/chart-view'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import type { Drawing } from '../chart/base'
import ChartControls from '../chart/ChartControls.vue'
import { curveOptions, isShareSeries, linesFor } from '../chart/curves'
import LineChart from '../chart/LineChart.vue'

interface SeriesChart {
  series: string
  title: string
  marksSkips?: boolean
}

const POINTS_ACROSS = 250

const { run, charts } = defineProps<{ run: NetworkRun | LogsRun; charts: readonly SeriesChart[] }>()
const view = useChartView()

const span = computed((): Span | undefined => view.zoom && { axis: 'epoch', ...view.zoom })
const query = useQuery(
  () => ({
    id: run.id,
    series: [...charts.map((chart) => chart.series), 'step/skipped'],
    width: POINTS_ACROSS,
    span: span.value,
    smoothing: view.smoothing,
  }),
  api.readCurves,
  { liveMs: run.kind === 'logs' ? undefined : 1000, restingMs: 10_000, keepPrevious: true },
)
watch(() => run.status, query.reload)

function curvesFor({ series, marksSkips }: SeriesChart): Curve[] {
  const found = new Map(Object.entries(query.value.value ?? {}))
  return [...(found.get(series) ?? []), ...((marksSkips && found.get('step/skipped')) || [])]
}

/** Where folds may end before their limit, or have, the axis follows how far they have got. A log's curves each end where they do. */
function endOf(chart: SeriesChart): number {
  if (run.kind === 'logs') return run.series.find(({ name }) => name === chart.series)?.lastStep || 1
  const { patience, minutes, batch } = run.settings.train
  const isOpenEnded = patience !== undefined || minutes !== undefined || !isActive(run.status)
  return Math.ceil(
    Math.max(
      ...run.folds.map(
        ({ steps, totalSteps, sizes }) => (isOpenEnded ? steps : totalSteps) / stepsPerEpoch(epochSize(sizes), batch),
      ),
    ),
  )
}

/** A run that has ended will get no more points, so a chart without any is left out. */
const shown = computed(() =>
  isActive(run.status) || view.zoom || query.isPending.value
    ? charts
    : charts.filter((chart) => curvesFor(chart).length > 0),
)

function whyEmpty(chart: SeriesChart): string | undefined {
  if (curvesFor(chart).length > 0) return undefined
  if (query.isPending.value) return ' '
  return view.zoom ? 'There is no point in this stretch.' : 'Waiting for the first point…'
}

function draw(chart: SeriesChart): Drawing {
  const curves = curvesFor(chart)
  const along = { title: run.kind === 'logs' ? 'Step of the log' : 'Epoch', end: endOf(chart) }
  function titleOf(lane: number): string {
    if (run.kind === 'trained') return foldTitle(lane)
    return curves.length > 1 ? `Stretch ${lane + 1}` : chart.title
  }
  return {
    lines: linesFor(curves, titleOf, run.kind === 'trained'),
    options: curveOptions(along, curves, run.kind === 'trained' && isShareSeries(chart.series), view),
  }
}
</script>

<template>
  <ChartControls :model-value="view" :end="Math.max(...charts.map(endOf))"><slot /></ChartControls>
  <QueryState :query="query">
    <section v-if="shown.length === 0" class="card stack empty">
      <h2>No curves</h2>
      <p>The run ended before the first point.</p>
    </section>
    <div v-else class="pair">
      <LineChart
        v-for="chart in shown"
        :key="chart.title"
        :title="chart.title"
        :state="[endOf(chart), curvesFor(chart), view]"
        :draw="() => draw(chart)"
        :csv="(fileName) => saveCsvOf('readCurvesCsv', { ids: [run.id], series: [chart.series], span }, fileName)"
        :empty="whyEmpty(chart)"
        :zoom-to="(zoom) => (view.zoom = zoom)"
      />
    </div>
  </QueryState>
</template>
