<script setup lang="ts">
import { computed } from 'vue'
import { listSome, plural } from '#shared/format'
import { shortNamesById } from '#shared/names'
import { isActive, type RunSummary } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'

const MOST_NAMED = 8

const { runs } = defineProps<{ runs: readonly RunSummary[] }>()
const emit = defineEmits<{ close: []; deleted: [ids: string[]] }>()
const { isBusy, error, perform } = useAction()

const active = computed(() => runs.filter(({ status }) => isActive(status)))
const ready = computed(() => runs.filter(({ status }) => !isActive(status)))
const nameOf = computed(() => shortNamesById(runs))
const named = (some: readonly RunSummary[]): string =>
  listSome(
    some.map(({ id }) => `“${nameOf.value(id)}”`),
    MOST_NAMED,
  )

async function remove(): Promise<void> {
  const ids = ready.value.map(({ id }) => id)
  await api.deleteRuns({ ids })
  emit('deleted', ids)
}
</script>

<template>
  <ModalDialog :title="`Delete ${plural(ready.length || runs.length, 'run')}?`" @close="emit('close')">
    <p v-if="ready.length > 0" class="names">
      {{ named(ready) }} will go to the trash, and can be restored until you empty it. Your data is not touched.
    </p>
    <NoticeBox v-if="active.length > 0" kind="warning">
      {{ named(active) }} {{ active.length === 1 ? 'is' : 'are' }} still training or queued, and cannot be deleted until
      stopped.
    </NoticeBox>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template v-if="ready.length > 0" #action>
      <button type="button" class="danger" :disabled="isBusy" @click="perform(remove)">
        {{ active.length > 0 ? `Delete only ${plural(ready.length, 'run')}` : 'Delete' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.names {
  overflow-wrap: anywhere;
}
</style>
