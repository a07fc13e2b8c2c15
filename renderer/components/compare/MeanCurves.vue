<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { keysOf, mapValues } from '#shared/arrays'
import { listSome } from '#shared/format'
import { shortNamesById } from '#shared/names'
import { alongAxis, COMPARED_CURVES, type Axis, type Span } from '#shared/runs/curves'
import type { Standing } from '#shared/scores/compare/comparison'
import { api } from '../../api/connection'
import { saveCsvOf } from '../../api/download'
import { useAddressChoice } from '../../composables/address'
import { useChartView } from '../../composables/chart-view'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import type { Drawing } from '../chart/base'
import ChartControls from '../chart/ChartControls.vue'
import { curveOptions, isShareSeries, meanLines } from '../chart/curves'
import LineChart from '../chart/LineChart.vue'
import RunName from './RunName.vue'

const AXIS_TITLES: Record<Axis, string> = { epoch: 'Epoch', step: 'Step', seconds: 'Seconds' }

const { runs, colourOf } = defineProps<{ runs: readonly Standing[]; colourOf: (id: string) => string }>()
const view = useChartView()
const chosen = useAddressChoice('along', () => keysOf(AXIS_TITLES))
const axis = computed({
  get: () => chosen.value ?? keysOf(AXIS_TITLES).find((own) => runs.every(({ axes }) => axes.includes(own))) ?? 'epoch',
  set(name) {
    chosen.value = name
    view.zoom = undefined
  },
})
const nameOf = computed(() => shortNamesById(runs, 60))

const drawn = computed(() => runs.filter(({ axes }) => axes.includes(axis.value)))
const span = computed((): Span | undefined => view.zoom && { axis: axis.value, ...view.zoom })
const query = useQuery(
  () => ({ ids: runs.map(({ id }) => id).sort(), span: span.value, smoothing: view.smoothing }),
  async ({ ids, ...how }) => {
    const read = ids.map(
      async (id) => [id, await api.readCurves({ id, series: keysOf(COMPARED_CURVES), width: 120, ...how })] as const,
    )
    return { byRun: new Map(await Promise.all(read)), isWhole: !how.span }
  },
  { liveMs: 5000, keepPrevious: true },
)

const curves = computed(() =>
  mapValues(COMPARED_CURVES, (_, series) =>
    drawn.value.map(({ id }) =>
      (query.value.value?.byRun.get(id)?.[series] ?? []).map((curve) => alongAxis(curve, axis.value)),
    ),
  ),
)

/** These two are kept from the last time that the curves were whole. */
const end = ref(1)
const shown = ref<string[]>([])
watch(curves, (all) => {
  const ends = Object.values(all)
    .flat(2)
    .map(({ steps, stepsPerEpoch }) => (steps.at(-1) ?? 0) / stepsPerEpoch)
  // An address may come with a zoom, and then the curves have never been whole.
  if (!query.value.value?.isWhole && shown.value.length > 0) return
  end.value = Math.max(0, ...ends) || 1
  shown.value = keysOf(all).filter((series) => series === 'train/loss' || all[series].flat().length > 0)
})

function draw(series: string): Drawing {
  const lines = drawn.value.flatMap(({ id }, index) =>
    meanLines(curves.value[series][index], 1, nameOf.value(id), colourOf(id)),
  )
  const along = { title: AXIS_TITLES[axis.value], end: end.value }
  return { lines, options: curveOptions(along, curves.value[series].flat(), isShareSeries(series), view) }
}
</script>

<template>
  <ChartControls :model-value="view" :end="end">
    <label class="row"
      >Along<select v-model="axis" class="snug">
        <option v-for="(title, name) in AXIS_TITLES" :key="name" :value="name">{{ title }}</option>
      </select></label
    >
  </ChartControls>
  <QueryState :query="query">
    <div class="pair">
      <LineChart
        v-for="series in shown"
        :key="series"
        :title="COMPARED_CURVES[series]"
        :state="[axis, end, view, curves[series]]"
        :draw="() => draw(series)"
        :csv="
          (fileName) => saveCsvOf('readCurvesCsv', { ids: drawn.map(({ id }) => id), series: [series], span }, fileName)
        "
        :empty="
          curves[series].flat().length === 0
            ? `None of these runs has this curve${view.zoom ? ' here' : ''}.`
            : undefined
        "
        :zoom-to="(zoom) => (view.zoom = zoom)"
      />
    </div>
  </QueryState>
  <p class="row hint">
    <RunName v-for="run in drawn" :key="run.id" :run="run" :short="nameOf(run.id)" :colour="colourOf(run.id)" />
    Each run's mean over its folds, with a band of ± one sd.
    <template v-if="drawn.length < runs.length">
      Not logged along this axis:
      {{ listSome(runs.filter((run) => !drawn.includes(run)).map(({ id }) => nameOf(id))) }}.
    </template>
  </p>
</template>

<style scoped>
label {
  gap: 4px;
}
</style>
