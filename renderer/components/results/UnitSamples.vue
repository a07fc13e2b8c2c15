<script setup lang="ts">
import { formatMetric, plural } from '#shared/format'
import type { ScoredRun } from '#shared/runs/run'
import type { Unit } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useAddressIndex } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import ListPager from '../base/ListPager.vue'
import ModalDialog from '../base/ModalDialog.vue'
import QueryState from '../base/QueryState.vue'
import SignalPlot from '../data/SignalPlot.vue'
import { optionsOf } from './rescoring'
import SampleGrid from './SampleGrid.vue'

const PAGE = 12

const { run, unit, name } = defineProps<{ run: ScoredRun; unit: Unit; name: string }>()
const emit = defineEmits<{ close: [] }>()
const page = useAddressIndex('page', 0)
const found = useQuery(
  () => ({ id: run.id, ...optionsOf(run.id), unit, name, offset: page.value * PAGE, limit: PAGE }),
  api.readUnitSamples,
  { keepPrevious: true },
)

function close(): void {
  page.value = 0
  emit('close')
}
</script>

<template>
  <ModalDialog :title="`The samples of ${unit} ${name}`" wide @close="close">
    <QueryState v-slot="{ value }" :query="found">
      <p class="muted">
        {{ plural(value.total, 'sample') }}, worst first. The number is the
        {{ specOf(run.settings).verdicts?.title.toLowerCase() }}.
      </p>
      <ListPager v-model="page" :total="value.total" :size="PAGE" label="Pages of samples" />
      <SampleGrid>
        <SignalPlot
          v-for="{ truth, predicted, score, ...plot } in value.samples"
          :key="plot.sample"
          :plot="{ ...plot, group: null }"
          :note="`${formatMetric('rmse', score)} · ${truth === predicted ? truth : `${truth}, as ${predicted}`}`"
        />
      </SampleGrid>
    </QueryState>
  </ModalDialog>
</template>
