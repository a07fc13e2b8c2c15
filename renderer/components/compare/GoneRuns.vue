<script setup lang="ts">
import { computed } from 'vue'
import { listSome, quote } from '#shared/format'
import { namerFor } from '#shared/scores/compare/verdict'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'
import type { Found } from './request'

const { trashed } = defineProps<Pick<Found, 'trashed' | 'unknown'>>()
const emit = defineEmits<{ restored: []; forget: [] }>()
const { isBusy, error, perform } = useAction()
const ids = computed(() => trashed.map(({ id }) => id))

const restore = (): Promise<void> =>
  perform(async () => {
    await api.restoreRuns({ ids: ids.value })
    emit('restored')
  })
</script>

<template>
  <NoticeBox v-if="trashed.length + unknown.length > 0" kind="warning">
    <div class="row">
      <span class="grow">
        <template v-if="trashed.length > 0">
          {{ listSome(ids.map(namerFor(trashed)), 3) }} {{ trashed.length > 1 ? 'are' : 'is' }} in the trash, and so
          left out.
        </template>
        <template v-if="unknown.length > 0">This workspace has no run {{ listSome(unknown.map(quote), 3) }}.</template>
      </span>
      <button v-if="trashed.length > 0" type="button" :disabled="isBusy" @click="restore">Restore</button>
      <button type="button" @click="emit('forget')">Go on without</button>
    </div>
  </NoticeBox>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>
