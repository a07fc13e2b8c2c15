<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import type { Result } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { WINDOWS_FILES } from '#shared/exchange/windows'
import type { Draft } from '#shared/experiment/settings'
import { plural } from '#shared/format'
import type { RunSummary } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import PathField from '../data/PathField.vue'

/** In place of a run's id. */
const AN_EXPERIMENT = 'an experiment'

/** With `like`, it opens on predictions for that run's folds. */
const props = defineProps<{ like?: Pick<RunSummary, 'id' | 'name'>; path?: string }>()
const emit = defineEmits<{ close: [] }>()
const router = useRouter()
const typedPath = ref(props.path ?? '')
const likeId = ref(props.like?.id)
const experimentPath = ref('')
const hasExperiment = computed(() => likeId.value === AN_EXPERIMENT)
const isIncomplete = computed(
  () => typedPath.value.trim() === '' || (hasExperiment.value && experimentPath.value.trim() === ''),
)
const recent = useQuery(() => (props.like ? null : { where: ['kind=trained'], limit: 100 }), api.listRuns)
const imported = shallowRef<Result<'importRuns'>>()
const { isBusy, error, progress, perform } = useAction()

/** A folder of folds and samples has the experiment that it was written from. */
async function readExperiment(typed: string): Promise<Draft> {
  const { path, file, missing } = await api.listFolder({ path: typed })
  const isFolder = !file && !missing
  const found = await api.identifyPath({ path: isFolder ? `${path}/${WINDOWS_FILES.experiment}` : typed })
  if (found.kind !== 'experiment') throw new InputError(`${typed} is not an experiment.`)
  return found.draft
}

const bringIn = (): Promise<void> =>
  perform(async (following) => {
    const folds = hasExperiment.value
      ? { likeExperiment: await readExperiment(experimentPath.value.trim()) }
      : { like: likeId.value }
    const result = await api.importRuns({ path: typedPath.value.trim(), ...folds }, following)
    if (result.runs.length > 1 || result.notes.length > 0) imported.value = result
    else await router.push(`/runs/${result.runs[0].id}`).then(() => emit('close'))
  })
</script>

<template>
  <ModalDialog title="Import" @close="emit('close')">
    <template v-if="imported">
      <p role="status">Imported {{ plural(imported.runs.length, 'run') }}.</p>
      <NoticeBox v-for="note in imported.notes.slice(0, 5)" :key="note" kind="warning">{{ note }}</NoticeBox>
    </template>
    <template v-else>
      <p class="muted">
        <template v-if="!like">TensorBoard logs, a CSV log, a packed run, or another model's predictions. </template
        >Predictions are a CSV with the columns <code>sample</code>, <code>repeat</code>, <code>fold</code>, and the
        answers, named as in that run's own saved predictions: for classes, <code>predicted</code> or a
        <code>p_CLASS</code> each.
      </p>
      <PathField v-model="typedPath" label="File or folder" :kinds="['file', 'folder']" />
      <label class="labelled"
        >For predictions: made on the folds of<select v-model="likeId">
          <option v-if="!like" :value="undefined">These are not predictions</option>
          <option v-if="!like" :value="AN_EXPERIMENT">An experiment, or a folder of folds and samples</option>
          <option v-for="{ id, name } in like ? [like] : recent.value.value?.runs" :key="id" :value="id">
            {{ name }} ({{ id }})
          </option>
        </select></label
      >
      <PathField
        v-if="hasExperiment"
        v-model="experimentPath"
        label="The experiment's file, or that folder"
        :kinds="['file', 'folder']"
      />
      <CallProgress v-if="isBusy" :progress="progress" usual="Reading" />
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </template>
    <template v-if="!imported" #action>
      <button type="button" class="primary" :disabled="isBusy || isIncomplete" @click="bringIn">
        {{ isBusy ? 'Importing…' : 'Import' }}
      </button>
    </template>
  </ModalDialog>
</template>
