<script setup lang="ts">
import { computed, onUnmounted, ref, shallowRef } from 'vue'
import { isNetwork } from '#shared/experiment/network'
import { formatBytes, formatTimeLeft } from '#shared/format'
import {
  describeCheck,
  describePreprocessing,
  EXPORT_FORMATS,
  type Exported,
  type ExportFormat,
} from '#shared/runs/export'
import { ownersOf } from '#shared/runs/own-models'
import { isActive, type AnyRun, type Moved, type Run } from '#shared/runs/run'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { messageBesideFields } from '../../composables/finding-data'
import { useAction } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import ProgressBar from '../base/ProgressBar.vue'
import DataPlaces from '../data/DataPlaces.vue'
import PathField from '../data/PathField.vue'
import { modelChoices } from './model-choice'

const REFIT = -1
const POLL_MS = 400

const { run } = defineProps<{ run: Run }>()
const emit = defineEmits<{ close: [] }>()
// Fixed while the dialog is open, so that a fold which finishes does not move the choice.
const choices = modelChoices(run)
const chosen = ref(0)
const format = ref<ExportFormat>('onnx')
const typedName = ref('')
const rate = ref<number | ''>('')
const channels = ref('')
const usualName = computed(() => `${run.id}-${format.value}`)
const { folder, writeAs } = useDestination()
const refit = shallowRef<AnyRun>()
const exported = shallowRef<Exported>()
const { isBusy, error, progress, perform } = useAction(messageBesideFields)
const moved = shallowRef<Moved>({})
let isOpen = true
onUnmounted(() => (isOpen = false))

/** The refit is a run of its own, which goes on if the dialog is closed. */
async function refitted(): Promise<string | undefined> {
  refit.value = await api.refitRun({ id: run.id, ...moved.value })
  while (isOpen && isActive(refit.value.status)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    refit.value = await api.readRun({ id: refit.value.id })
  }
  const { id, status, error: cause } = refit.value
  if (isOpen && status !== 'finished') throw new Error(`The refit is ${status}. ${cause ?? 'Export goes on with it.'}`)
  return isOpen ? id : undefined
}

const save = (): Promise<void> =>
  perform(async (following) => {
    const request = {
      ...(chosen.value !== REFIT && choices[chosen.value].member),
      format: format.value,
      samplingRate: rate.value === '' ? undefined : rate.value,
      channelNames: channels.value.trim() ? channels.value.split(',').map((name) => name.trim()) : undefined,
    }
    exported.value = await writeAs(typedName.value.trim() || usualName.value, async (path) => {
      await api.checkExport({ ...request, id: run.id, path }, following)
      const id = chosen.value === REFIT ? await refitted() : run.id
      return id === undefined ? undefined : api.exportRun({ ...request, id, path }, following)
    })
  })
</script>

<template>
  <ModalDialog title="Export" @close="emit('close')">
    <div v-if="exported" class="stack done" role="status">
      <p>
        Saved in <code>{{ exported.path }}</code> ({{ formatBytes(exported.bytes) }}).
      </p>
      <p>{{ exported.manifest.model.description }} {{ describePreprocessing(exported.manifest.preprocessing) }}</p>
      <p class="muted">
        {{ describeCheck(exported.manifest.check) }} Its README.md shows how to call it from Python and JavaScript.
      </p>
    </div>
    <fieldset v-else class="stack" :disabled="isBusy">
      <p class="muted">A model that runs without Foldwise, with a model card and example inputs.</p>
      <label class="labelled"
        >Model<select v-model="chosen">
          <option v-for="({ title }, index) in choices.slice(0, 1)" :key="index" :value="index">{{ title }}</option>
          <option v-if="run.finishedFolds === run.foldCount && !run.refit && ownersOf(run).length < 2" :value="REFIT">
            One model, refitted on all the data
          </option>
          <option v-for="({ title }, index) in choices.slice(1)" :key="index" :value="index + 1">{{ title }}</option>
        </select></label
      >
      <p v-if="chosen === REFIT" class="hint">
        It trains first{{ isNetwork(run.settings) ? ", for the folds' median best number of epochs" : '' }}, as a run of
        its own.
      </p>
      <DataPlaces v-if="chosen === REFIT" v-model="moved" :settings="run.settings" />
      <label class="labelled"
        >Format<select v-model="format">
          <option v-for="(title, name) in EXPORT_FORMATS" :key="name" :value="name">{{ title }}</option>
        </select></label
      >
      <PathField v-model="folder" label="In the folder" :kinds="['folder']" />
      <label class="labelled">Named<input v-model="typedName" :placeholder="usualName" spellcheck="false" /></label>
      <details>
        <summary>For the manifest</summary>
        <div class="stack">
          <label class="labelled"
            >Sampling rate, in Hz<input v-model.number="rate" type="number" min="0" step="any"
          /></label>
          <label class="labelled"
            >Channel names, separated by commas<input
              v-model="channels"
              :placeholder="run.data.channelNames?.join(', ')"
              spellcheck="false"
          /></label>
        </div>
      </details>
    </fieldset>
    <div v-if="isBusy && refit && isActive(refit.status)">
      <ProgressBar :share="refit.progress" label="Progress of the refit" />
      <p class="hint">
        Refitting as run {{ refit.id }}{{ refit.timeLeft ? `, ${formatTimeLeft(refit.timeLeft)} left` : '' }}. If you
        close this, it goes on, and you can export it from its own page.
      </p>
    </div>
    <CallProgress v-else-if="isBusy" :progress="progress" usual="Loading the model" />
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    <template v-if="!exported" #action>
      <button type="button" class="primary" :disabled="isBusy || folder.trim() === ''" @click="save">
        {{ isBusy ? 'Exporting…' : 'Export' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
fieldset {
  margin: 0;
  padding: 0;
  border: 0;
}
details .stack {
  margin-top: 10px;
}
.done {
  overflow-wrap: anywhere;
}
</style>
