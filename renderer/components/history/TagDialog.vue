<script setup lang="ts">
import { computed, ref, useId } from 'vue'
import { formatCount, plural } from '#shared/format'
import { byName } from '#shared/order'
import type { TagChange } from '#shared/runs/history'
import type { RunSummary } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'

const { runs } = defineProps<{ runs: readonly RunSummary[] }>()
const emit = defineEmits<{ close: []; tagged: [changes: TagChange[]] }>()
const { isBusy, error, perform } = useAction()
const formId = useId()

const typed = ref('')
const removed = ref<string[]>([])
const add = computed(() => typed.value.split(',').flatMap((tag) => tag.trim() || []))
/** What is typed wins, so that a tag is never both added and removed. */
const remove = computed(() => removed.value.filter((tag) => !add.value.includes(tag)))
const present = computed(() => [...new Set(runs.flatMap(({ tags }) => tags))].sort(byName))
const countWith = (tag: string): number => runs.filter(({ tags }) => tags.includes(tag)).length

async function save(): Promise<void> {
  const changes = runs.map(({ id, tags }) => ({
    id,
    add: [...add.value],
    remove: tags.filter((tag) => remove.value.includes(tag)),
  }))
  emit('tagged', await api.tagRuns({ changes }))
}
</script>

<template>
  <ModalDialog :title="`Tag ${plural(runs.length, 'run')}`" @close="emit('close')">
    <form :id="formId" class="stack" @submit.prevent="perform(save)">
      <label class="labelled">Add tags<input v-model="typed" placeholder="Separated by commas" /></label>
      <fieldset v-if="present.length > 0">
        <legend>Remove tags</legend>
        <label v-for="tag in present" :key="tag" class="row">
          <input v-model="removed" type="checkbox" :value="tag" />
          <span class="grow">{{ tag }}</span>
          <span class="hint">on {{ formatCount(countWith(tag)) }} of {{ formatCount(runs.length) }}</span>
        </label>
      </fieldset>
    </form>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template #action>
      <button type="submit" class="primary" :form="formId" :disabled="isBusy || add.length + remove.length === 0">
        Apply
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
fieldset {
  min-width: 0;
  max-height: 260px;
  margin: 0;
  padding: 0;
  border: 0;
  overflow-y: auto;
}
legend {
  padding: 0;
  font-weight: 500;
}
fieldset label {
  min-height: 26px;
  overflow-wrap: anywhere;
}
</style>
