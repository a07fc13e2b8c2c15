<script setup lang="ts">
import { computed } from 'vue'
import { formatCount, formatInterval, formatMetric, formatP, formatScore, plural } from '#shared/format'
import { shortNamesById } from '#shared/names'
import type { Comparison, Pair, Standing } from '#shared/scores/compare/comparison'
import { describeUnpaired } from '#shared/scores/compare/verdict'
import { hasClasses } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useAddressIndex, useAddressText } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import ListPager from '../base/ListPager.vue'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'
import SignalPlot from '../data/SignalPlot.vue'
import PairedPlot from './PairedPlot.vue'
import RunName from './RunName.vue'
import { taskCompared } from './score-rows'

const PAGE = 4

const { comparison } = defineProps<{ comparison: Comparison; colourOf: (id: string) => string }>()
const keyOf = ({ a, b }: Pair): string => `${a},${b}`
const chosen = useAddressText('pair')
const pair = computed(() => comparison.pairs.find((each) => keyOf(each) === chosen.value) ?? comparison.pairs.at(0))
const page = useAddressIndex('disagreements', 0)
const nameOf = computed(() => shortNamesById(comparison.runs, 32))
const runOf = (id: string): Pick<Standing, 'id' | 'name'> =>
  comparison.runs.find((run) => run.id === id) ?? { id, name: id }
const canDisagree = computed(() => hasClasses(taskCompared(comparison)))
const disagreements = useQuery(
  // The scores are here to ask again when a fold has finished.
  () =>
    pair.value && canDisagree.value
      ? {
          request: { a: pair.value.a, b: pair.value.b, offset: page.value * PAGE, limit: PAGE },
          scores: [pair.value.count, pair.value.difference],
        }
      : null,
  ({ request }) => api.readDisagreements(request),
  { keepPrevious: true },
)

function choose(other: Pair): void {
  chosen.value = keyOf(other)
  page.value = 0
}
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
          <tr v-for="each in comparison.pairs" :key="keyOf(each)">
            <th scope="row">
              <button type="button" class="plain link" :aria-current="each === pair" @click="choose(each)">
                {{ nameOf(each.a) }} − {{ nameOf(each.b) }}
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
      <p class="hint">
        Worse, Equal and Better are the probabilities that the first run is so, where equal is within
        {{ comparison.margin }}.
        <template v-if="comparison.pairs.length > 1">Holm's p allows for there being several pairs.</template>
      </p>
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
          <RunName
            v-for="id in [pair.a, pair.b]"
            :key="id"
            :run="runOf(id)"
            :short="nameOf(id)"
            :colour="colourOf(id)"
          />
          By a {{ pair.method }} on {{ formatCount(pair.count) }} {{ pair.unit
          }}{{ pair.scores.length > 0 ? ', one a column' : '' }}.
        </p>
      </section>
      <section v-if="canDisagree" class="card stack">
        <QueryState v-slot="{ value }" :query="disagreements">
          <h3>
            They disagree on {{ formatCount(value.total) }} of {{ plural(value.compared, 'sample')
            }}{{ value.total > 0 ? ', the surest first' : '' }}
          </h3>
          <div class="plots">
            <SignalPlot
              v-for="plot in value.samples"
              :key="plot.sample"
              :plot="plot"
              :note="`${plot.a} or ${plot.b}? It is ${plot.label}`"
            />
          </div>
          <ListPager v-model="page" :total="value.total" :size="PAGE" label="Pages of disagreements" />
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
