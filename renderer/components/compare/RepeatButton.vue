<script setup lang="ts">
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import type { ExperimentInput } from '#shared/experiment/schema'
import { SETTINGS, valueAt, valueToText, withValue, type Draft } from '#shared/experiment/settings'
import { shortenNames } from '#shared/names'
import { ENOUGH_MODELS, type Standing } from '#shared/scores/compare/comparison'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import NoticeBox from '../base/NoticeBox.vue'

/** The runs of `toRepeat` are replaced, among those compared, by their repeats. */
const { ids, runs, toRepeat } = defineProps<{
  ids: readonly string[]
  runs: readonly Standing[]
  toRepeat: readonly string[]
}>()
/** With room for what is added, since a name may have 200 characters. */
const names = computed(() =>
  shortenNames(
    runs.map(({ name }) => name),
    190,
    { widthOf: (text) => text.length, tags: runs.map(({ id }) => id) },
  ),
)
const router = useRouter()
const { isBusy, error, perform } = useAction()

/** A repeat that has been started before is used again, unless it failed. */
async function findRepeat(name: string, wanted: Draft): Promise<string | undefined> {
  const found = await api.listRuns({ search: name, where: ['kind=trained'] })
  for (const { id } of found.runs.filter((run) => run.name === name && run.status !== 'failed')) {
    const chosen = await api.readChoices({ id })
    if (SETTINGS.every(({ key }) => valueToText(valueAt(chosen, key)) === valueToText(valueAt(wanted, key)))) return id
  }
  return undefined
}

async function repeated(id: string): Promise<string> {
  if (!toRepeat.includes(id)) return id
  const name = `${names.value[runs.findIndex((run) => run.id === id)]} × ${ENOUGH_MODELS}`
  const wanted = withValue({ ...(await api.readChoices({ id })), name }, 'split.repeats', ENOUGH_MODELS)
  return (await findRepeat(name, wanted)) ?? (await api.startRun(wanted as ExperimentInput)).id
}

const repeat = (): Promise<void> =>
  perform(async () => {
    const compared: string[] = []
    for (const id of ids) compared.push(await repeated(id))
    const { metric, margin, by } = router.currentRoute.value.query
    await router.push({ path: '/compare', query: { ids: compared.join(), metric, margin, by } })
  })
</script>

<template>
  <div class="row">
    <button type="button" :disabled="isBusy" @click="repeat">Train each {{ ENOUGH_MODELS }} times</button>
    <span class="hint">Starts new runs, or opens those that were started before, and compares them.</span>
  </div>
  <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
</template>
