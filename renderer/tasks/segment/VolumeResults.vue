<script setup lang="ts">
import { computed, ref } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import { formatMetric, plural } from '#shared/format'
import { shortenerFor } from '#shared/names'
import { capitalised, sampleNoun } from '#shared/report/words'
import type { ScoredRun } from '#shared/runs/run'
import { classTitle, type ScoredCase } from '#shared/samples/volumes'
import { metricsFor, shortTitle } from '#shared/scores/metrics'
import { firstScored } from '#shared/tasks/segment/spec'
import { api } from '../../api/connection'
import FoldName from '../../components/base/FoldName.vue'
import ListPager from '../../components/base/ListPager.vue'
import QueryState from '../../components/base/QueryState.vue'
import PathField from '../../components/data/PathField.vue'
import WriteDialog from '../../components/exchange/WriteDialog.vue'
import SliceViewer from '../../components/volumes/SliceViewer.vue'
import { useAddressIndex, useAddressText } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'

const PAGE = 100
const MOST_CLASS_COLUMNS = 4

const { run } = defineProps<{ run: ScoredRun }>()
// The score is here to ask again when a fold has finished.
const cases = useQuery(
  () => ({ id: run.id, score: run.summary }),
  ({ id }) => api.readCases({ id }),
  { keepPrevious: true },
)
const noun = sampleNoun(run)
const title = capitalised(noun)
const keyOf = ({ fold, sample }: ScoredCase): string => `${fold},${sample}`
const chosen = useAddressText('case')
const page = useAddressIndex('cases', 0)
const rows = computed(() => cases.value.value?.slice(page.value * PAGE, (page.value + 1) * PAGE) ?? [])
const short = computed(() =>
  shortenerFor(
    rows.value.map(({ name }) => name),
    40,
  ),
)
const isSaving = ref(false)
const shown = computed(() => cases.value.value?.find((own) => keyOf(own) === chosen.value) ?? cases.value.value?.at(0))
const names = metricsFor(run.settings).slice(0, -1)
const hasValues = run.settings.segment?.target === 'values'
const scored = [...run.classes.keys()].slice(firstScored(run.classes))
const classColumns = !hasValues && scored.length > 1 && scored.length <= MOST_CLASS_COLUMNS ? scored : []
const volumes = ref(run.settings.data.test ?? run.settings.data.path)

async function save(path: string, options: CallOptions): Promise<string> {
  const written = await api.writeMasks({ id: run.id, path, data: volumes.value.trim() || undefined }, options)
  return `Saved ${plural(written.files, 'file')} in ${written.path}.`
}
</script>

<template>
  <section v-if="shown" class="card">
    <SliceViewer
      :of="{ id: run.id, fold: shown.fold }"
      :sample="shown.sample"
      :dataset="run.test ?? run.data"
      :classes="hasValues ? undefined : run.classes"
    >
      <h3 class="clipped">{{ shown.name }}</h3>
    </SliceViewer>
  </section>
  <section class="card stack">
    <div class="row">
      <h3 class="grow">{{ title }}s, worst first</h3>
      <button type="button" @click="isSaving = true">Save the masks…</button>
    </div>
    <QueryState v-slot="{ value }" :query="cases">
      <div class="scrolls cases">
        <table :aria-label="`${title}s, worst first`">
          <thead>
            <tr>
              <th>{{ title }}</th>
              <th>Fold</th>
              <th v-for="name in names" :key="name" class="number">{{ shortTitle(name) }}</th>
              <th v-for="code in classColumns" :key="code" class="number">
                Dice of {{ classTitle(run.classes[code], run.data.volumes?.labelNames) }}
              </th>
            </tr>
          </thead>
          <tbody>
            <tr v-for="own in rows" :key="keyOf(own)">
              <th scope="row">
                <button
                  type="button"
                  class="plain link"
                  :aria-current="own === shown"
                  :title="own.name"
                  @click="chosen = keyOf(own)"
                >
                  {{ short(own.name) }}
                </button>
              </th>
              <td><FoldName :fold="run.folds[own.fold]" :index="own.fold" /></td>
              <td v-for="name in names" :key="name" class="number">{{ formatMetric(name, own.metrics[name]) }}</td>
              <td v-for="code in classColumns" :key="code" class="number muted">
                {{ formatMetric('dice', own.byClass[code].dice) }}
              </td>
            </tr>
          </tbody>
        </table>
      </div>
      <ListPager v-model="page" :total="value.length" :size="PAGE" :label="`Pages of ${noun}s`" />
    </QueryState>
  </section>
  <WriteDialog v-if="isSaving" title="Save the masks" :name="`${run.id}-masks`" :write="save" @close="isSaving = false">
    <p class="muted">A file for each scored {{ noun }}, on its own grid and in its own format, but PNG for JPEG.</p>
    <PathField v-model="volumes" :label="`${title}s, if they have moved`" :kinds="['file', 'folder']" />
  </WriteDialog>
</template>

<style scoped>
.cases {
  max-height: 320px;
}
</style>
