<script setup lang="ts">
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'
import DeleteRunButton from './DeleteRunButton.vue'

const { id } = defineProps<{ id: string }>()
const emit = defineEmits<{ repaired: [] }>()
const { isBusy, error, perform } = useAction()

const repair = (): Promise<void> => perform(() => api.repairRun({ id }).then(() => emit('repaired')))
</script>

<template>
  <header class="row">
    <h1 class="grow">Run {{ id }}</h1>
    <DeleteRunButton :id="id" :name="`run ${id}`" />
    <button type="button" class="primary" :disabled="isBusy" @click="repair">Repair</button>
  </header>
  <NoticeBox kind="error">{{
    error ?? "The database's entry for this run is damaged. Repair restores it from the run's folder."
  }}</NoticeBox>
</template>
