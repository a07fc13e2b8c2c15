<script setup lang="ts">
import { reactive, shallowRef, watch } from 'vue'
import type { Parsed } from '#shared/api/contract'
import { mapValues } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import { valueFromText, valueToText } from '#shared/experiment/settings'
import { plural } from '#shared/format'
import type { Checkpoint } from '#shared/runs/checkpoints'
import { foldTitle, type Moved, type Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { messageBesideFields } from '../../composables/finding-data'
import { useAction } from '../../composables/useAction'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import DataPlaces from '../data/DataPlaces.vue'

const LIMITS = { epochs: 'Epochs in all', steps: 'Steps in all', minutes: 'Minutes per fold' }
const JOB = { partition: 'Partition', minutes: 'Minutes per job', memory: 'Memory per job, in GiB' }

const { run, from } = defineProps<{ run: Run; from?: Checkpoint }>()
const emit = defineEmits<{ close: [] }>()
const { train } = run.settings
const limits = reactive(mapValues(LIMITS, (_, name) => valueToText(train[name])))
const job = reactive(mapValues(JOB, (_, name) => valueToText(run.settings.slurm?.[name])))
const moved = shallowRef<Moved>({})
const leavesWebGpu = shallowRef(false)
const unfinished = run.folds.filter(({ status }) => status !== 'finished').length
const { isBusy, error, perform, clearError } = useAction(messageBesideFields)
watch(moved, clearError)

function resume(): Promise<void> {
  const request = {
    id: run.id,
    ...mapValues(limits, (text) => valueFromText('number', text)),
    ...moved.value,
    ...(leavesWebGpu.value && { backend: 'tensorflow' }),
    ...(run.runtime.on && {
      slurm: mapValues(job, (text, name) => valueFromText(name === 'partition' ? 'text' : 'number', text)),
    }),
    ...(from && { fold: from.fold, checkpoint: from.name }),
  }
  // The service checks it, and its messages are what the user sees.
  return perform(() => api.resumeRun(request as Parsed<'resumeRun'>).then(() => emit('close')))
}
</script>

<template>
  <ModalDialog :title="run.status === 'finished' && !from ? 'Train longer' : 'Resume'" @close="emit('close')">
    <p v-if="from">
      {{ foldTitle(from.fold) }} goes back to {{ from.name }}. Its later points and unpinned checkpoints are replaced,
      and so is its score once it has finished again.
    </p>
    <p v-else-if="!isNetwork(run.settings)">
      <template v-if="run.status === 'finished'">
        Raise the limit. The folds that it cut short are fitted again, with the members that there is then time for. The
        present score stays until all of them have finished.
      </template>
      <template v-else>{{ plural(unfinished, 'unfinished fold') }} will go on from what was saved.</template>
    </p>
    <p v-else-if="run.status === 'finished'">
      Raise a limit. Each fold goes on from its last checkpoint, which gets pinned, and is scored again. The present
      score stays until all of them have finished.
    </p>
    <p v-else>
      {{ plural(unfinished, 'unfinished fold') }} will go on from the last checkpoint. Finished folds go on only if you
      raise a limit.
    </p>
    <form id="resume" class="stack" @submit.prevent="resume">
      <template v-for="(title, name) in LIMITS" :key="name">
        <label v-if="!from && train[name] !== undefined" class="labelled"
          >{{ title }}<input v-model="limits[name]" inputmode="decimal"
        /></label>
      </template>
      <label v-if="run.runtime.backend === 'webgpu'" class="row"
        ><input v-model="leavesWebGpu" type="checkbox" />Go on with TensorFlow in place of WebGPU</label
      >
      <DataPlaces v-model="moved" :settings="run.settings" />
      <template v-if="run.runtime.on">
        <label v-for="(title, name) in JOB" :key="name" class="labelled"
          >{{ title }}<input v-model="job[name]" spellcheck="false"
        /></label>
      </template>
    </form>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template #action><button type="submit" form="resume" class="primary" :disabled="isBusy">Resume</button></template>
  </ModalDialog>
</template>
