<script setup lang="ts">
import { ref } from 'vue'
import { formatCount, formatMetric, plural } from '#shared/format'
import type { ScoredRun } from '#shared/runs/run'
import type { Unit } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import ModalDialog from '../base/ModalDialog.vue'
import QueryState from '../base/QueryState.vue'
import SignalPlot from '../data/SignalPlot.vue'
import { optionsOf } from './analysis'
import SampleGrid from './SampleGrid.vue'

const PAGE = 12

const { run, unit, name } = defineProps<{ run: ScoredRun; unit: Unit; name: string }>()
const emit = defineEmits<{ close: [] }>()
const offset = ref(0)
const found = useQuery(
  () => ({ id: run.id, ...optionsOf(run.id), unit, name, offset: offset.value, limit: PAGE }),
  api.readUnitSamples,
  { keepPrevious: true },
)
</script>

<template>
  <ModalDialog :title="`The samples of ${unit} ${name}`" wide @close="emit('close')">
    <QueryState v-slot="{ value }" :query="found">
      <div class="row">
        <p class="muted grow" role="status">
          {{ formatCount(offset + 1) }} to {{ formatCount(Math.min(offset + PAGE, value.total)) }} of
          {{ plural(value.total, 'sample') }}, worst first. The number is the
          {{ specOf(run.settings).verdicts?.title.toLowerCase() }}.
        </p>
        <template v-if="value.total > PAGE">
          <button type="button" :disabled="offset === 0" @click="offset -= PAGE">Previous</button>
          <button type="button" :disabled="offset + PAGE >= value.total" @click="offset += PAGE">Next</button>
        </template>
      </div>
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
