<script setup lang="ts">
import { reactive } from 'vue'
import type { Parsed } from '#shared/api'
import { mapValues } from '#shared/arrays'
import type { Checkpoint } from '#shared/checkpoints'
import { valueFromText, valueToText } from '#shared/experiment/settings'
import { plural } from '#shared/format'
import { foldTitle, type Run } from '#shared/run'
import { api } from '../../api/connection'
import { useAction } from '../../composables/useAction'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import PickButton from '../data/PickButton.vue'

const LIMITS = { epochs: 'Epochs in all', steps: 'Steps in all', minutes: 'Minutes a fold' }
const JOB = { partition: 'Partition', minutes: 'Minutes a job', memory: 'Memory a job, in GiB' }
const PLACES = { data: 'Dataset', test: 'Fixed test set', target: 'Target set' }

const { run, from } = defineProps<{ run: Run; from?: Checkpoint }>()
const emit = defineEmits<{ close: [] }>()
const { train, data, split } = run.settings
const stored = { data: data.path, test: data.test, target: run.settings.adapt?.target }
const limits = reactive(mapValues(LIMITS, (_, name) => valueToText(train[name])))
const job = reactive(mapValues(JOB, (_, name) => valueToText(run.settings.slurm?.[name])))
const places = reactive({ ...stored })
const { isBusy, error, perform } = useAction()

function resume(): Promise<void> {
  const request = {
    id: run.id,
    ...mapValues(limits, (text) => valueFromText('number', text)),
    ...mapValues(places, (path, name) => (path === stored[name] ? undefined : path)),
    ...(run.runtime.on && {
      slurm: mapValues(job, (text, name) => valueFromText(name === 'partition' ? 'text' : 'number', text)),
    }),
    ...(from && { fold: from.fold, checkpoint: from.name }),
  }
  // The lab checks it, and its messages are what the user sees.
  return perform(() => api.resumeRun(request as Parsed<'resumeRun'>).then(() => emit('close')))
}
</script>

<template>
  <ModalDialog :title="run.status === 'finished' && !from ? 'Train for longer' : 'Resume'" @close="emit('close')">
    <p v-if="from">
      {{ foldTitle(run.folds[from.fold], split.repeats) }} goes back to {{ from.name }}. Its score, and its later points
      and unpinned checkpoints, are replaced.
    </p>
    <p v-else-if="run.status === 'finished'">
      Raise a limit. Each fold goes on from its last checkpoint, which gets pinned, and is scored again.
    </p>
    <p v-else>
      {{ plural(run.foldCount - run.finishedFolds, 'unfinished fold') }} will go on from the last checkpoint. Finished
      folds go on only if you raise a limit.
    </p>
    <form id="resume" class="stack" @submit.prevent="resume">
      <template v-for="(title, name) in LIMITS" :key="name">
        <label v-if="!from && train[name] !== undefined" class="labelled"
          >{{ title }}<input v-model="limits[name]" inputmode="decimal"
        /></label>
      </template>
      <template v-for="(title, name) in PLACES" :key="name">
        <div v-if="stored[name] !== undefined" class="row place">
          <label class="labelled grow"
            >{{ title }}, if it has moved<input v-model="places[name]" spellcheck="false"
          /></label>
          <PickButton kind="file" label="Choose…" @pick="places[name] = $event" />
        </div>
      </template>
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

<style scoped>
.place {
  align-items: end;
}
</style>
