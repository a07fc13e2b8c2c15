<script setup lang="ts">
import { reactive, watch } from 'vue'
import { mapValues } from '#shared/arrays'
import type { Settings } from '#shared/experiment/schema'
import type { Moved } from '#shared/runs/run'
import PathField from './PathField.vue'

const TITLES = { data: 'Dataset', test: 'Fixed test set', target: 'Target set' }

const { settings } = defineProps<{ settings: Settings }>()
const moved = defineModel<Moved>({ required: true })
const stored = { data: settings.data.path, test: settings.data.test, target: settings.adapt?.target }
const typed = reactive(mapValues(stored, (path, part) => moved.value[part] ?? path ?? ''))

watch(typed, () => {
  moved.value = mapValues(typed, (path, part) => (path.trim() === stored[part] ? undefined : path.trim() || undefined))
})
</script>

<template>
  <template v-for="(title, part) in TITLES" :key="part">
    <PathField
      v-if="stored[part] !== undefined"
      v-model="typed[part]"
      :label="`${title}, if it has moved`"
      :former="stored[part]"
      :kinds="['file', 'folder']"
    />
  </template>
</template>
