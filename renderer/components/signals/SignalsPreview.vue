<script setup lang="ts">
import { ref } from 'vue'
import type { DatasetEntry } from '#shared/samples/dataset'
import { subjectNoun } from '#shared/samples/nouns'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import { labelWordsOf } from '../data/labels'
import SignalPlot from '../data/SignalPlot.vue'

const { dataset, plots } = defineProps<{ dataset: DatasetEntry; plots: number }>()
const page = ref(0)
const samples = useQuery(() => ({ id: dataset.id, page: page.value, limit: plots }), api.readSamples, {
  keepPrevious: true,
})
</script>

<template>
  <div class="row">
    <slot />
    <button v-if="dataset.samples > plots" type="button" @click="page++">Other samples</button>
  </div>
  <QueryState v-slot="{ value }" :query="samples">
    <div class="plots">
      <SignalPlot
        v-for="plot in value"
        :key="plot.sample"
        :plot="plot"
        :group-noun="subjectNoun(dataset)"
        :note="labelWordsOf(dataset).caption?.(plot.label, dataset)"
      />
    </div>
    <p v-if="!value[0].colours && Math.max(1, value[0].channels.length) < dataset.channels" class="hint">
      The first {{ dataset.image ? 'channel is' : `${value[0].channels.length} channels are` }} drawn.
    </p>
  </QueryState>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 10px;
}
</style>
