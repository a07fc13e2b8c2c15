<script setup lang="ts">
import { computed } from 'vue'
import { valueAt } from '#shared/experiment/settings'
import type { DatasetInfo } from '#shared/samples/dataset'
import { draft, task } from '../../composables/draft'
import FieldGrid from './FieldGrid.vue'
import { readingSectionsFor } from './reading'
import { isShown } from './shown'

/** `fault` is why the dataset cannot be read, if it cannot. */
const { path, dataset, fault } = defineProps<{ path: string; dataset?: DatasetInfo; fault: string | null }>()

const isAsked = (key: string): boolean => valueAt(draft.value, key) !== undefined || Boolean(fault?.includes(key))
const sections = computed(() =>
  readingSectionsFor({ path, task: task.value, dataset, fault, isAsked }).map(({ title, keys }, index) => ({
    title,
    keys: keys.filter(isShown),
    isWanted: keys.some(isAsked) || (index === 0 && fault !== null && !fault.includes('data.')),
  })),
)

/** A section opens by itself when it is wanted, and only the user closes it. */
const vOpenWhen = (
  details: HTMLDetailsElement,
  { value, oldValue }: { value: boolean; oldValue: boolean | null },
): void => {
  if (value && !oldValue) details.open = true
}
</script>

<template>
  <details v-for="{ title, keys, isWanted } in sections" :key="title" v-open-when="isWanted">
    <summary>{{ title }}</summary>
    <FieldGrid :names="keys" />
  </details>
</template>
