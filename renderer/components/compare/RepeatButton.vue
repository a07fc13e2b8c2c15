<script setup lang="ts">
import { useRouter } from 'vue-router'
import { ENOUGH_MODELS } from '#shared/scores/compare/comparison'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'

/** The runs of `toRepeat` are replaced, among those compared, by their repeats. */
const { ids, toRepeat } = defineProps<{ ids: readonly string[]; toRepeat: readonly string[] }>()
const router = useRouter()
const { isBusy, error, perform } = useAction()

async function repeated(id: string): Promise<string> {
  const run = toRepeat.includes(id) ? await api.readRun({ id }) : undefined
  if (run?.kind !== 'trained') return id
  const { settings } = run
  const name = `${run.name.slice(0, 190)} × ${ENOUGH_MODELS}`
  return (await api.startRun({ ...settings, name, split: { ...settings.split, repeats: ENOUGH_MODELS } })).id
}

const repeat = (): Promise<void> =>
  perform(async () => {
    const compared: string[] = []
    for (const id of ids) compared.push(await repeated(id))
    await router.push({ path: '/compare', query: { ids: compared.join() } })
  })
</script>

<template>
  <div class="row">
    <button type="button" :disabled="isBusy" @click="repeat">Train each {{ ENOUGH_MODELS }} times</button>
    <span class="hint">Starts new runs, and compares those.</span>
  </div>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>
