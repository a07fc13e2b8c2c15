<script setup lang="ts">
import { computed, ref, useTemplateRef, watch } from 'vue'
import { withValue } from '#shared/experiment/settings'
import { unquoted } from '#shared/paths'
import type { ReadOption } from '#shared/samples/dataset'
import CallProgress from '../base/CallProgress.vue'
import NoticeBox from '../base/NoticeBox.vue'
import FittingFields from '../choosing/FittingFields.vue'
import { useInFront } from '../choosing/in-front'
import { check, givenIn, namedIn } from '../choosing/reading'
import ReadingGrid from '../choosing/ReadingGrid.vue'
import ChoiceList from '../data/ChoiceList.vue'
import PathField from '../data/PathField.vue'
import { inFormWords } from '../form/problems'
import type { Predicting } from './prediction'

const { predicting } = defineProps<{ predicting: Predicting }>()
const { form, choices, chosen, parent, trained, kind, question, isBusy, progress, error, predict } = predicting

const isOffered = (name: ReadOption): boolean => kind.value.optionsOfNewData.includes(name)
const asked = computed(() => (question.value ? [] : namedIn(error.value ?? '').filter(isOffered)))
const { names: inFront, leaveInFold } = useInFront(() => [...givenIn(form.value.options), ...asked.value])
const isInFold = (name: ReadOption): boolean => isOffered(name) && !inFront.value.includes(name)
/** The annotations of the training data are no other recording's. */
const usual = computed(() => withValue(trained.value?.data ?? {}, 'annotations', undefined))
const isFoldOpen = ref(false)
const root = useTemplateRef<HTMLElement>('root')

/** The reader is not asked about half of a path, which may be a whole disk. */
const isTyping = ref(false)
const entered = ref('')
watch([isTyping, () => form.value.data], () => isTyping.value || (entered.value = unquoted(form.value.data)), {
  immediate: true,
})
const source = computed(
  () => check({ window: usual.value.window, ...form.value.options, path: entered.value, unlabelled: true }).source,
)

function change(name: ReadOption, value: unknown): void {
  form.value.options = withValue(form.value.options, name, value)
}

function changeInFold(name: ReadOption, value: unknown): void {
  leaveInFold(name)
  change(name, value)
}

function answer(name: ReadOption, value: unknown): void {
  change(name, value)
  // The question, with the button that had the focus, is about to go.
  root.value?.focus({ preventScroll: true })
  void predict()
}
</script>

<template>
  <div ref="root" class="stack fields" tabindex="-1">
    <div class="pair">
      <label v-if="choices.length > 0" class="labelled"
        >Model<select v-model="chosen">
          <option v-for="{ key, title } in choices" :key="key" :value="key">{{ title }}</option>
        </select></label
      >
      <PathField v-else v-model="form.exported" label="Exported folder" :kinds="['folder']" />
      <PathField
        v-model="form.data"
        label="Data"
        :kinds="['file', 'folder']"
        @input="isTyping = true"
        @change="isTyping = false"
        @focusout="isTyping = false"
      />
      <template v-if="kind.predictsFiles">
        <PathField v-model="parent" label="Save in the folder" :kinds="['folder']" />
        <label class="labelled">As a new folder named<input v-model="form.folderName" spellcheck="false" /></label>
        <label class="row"><input v-model="form.probabilities" type="checkbox" />Probabilities instead of masks</label>
      </template>
    </div>
    <ReadingGrid v-if="inFront.length > 0" :names="inFront" :data="form.options" :usual="usual" @change="change" />
    <details @toggle="isFoldOpen = ($event.target as HTMLDetailsElement).open">
      <summary>Read it differently from the training data</summary>
      <div v-if="isFoldOpen" class="stack options">
        <FittingFields
          v-if="entered"
          :source="source"
          :data="form.options"
          :usual="usual"
          :offers="isInFold"
          @change="changeInFold"
        />
        <p v-else class="muted">Choose the data first. Its format decides which settings there are.</p>
      </div>
    </details>
    <CallProgress v-if="isBusy" :progress="progress" usual="Reading the data" />
    <ChoiceList v-if="error && question" :choice="question" :reason="inFormWords(error)" @pick="answer" />
    <NoticeBox v-else-if="error" kind="error">{{ inFormWords(error) }}</NoticeBox>
  </div>
</template>

<style scoped>
.fields:focus {
  outline: none;
}
.pair {
  align-items: start;
}
.options {
  margin-top: 10px;
}
</style>
