<script setup lang="ts">
import { computed, onUnmounted, shallowRef } from 'vue'
import { z } from 'zod'
import { keysOf } from '#shared/arrays'
import { isNetwork } from '#shared/experiment/network'
import { valueFromText } from '#shared/experiment/settings'
import { formatBytes, formatTimeLeft } from '#shared/format'
import { describeCheck, describePreprocessing, EXPORT_FORMATS, type Exported } from '#shared/runs/export'
import { ownersOf } from '#shared/runs/own-models'
import { isActive, type AnyRun, type Run } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { messageBesideFields } from '../../composables/finding-data'
import { useAction } from '../../composables/useAction'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import ProgressBar from '../base/ProgressBar.vue'
import DataPlaces from '../data/DataPlaces.vue'
import { useKept } from '../../composables/kept'
import PathField from '../data/PathField.vue'
import { modelChoices, useModelChoice } from './model-choice'

const REFIT = 'refit'
const POLL_MS = 400

const place = z.string().optional()
const formSchema = z.object({
  model: z.string().default(''),
  format: z.enum(keysOf(EXPORT_FORMATS)).default('onnx'),
  name: z.string().default(''),
  rate: z.string().default(''),
  channels: z.string().default(''),
  moved: z.object({ data: place, test: place, target: place }).prefault({}),
})

const { run } = defineProps<{ run: Run }>()
const emit = defineEmits<{ close: [] }>()
// Fixed while the dialog is open, so that a fold which finishes does not move the choice.
const choices = modelChoices(run)
if (run.finishedFolds === run.foldCount && !run.refit && ownersOf(run).length < 2) {
  choices.splice(1, 0, { key: REFIT, title: 'One model, refitted on all the data', member: {} })
}
const form = useKept(`export-${run.id}`, formSchema, () => formSchema.parse({}))
const chosen = useModelChoice(form, choices)
const hadManifest = form.value.rate !== '' || form.value.channels !== ''
const rate = computed(() => valueFromText('number', form.value.rate))
const isRateWrong = computed(() => rate.value !== undefined && !(typeof rate.value === 'number' && rate.value > 0))
const usualName = computed(() => `${run.id}-${form.value.format}`)
const { folder, writeAs } = useDestination()
const refit = shallowRef<AnyRun>()
const exported = shallowRef<Exported>()
const { isBusy, error, progress, perform } = useAction(messageBesideFields)
let isOpen = true
onUnmounted(() => (isOpen = false))

/** The refit is a run of its own, which goes on if the dialog is closed. */
async function refitted(): Promise<string | undefined> {
  refit.value = await api.refitRun({ id: run.id, ...form.value.moved })
  while (isOpen && isActive(refit.value.status)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS))
    refit.value = await api.readRun({ id: refit.value.id })
  }
  const { id, status, error: cause } = refit.value
  if (isOpen && status !== 'finished') {
    throw new Error(`The refit is ${stateOf(refit.value)}. ${cause ?? 'Export goes on with it.'}`)
  }
  return isOpen ? id : undefined
}

const save = (): Promise<void> =>
  perform(async (following) => {
    const { format, channels, name } = form.value
    const request = {
      ...choices.find(({ key }) => key === chosen.value)?.member,
      format,
      samplingRate: typeof rate.value === 'number' ? rate.value : undefined,
      channelNames: channels.trim() ? channels.split(',').map((channel) => channel.trim()) : undefined,
    }
    exported.value = await writeAs(name.trim() || usualName.value, async (path) => {
      await api.checkExport({ ...request, id: run.id, path }, following)
      const id = chosen.value === REFIT ? await refitted() : run.id
      return id === undefined ? undefined : api.exportRun({ ...request, id, path }, following)
    })
    // That name is taken now.
    if (exported.value) form.value.name = ''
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
          <option v-for="{ key, title } in choices" :key="key" :value="key">{{ title }}</option>
        </select></label
      >
      <p v-if="chosen === REFIT" class="hint">
        It trains first{{ isNetwork(run.settings) ? ", for the folds' median best number of epochs" : '' }}, as a run of
        its own.
      </p>
      <DataPlaces v-if="chosen === REFIT" v-model="form.moved" :settings="run.settings" />
      <label class="labelled"
        >Format<select v-model="form.format">
          <option v-for="(title, name) in EXPORT_FORMATS" :key="name" :value="name">{{ title }}</option>
        </select></label
      >
      <PathField v-model="folder" label="In the folder" :kinds="['folder']" />
      <label class="labelled">Named<input v-model="form.name" :placeholder="usualName" spellcheck="false" /></label>
      <details :open="hadManifest">
        <summary>For the manifest</summary>
        <div class="stack">
          <label class="labelled"
            >Sampling rate, in Hz<input v-model="form.rate" inputmode="decimal" :aria-invalid="isRateWrong"
          /></label>
          <label class="labelled"
            >Channel names, separated by commas<input
              v-model="form.channels"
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
    <NoticeBox v-if="isRateWrong" kind="error">The sampling rate must be a number above 0.</NoticeBox>
    <NoticeBox v-else-if="error" kind="error">{{ error }}</NoticeBox>
    <template v-if="!exported" #action>
      <button type="button" class="primary" :disabled="isBusy || isRateWrong" @click="save">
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
