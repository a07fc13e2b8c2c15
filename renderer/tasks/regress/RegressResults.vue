<script setup lang="ts">
import { formatCount, formatMetric } from '#shared/format'
import { colourOf } from '#shared/palette'
import type { ScoredRun } from '#shared/runs/run'
import { plotsOf, type AgreementPlot } from '#shared/tasks/regress/agreement'
import { api } from '../../api/connection'
import QueryState from '../../components/base/QueryState.vue'
import { lineOf, optionsFor, themed, type Drawing } from '../../components/chart/base'
import LineChart from '../../components/chart/LineChart.vue'
import { useAddress } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'

const { run } = defineProps<{ run: ScoredRun }>()
const target = useAddress(
  'target',
  ([name]) => Math.max(0, run.classes.indexOf(name)),
  (index) => [run.classes[index]],
)
// The score is here to ask again when a fold has finished.
const agreement = useQuery(
  () => ({ request: { id: run.id, target: target.value }, score: run.summary }),
  ({ request }, options) => api.readAgreement(request, options),
  { keepPrevious: true },
)

function draw({ across, up, points, guides }: AgreementPlot): Drawing {
  const placed = (all: AgreementPlot['points']): { x: number; y: number }[] => all.map(([x, y]) => ({ x, y }))
  const dots = lineOf(up, placed(points), `${colourOf(0)}99`, {
    showLine: false,
    pointRadius: 2.5,
    borderWidth: 0,
    clip: 4,
  })
  const dashed = { borderDash: [4, 4], borderWidth: 1, pointHoverRadius: 0 }
  return {
    lines: [dots, ...guides.map((guide) => lineOf(undefined, placed(guide), themed('--muted'), dashed))],
    options: optionsFor({ title: across }, { title: up }),
  }
}

const inUnits = (value: number): string => formatMetric('rmse', value)
</script>

<template>
  <QueryState v-slot="{ value }" :query="agreement" loading="Reading the predictions…">
    <div class="row">
      <label v-if="run.classes.length > 1" class="row"
        >Target<select v-model="target" class="snug">
          <option v-for="(name, index) in run.classes" :key="name" :value="index">{{ name }}</option>
        </select></label
      >
      <p class="grow" role="status">
        The bias, as predicted minus true, is <b>{{ inUnits(value.bias) }}</b><template v-if="value.limits"
          >, and the 95% limits of agreement are <b>{{ inUnits(value.limits[0]) }}</b> to
          <b>{{ inUnits(value.limits[1]) }}</b></template
        >.
        <span v-if="value.points.length < value.count" class="muted"
          >{{ formatCount(value.points.length) }} of the {{ formatCount(value.count) }} predictions are drawn.</span
        >
      </p>
    </div>
    <div class="plots">
      <LineChart
        v-for="plot in plotsOf(value)"
        :key="plot.title"
        :title="plot.title"
        :state="value"
        :draw="() => draw(plot)"
        :csv="[plot.across, plot.up]"
        tall
      />
    </div>
  </QueryState>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(300px, 1fr));
  gap: 12px;
}
</style>
