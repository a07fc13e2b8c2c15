<script setup lang="ts">
// The fields of the settings that, by the reader's word, apply to what is at a path.
import { computed } from 'vue'
import type { DataSource } from '#shared/experiment/schema'
import type { Draft } from '#shared/experiment/settings'
import type { ReadOption } from '#shared/samples/dataset'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import QueryState from '../base/QueryState.vue'
import { givenIn, sectionsOf } from './reading'
import ReadingGrid from './ReadingGrid.vue'

/** `source` is what the reader is asked about. Only the settings that `offers` accepts get a field. */
const { source, data, offers } = defineProps<{
  source: DataSource
  data: Draft
  usual?: Draft
  offers: (name: ReadOption) => boolean
}>()
const emit = defineEmits<{ change: [name: ReadOption, value: unknown] }>()

const facts = useQuery(() => source, api.describePath, { debounceMs: 100, keepPrevious: true })
const sections = computed(() => {
  const names = new Set([...(facts.value.value?.settings ?? []), ...givenIn(data)])
  return sectionsOf([...names].filter(offers))
})
</script>

<template>
  <QueryState :query="facts" loading="Looking at the files…">
    <section v-for="{ title, names } in sections" :key="title" class="stack">
      <h3 v-if="sections.length > 1" class="muted">{{ title }}</h3>
      <ReadingGrid :names="names" :data="data" :usual="usual" @change="(name, value) => emit('change', name, value)" />
    </section>
    <p v-if="sections.length === 0" class="muted">No further setting applies to what is at this path.</p>
  </QueryState>
</template>
