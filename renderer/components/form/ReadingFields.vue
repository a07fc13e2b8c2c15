<script setup lang="ts">
import { computed } from 'vue'
import type { DatasetInfo } from '#shared/samples/dataset'
import { ofAnyData, ofConversations, ofMeaning, ofRecordings, ofTables, ofVolumes } from '#shared/experiment/reading'
import { valueAt } from '#shared/experiment/settings'
import { draft } from '../../composables/draft'
import FieldGrid from './FieldGrid.vue'
import { isShown } from './shown'

const keysIn = (options: object): string[] => Object.keys(options).map((name) => `data.${name}`)

/** `fault` is why the dataset cannot be read, if it cannot. */
const { path, dataset, fault } = defineProps<{ path: string; dataset?: DatasetInfo; fault: string | null }>()

const sections = computed(() => {
  const isTable = /\.(csv|tsv|txt)$/i.test(path)
  const isArrays = /\.npz$/i.test(path)
  const mayBeFiles =
    isTable || /\.[eb]df$/i.test(path) || (!/\.\w{2,4}$|^builtin:/.test(path) && dataset?.format !== '.npy folder')
  const ofThisTable = isArrays
    ? ['data.array', 'data.label', 'data.group']
    : keysIn(ofTables).filter((key) => key !== 'data.array')
  const hasVolumes = dataset ? dataset.volumes !== undefined : /\.(nii|h5|hdf5?|tiff?)\b/i.test(`${path} ${fault}`)
  const ofVolumeFiles = ['data.array', 'data.label', 'data.subject', ...keysIn(ofVolumes)]
  const ofSignals = [
    {
      title: 'Columns',
      keys:
        isTable || isArrays || /\.arff$/i.test(path)
          ? ofThisTable
          : mayBeFiles
            ? ['data.label', 'data.group', 'data.ignore']
            : [],
    },
    { title: 'Recordings and files', keys: mayBeFiles ? keysIn(ofRecordings) : [] },
    { title: 'Labels, gaps and lengths', keys: [...(mayBeFiles ? [] : ['data.rate']), ...keysIn(ofAnyData)] },
  ]
  const isAsked = (key: string): boolean => valueAt(draft.value, key) !== undefined || Boolean(fault?.includes(key))
  const hasText = dataset
    ? dataset.conversations !== undefined
    : draft.value.task === 'suggest' || /\.(ses|jsonl)$/i.test(path)
  const ofText = [{ title: 'Columns and words', keys: [...keysIn(ofConversations), 'data.group', 'data.ignore'] }]
  const ofKind = hasVolumes
    ? [{ title: 'Arrays, subjects and voxel size', keys: ofVolumeFiles }]
    : hasText
      ? ofText
      : ofSignals
  return [...ofKind, { title: 'Roles and names', keys: keysIn(ofMeaning) }]
    .filter(({ keys }) => keys.length > 0)
    .map(({ title, keys }, index) => ({
      title,
      keys: keys.filter(isShown),
      isWanted: keys.some(isAsked) || (index === 0 && fault !== null && !fault.includes('data.')),
    }))
})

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
