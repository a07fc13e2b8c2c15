<script setup lang="ts">
import { ref } from 'vue'
import type { DatasetEntry } from '#shared/samples/dataset'
import { describeShape, listSome, plural } from '#shared/format'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import ConversationsPreview from '../conversations/ConversationsPreview.vue'
import VolumesPreview from '../volumes/VolumesPreview.vue'
import SignalPlot from './SignalPlot.vue'

const { dataset, plots } = defineProps<{ dataset: DatasetEntry; plots: number }>()
const page = ref(0)
const samples = useQuery(
  () => ({ fingerprint: dataset.fingerprint, request: { id: dataset.id, page: page.value, limit: plots } }),
  ({ request }) => api.readSamples(request),
  { keepPrevious: true },
)
</script>

<template>
  <template v-if="dataset.volumes">
    <p>
      <b>{{ plural(dataset.samples, 'volume') }}</b>, each {{ describeShape(dataset) }} ·
      {{ dataset.volumes.labels === 'classes' ? `${plural(dataset.classes.length, 'label')} · ` : ''
      }}{{ plural(dataset.groups.length, 'group') }}
    </p>
    <VolumesPreview :key="dataset.fingerprint" :dataset="dataset" />
  </template>
  <ConversationsPreview v-else-if="dataset.conversations" :key="dataset.fingerprint" :dataset="dataset" />
  <div v-else class="row">
    <p class="grow">
      <b>{{ plural(dataset.samples, 'sample') }}</b>, each {{ describeShape(dataset) }} ·
      {{ plural(dataset.classes.length, 'class', 'classes') }} ·
      {{ dataset.groups.length > 0 ? plural(dataset.groups.length, 'group') : 'subjects unknown' }}
    </p>
    <button v-if="dataset.samples > plots" type="button" @click="page++">Other samples</button>
  </div>
  <QueryState v-if="!dataset.volumes && !dataset.conversations" v-slot="{ value }" :query="samples">
    <div class="plots"><SignalPlot v-for="plot in value" :key="plot.sample" :plot="plot" /></div>
    <p v-if="Math.max(1, value[0].channels.length) < dataset.channels" class="hint">
      The first {{ dataset.image ? 'channel is' : `${value[0].channels.length} channels are` }} drawn.
    </p>
  </QueryState>
  <p v-if="dataset.notes.length > 0 || dataset.channelNames" class="hint">
    {{ dataset.notes.join(' ') }}
    <template v-if="dataset.channelNames">The channels are {{ listSome(dataset.channelNames, 12) }}.</template>
  </p>
</template>

<style scoped>
.plots {
  display: grid;
  grid-template-columns: repeat(4, 1fr);
  gap: 10px;
}
b {
  font-weight: 600;
}
</style>
