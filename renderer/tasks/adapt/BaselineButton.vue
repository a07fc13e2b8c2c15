<script setup lang="ts">
import { useRouter } from 'vue-router'
import type { Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import type { Action } from '../../composables/useAction'

const { run, action } = defineProps<{ run: Run; action: Action }>()
const router = useRouter()

const addBaseline = (): Promise<void> =>
  action.perform(async () => {
    const { id } = await api.startBaseline({ id: run.id })
    await router.push({ path: '/compare', query: { ids: `${run.id},${id}` } })
  })
</script>

<template>
  <button v-if="!run.refit" type="button" :disabled="action.isBusy.value" @click="addBaseline">
    Compare with source only
  </button>
</template>
