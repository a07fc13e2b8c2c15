<script setup lang="ts">
import { useRouter } from 'vue-router'
import { api } from '../../api/connection'
import ConfirmButton from '../base/ConfirmButton.vue'
import { afterDeleting } from '../history/deleting'

const { id } = defineProps<{ id: string; name: string }>()
const router = useRouter()

async function remove(): Promise<void> {
  await api.deleteRun({ id })
  await router.push(afterDeleting('/runs', id))
}
</script>

<template>
  <ConfirmButton label="Delete" :question="`Delete ${name}?`" :action="remove">
    It goes to the trash, from where you can restore it until you empty the trash. Your dataset is not touched.
  </ConfirmButton>
</template>
