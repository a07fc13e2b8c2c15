<script setup lang="ts">
import { useRouter } from 'vue-router'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import ConfirmButton from '../base/ConfirmButton.vue'
import NoticeBox from '../base/NoticeBox.vue'

const { id } = defineProps<{ id: string }>()
const emit = defineEmits<{ repaired: [] }>()
const router = useRouter()
const { isBusy, error, perform } = useAction()

const repair = (): Promise<void> => perform(() => api.repairRun({ id }).then(() => emit('repaired')))
const remove = (): Promise<unknown> =>
  api.deleteRun({ id }).then(() => router.push({ path: '/runs', query: { deleted: id } }))
</script>

<template>
  <header class="row">
    <h1 class="grow">Run {{ id }}</h1>
    <ConfirmButton label="Delete" :question="`Delete run ${id}?`" :action="remove">
      It goes to the trash, from where you can restore it until you empty the trash.
    </ConfirmButton>
    <button type="button" class="primary" :disabled="isBusy" @click="repair">Repair</button>
  </header>
  <NoticeBox kind="error">{{
    error ?? "The database's entry for this run is damaged. Repair restores it from the run's folder."
  }}</NoticeBox>
</template>
