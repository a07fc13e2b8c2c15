<script setup lang="ts">
import { computed, ref } from 'vue'
import type { CallOptions } from '#shared/api/transport'
import { formatCount } from '#shared/format'
import { colourOf } from '#shared/palette'
import { foldTitle, type ScoredRun } from '#shared/runs/run'
import type { CodeScatter } from '#shared/tasks/autoencode/reconstructions'
import { api } from '../../api/connection'
import FoldSelect from '../../components/base/FoldSelect.vue'
import QueryState from '../../components/base/QueryState.vue'
import { lineOf, optionsFor, type Drawing } from '../../components/chart/base'
import LineChart from '../../components/chart/LineChart.vue'
import WriteDialog from '../../components/exchange/WriteDialog.vue'
import { useFold } from '../../components/run/fold'
import { useQuery } from '../../composables/useQuery'
import ReconstructionGrid from './ReconstructionGrid.vue'

const MOST_IN_LEGEND = 24

const { run } = defineProps<{ run: ScoredRun }>()
const finished = computed(() => run.folds.filter(({ metrics }) => metrics))
const fold = useFold(() => finished.value)
const isSaving = ref(false)
const isOnlyThisFold = ref(false)
// The score is here to ask again when a fold has finished.
const codes = useQuery(
  () => ({ id: run.id, fold: fold.value, score: run.summary }),
  ({ id, fold }) => api.readCodes({ id, fold }),
  { keepPrevious: true },
)
const worst = useQuery(
  () => ({ id: run.id, score: run.summary }),
  ({ id }) => api.readWorst({ id }),
  { keepPrevious: true },
)

function draw({ classes, width }: CodeScatter): Drawing {
  const [x, y] = [1, 2].map((axis) => ({ title: `${width > 2 ? 'Component' : 'Value'} ${axis}` }))
  const lines = classes.map(({ name, points }, index) =>
    lineOf(name, points, colourOf(index), { showLine: false, pointRadius: 2.5, borderWidth: 0 }),
  )
  return { lines, options: optionsFor(x, y) }
}

async function save(path: string, options: CallOptions): Promise<string> {
  const written = await api.writeCodes(
    { id: run.id, path, fold: isOnlyThisFold.value ? fold.value : undefined },
    options,
  )
  return `Saved as ${written.path}: [${written.shape.join(', ')}], with ${formatCount(written.filled)} rows filled.`
}
</script>

<template>
  <QueryState v-slot="{ value }" :query="codes">
    <LineChart title="Codes by label" :state="value" :draw="() => draw(value)" :csv="['x', 'y']" tall>
      <template #controls>
        <FoldSelect v-model="fold" :folds="finished" />
        <button type="button" @click="isSaving = true">Save as .npy…</button>
      </template>
      <p class="row hint">
        <span v-for="({ name }, index) in value.classes.slice(0, MOST_IN_LEGEND)" :key="name"
          ><span class="swatch" :style="{ background: colourOf(index) }" />{{ name }}</span
        >
      </p>
      <p class="hint">
        Up to 100 scored samples of each class, from one fold, since each fold's model has a space of its own.
        <template v-if="value.width > 2"
          >The plane shows {{ Math.round(100 * value.explained) }}% of the variance of a code's
          {{ value.width }} values.</template
        >
      </p>
    </LineChart>
  </QueryState>
  <section class="card stack">
    <h3>Reconstructed worst</h3>
    <QueryState v-slot="{ value }" :query="worst">
      <ReconstructionGrid
        v-if="value.length > 0"
        :samples="
          value.map((sample) => ({ ...sample, note: [sample.label, sample.group].filter(Boolean).join(' · ') }))
        "
      />
      <p v-else class="muted">
        This run came in a pack, which has no signals. Its predictions list every sample's error.
      </p>
      <p v-if="value.length > 0" class="hint">Save predictions, under More, lists every sample's error.</p>
    </QueryState>
  </section>
  <WriteDialog
    v-if="isSaving"
    title="Save the codes"
    :name="`${run.id}-codes.npy`"
    :write="save"
    @close="isSaving = false"
  >
    <p class="muted">
      A row for each sample, from the fold that held it out. Codes of different folds are not in one space.
    </p>
    <label v-if="finished.length > 1" class="row"
      ><input v-model="isOnlyThisFold" type="checkbox" />Only {{ foldTitle(fold).toLowerCase() }}, with NaN in the other
      rows</label
    >
  </WriteDialog>
</template>
