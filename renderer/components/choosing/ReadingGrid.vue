<script setup lang="ts">
import { computed } from 'vue'
import type { Draft } from '#shared/experiment/settings'
import type { ReadOption } from '#shared/samples/dataset'
import SettingInput from '../form/SettingInput.vue'
import { check } from './reading'

/** `usual` has what the settings come to if they are left empty. */
const { data } = defineProps<{ names: readonly ReadOption[]; data: Draft; usual?: Draft }>()
const emit = defineEmits<{ change: [name: ReadOption, value: unknown] }>()
const problems = computed(() => check(data).problems)
</script>

<template>
  <div class="fields">
    <SettingInput
      v-for="name in names"
      :key="name"
      :name="`data.${name}`"
      :model-value="data[name]"
      :automatic="usual?.[name]"
      :error="problems[name]"
      @update:model-value="emit('change', name, $event)"
    />
  </div>
</template>

<style scoped>
.fields {
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, 250px), 1fr));
  gap: 14px 16px;
}
/* A lone field has the whole line for its help. */
.fields :deep(:is(.row, select)) {
  max-width: 380px;
}
</style>
