<script setup lang="ts">
import { shallowRef } from 'vue'
import type { Moved } from '#shared/runs/run'
import { api } from '../../api/connection'
import { messageBesideFields } from '../../composables/finding-data'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import DataPlaces from './DataPlaces.vue'

/** For an action on the run `id`, or its sweep, that has failed with `cause` for want of the data. */
const { id, retry } = defineProps<{
  id: string
  cause: string
  label: string
  retry: (moved: Moved) => Promise<unknown>
}>()
const emit = defineEmits<{ close: [] }>()
const { value: run } = useQuery(() => ({ id }), api.readRun)
const moved = shallowRef<Moved>({})
const { isBusy, error, perform } = useAction(messageBesideFields)

const goOn = (): Promise<void> => perform(() => retry(moved.value).then(() => emit('close')))
</script>

<template>
  <ModalDialog title="Where is the data now?" @close="emit('close')">
    <NoticeBox :kind="error ? 'error' : 'warning'">{{ error ?? cause }}</NoticeBox>
    <DataPlaces v-if="run?.kind === 'trained'" v-model="moved" :settings="run.settings" />
    <template #action>
      <button type="button" class="primary" :disabled="isBusy" @click="goOn">{{ label }}</button>
    </template>
  </ModalDialog>
</template>
