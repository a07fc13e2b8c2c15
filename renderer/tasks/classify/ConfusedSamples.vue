<script setup lang="ts">
import type { Merge } from '#shared/tasks/classify/analysis'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import ModalDialog from '../../components/base/ModalDialog.vue'
import QueryState from '../../components/base/QueryState.vue'
import SignalPlot from '../../components/data/SignalPlot.vue'
import SampleGrid from '../../components/results/SampleGrid.vue'

const { id, merge, truth, predicted } = defineProps<{
  id: string
  merge: Merge
  classes: readonly string[]
  truth: number
  predicted: number
}>()
const emit = defineEmits<{ close: [] }>()
const found = useQuery(() => ({ id, merge, truth, predicted, limit: 12 }), api.readConfused)
</script>

<template>
  <ModalDialog :title="`Class ${classes[truth]}, predicted as ${classes[predicted]}`" wide @close="emit('close')">
    <QueryState v-slot="{ value }" :query="found">
      <p class="muted">
        {{ value.total > value.samples.length ? `${value.samples.length} of ` : ''
        }}{{ plural(value.total, 'prediction')
        }}{{ value.samples[0]?.confidence === null ? '' : ', the most confident first' }}.
      </p>
      <SampleGrid>
        <SignalPlot
          v-for="plot in value.samples"
          :key="`${plot.fold} ${plot.sample}`"
          :plot="plot"
          :note="plot.confidence === null ? undefined : `${(100 * plot.confidence).toFixed(1)}% sure`"
        />
      </SampleGrid>
    </QueryState>
  </ModalDialog>
</template>
