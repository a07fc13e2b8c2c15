<script setup lang="ts">
import { computed, reactive, ref, shallowRef } from 'vue'
import { parseExperiment } from '#shared/experiment/parse'
import { settingFor, valueFromText } from '#shared/experiment/settings'
import type { Prediction } from '#shared/runs/export'
import type { Run } from '#shared/runs/run'
import { summarisePrediction } from '#shared/tasks/reports'
import { api } from '../../api/connection'
import { useDestination } from '../../composables/destination'
import { saveAs } from '../../composables/display'
import { droppedPath } from '../../composables/opening'
import { useAction } from '../../composables/useAction'
import { useQuery } from '../../composables/useQuery'
import { viewOf } from '../../tasks'
import CallProgress from '../base/CallProgress.vue'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import WarningList from '../base/WarningList.vue'
import BalanceBars from '../data/BalanceBars.vue'
import { kindViewFor, kindViews } from '../data/kinds'
import PathField from '../data/PathField.vue'
import { modelChoices } from './model-choice'

/** With a run's models or, without one, with an exported folder. */
const { run, folder } = defineProps<{ run?: Run; folder?: string }>()
const emit = defineEmits<{ close: [] }>()
const choices = run ? modelChoices(run) : []
const chosen = ref(0)
const typedFolder = ref(folder ?? '')
const data = ref('')
const typed = reactive<Partial<Record<string, string>>>({})
const model = computed(() => run?.id ?? typedFolder.value.trim())
const prediction = shallowRef<Prediction>()
const { isBusy, error, progress, perform } = useAction()
const taskOfFolder = useQuery(() => (run || !model.value ? null : { model: model.value }), api.readModelTask, {
  debounceMs: 200,
})
const task = computed(() => run?.settings.task ?? taskOfFolder.value.value)
const kind = computed(() => (task.value ? kindViewFor({ task: task.value }) : kindViews.signals))
const options = computed(() => kind.value.optionsOfNewData)
const destination = useDestination()
const folderName = ref(`${run?.id ?? 'model'}-predictions`)
const probabilities = ref(false)
const { folder: parent } = destination

const predict = (): Promise<void> =>
  perform(async (following) => {
    const given = options.value.map(
      (name) => [name, valueFromText(settingFor(`data.${name}`).kind, typed[name] ?? '')] as const,
    )
    const request = {
      model: model.value,
      ...choices.at(chosen.value)?.member,
      data: parseExperiment({ data: { path: data.value.trim(), ...Object.fromEntries(given) } }).data,
    }
    prediction.value = await (kind.value.predictsFiles
      ? destination.writeAs(folderName.value.trim(), (path) =>
          api.predict({ ...request, path, probabilities: probabilities.value }, following),
        )
      : api.predict(request, following))
  })
</script>

<template>
  <ModalDialog
    title="Predict"
    :is-done="prediction !== undefined"
    @close="emit('close')"
    @drop="data = droppedPath($event) ?? data"
  >
    <template v-if="prediction">
      <p role="status">{{ summarisePrediction(prediction) }}</p>
      <WarningList :warnings="prediction.warnings" />
      <template v-if="prediction.counts.length > 0"
        ><h3>How often each is predicted</h3>
        <BalanceBars :tallies="prediction.counts"
      /></template>
      <p v-for="note in prediction.notes" :key="note" class="hint">{{ note }}</p>
    </template>
    <template v-else>
      <p class="muted">
        Applies a trained model to new data, with or without labels{{
          task ? `, and gives ${viewOf({ task }).prediction}` : ''
        }}.
      </p>
      <label v-if="run" class="labelled"
        >Model<select v-model="chosen">
          <option v-for="({ title }, index) in choices" :key="index" :value="index">{{ title }}</option>
        </select></label
      >
      <PathField v-else v-model="typedFolder" label="Exported folder" :kinds="['folder']" />
      <PathField v-model="data" label="Data" :kinds="['file', 'folder']" />
      <template v-if="kind.predictsFiles">
        <PathField v-model="parent" label="Save in the folder" :kinds="['folder']" />
        <label class="labelled">As a new folder named<input v-model="folderName" spellcheck="false" /></label>
        <label class="row"><input v-model="probabilities" type="checkbox" />Probabilities instead of masks</label>
      </template>
      <details>
        <summary>Read it differently from the training data</summary>
        <div class="pair options">
          <label v-for="name in options" :key="name" class="labelled" :title="settingFor(`data.${name}`).description"
            >{{ settingFor(`data.${name}`).title }}<input v-model="typed[name]" spellcheck="false"
          /></label>
        </div>
      </details>
      <CallProgress v-if="isBusy" :progress="progress" usual="Reading the data" />
      <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
    </template>
    <template #action>
      <button v-if="prediction" type="button" class="primary" @click="saveAs('predictions.csv', prediction.csv)">
        Save as CSV
      </button>
      <button v-else type="button" class="primary" :disabled="isBusy || !model || !data.trim()" @click="predict">
        {{ isBusy ? 'Predicting…' : 'Predict' }}
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.options {
  grid-template-columns: 1fr 1fr;
  gap: 8px;
  margin-top: 10px;
}
</style>
