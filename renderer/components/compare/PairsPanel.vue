<script setup lang="ts">
import { computed, ref } from 'vue'
import { formatCount, formatInterval, formatMetric, formatP, formatScore, plural } from '#shared/format'
import type { Comparison, Standing } from '#shared/scores/compare/comparison'
import { describeUnpaired } from '#shared/scores/compare/verdict'
import { hasClasses } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'
import SignalPlot from '../data/SignalPlot.vue'
import PairedPlot from './PairedPlot.vue'
import RunName from './RunName.vue'
import { taskCompared } from './score-rows'

const { comparison } = defineProps<{ comparison: Comparison; colourOf: (id: string) => string }>()
const chosen = ref(0)
const pair = computed(() => comparison.pairs.at(chosen.value) ?? comparison.pairs.at(0))
const runOf = (id: string): Pick<Standing, 'id' | 'name'> =>
  comparison.runs.find((run) => run.id === id) ?? { id, name: id }
const canDisagree = computed(() => hasClasses(taskCompared(comparison)))
const disagreements = useQuery(
  // The scores are here to ask again when a fold has finished.
  () =>
    pair.value && canDisagree.value
      ? { request: { a: pair.value.a, b: pair.value.b, limit: 4 }, scores: [pair.value.count, pair.value.difference] }
      : null,
  ({ request }) => api.readDisagreements(request),
)
</script>

<template>
  <template v-if="comparison.runs.length > 2">
    <NoticeBox v-for="text in describeUnpaired(comparison)" :key="text" kind="warning">{{ text }}</NoticeBox>
  </template>
  <template v-if="pair">
    <section class="card scrolls pairs">
      <table aria-label="Pairs">
        <thead>
          <tr>
            <th>First minus second</th>
            <th
              v-for="title in ['Difference', '95% interval', 'p', 'p, Holm', 'Worse', 'Equal', 'Better']"
              :key="title"
              class="number"
            >
              {{ title }}
            </th>
          </tr>
        </thead>
        <tbody>
          <tr v-for="(each, index) in comparison.pairs" :key="each.a + each.b">
            <th scope="row">
              <button type="button" class="plain link" :aria-current="each === pair" @click="chosen = index">
                {{ runOf(each.a).name }} − {{ runOf(each.b).name }}
              </button>
            </th>
            <td class="number">{{ formatMetric(comparison.metric, each.difference) }}</td>
            <td class="number muted">{{ formatInterval(each.interval, comparison.metric) }}</td>
            <td v-for="(p, column) in [each.p, each.pHolm]" :key="column" class="number">{{ formatP(p) }}</td>
            <td v-for="(share, column) in [each.worse, each.equal, each.better]" :key="column" class="number">
              {{ formatScore(share) }}
            </td>
          </tr>
        </tbody>
      </table>
    </section>
    <div class="pair">
      <section class="card stack">
        <h3>{{ pair.verdict }}</h3>
        <PairedPlot
          v-if="pair.scores.length > 0"
          :scores="pair.scores"
          :metric="comparison.metric"
          :colours="[pair.a, pair.b].map(colourOf)"
        />
        <p v-else-if="comparison.by === 'subject'" class="muted">
          Each subject is left out in turn from both runs, to see how much the difference depends on who took part.
        </p>
        <p v-else class="muted">
          Every model is scored on the same samples, so folds are not independent evidence. The {{ pair.unit }} are
          resampled instead, and so are the trained models.
        </p>
        <p class="row hint">
          <RunName v-for="id in [pair.a, pair.b]" :key="id" :run="runOf(id)" :colour="colourOf(id)" />
          By a {{ pair.method }} on {{ formatCount(pair.count) }} {{ pair.unit
          }}{{ pair.scores.length > 0 ? ', one a column' : '' }}.
        </p>
      </section>
      <section v-if="canDisagree" class="card stack">
        <QueryState v-slot="{ value }" :query="disagreements">
          <h3>
            They disagree on {{ formatCount(value.total) }} of {{ plural(value.compared, 'sample')
            }}{{ value.total > 0 ? ', most surely on these' : '' }}
          </h3>
          <div class="plots">
            <SignalPlot
              v-for="plot in value.samples"
              :key="plot.sample"
              :plot="plot"
              :note="`${plot.a} or ${plot.b}? It is ${plot.label}`"
            />
          </div>
        </QueryState>
      </section>
    </div>
  </template>
</template>

<style scoped>
.pairs {
  max-height: 320px;
}
.plots {
  display: grid;
  grid-template-columns: 1fr 1fr;
  gap: 10px;
}
</style>
