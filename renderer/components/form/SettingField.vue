<script setup lang="ts">
// A setting of the run being set up.
import { computed } from 'vue'
import type { Settings } from '#shared/experiment/schema'
import { valueAt } from '#shared/experiment/settings'
import { ownFiles } from '../../composables/code'
import { changeSetting, choicesFor, draft, task } from '../../composables/draft'
import { problemOf } from './attention'
import SettingInput from './SettingInput.vue'
import { splitColumns, splitValues } from './split-choices'

/** `settled` holds what the automatic values come to for this data. */
const { name, settled } = defineProps<{ name: string; settled?: Settings }>()

const value = computed({
  get: () => valueAt(draft.value, name),
  set: (next) => changeSetting(name, next),
})
</script>

<template>
  <SettingInput
    v-model="value"
    :name="name"
    :error="problemOf(name)"
    :automatic="name === 'task' ? task : valueAt(settled, name)"
    :choices="choicesFor(name)"
    :titles="name === 'split.column' ? splitColumns : undefined"
    :suggestions="name === 'split.holdOut' ? splitValues : undefined"
    @pick="name === 'code' && ownFiles.add($event)"
  />
</template>
