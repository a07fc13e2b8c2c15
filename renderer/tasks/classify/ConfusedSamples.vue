<script setup lang="ts">
import type { Merge } from '#shared/tasks/classify/analysis'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useAddressIndex } from '../../composables/address'
import { useQuery } from '../../composables/useQuery'
import ListPager from '../../components/base/ListPager.vue'
import ModalDialog from '../../components/base/ModalDialog.vue'
import QueryState from '../../components/base/QueryState.vue'
import SignalPlot from '../../components/data/SignalPlot.vue'
import SampleGrid from '../../components/results/SampleGrid.vue'

const PAGE = 12

const { id, merge, truth, predicted } = defineProps<{
  id: string
  merge: Merge
  classes: readonly string[]
  truth: number
  predicted: number
}>()
const emit = defineEmits<{ close: [] }>()
const page = useAddressIndex('page', 0)
const found = useQuery(
  () => ({ id, merge, truth, predicted, offset: page.value * PAGE, limit: PAGE }),
  api.readConfused,
  { keepPrevious: true },
)

function close(): void {
  page.value = 0
  emit('close')
}
</script>

<template>
  <ModalDialog :title="`Class ${classes[truth]}, predicted as ${classes[predicted]}`" wide @close="close">
    <QueryState v-slot="{ value }" :query="found">
      <p class="muted">
        {{ plural(value.total, 'prediction')
        }}{{ value.samples[0]?.confidence === null ? '' : ', the most confident first' }}.
      </p>
      <ListPager v-model="page" :total="value.total" :size="PAGE" label="Pages of samples" />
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
