<script setup lang="ts">
// What the reader makes of one path: its questions, what it understood, and the settings that change that.
import { computed, useTemplateRef, watch } from 'vue'
import type { Draft } from '#shared/experiment/settings'
import type { DatasetEntry, ReadOption } from '#shared/samples/dataset'
import type { RoleName } from '#shared/samples/roles'
import CallProgress from '../base/CallProgress.vue'
import FoldedSection from '../base/FoldedSection.vue'
import NoticeBox from '../base/NoticeBox.vue'
import ChoiceList from '../data/ChoiceList.vue'
import DatasetPreview from '../data/DatasetPreview.vue'
import RolesTable from '../data/RolesTable.vue'
import { inFormWords } from '../form/problems'
import DatasetNotes from './DatasetNotes.vue'
import FittingFields from './FittingFields.vue'
import { useInFront } from './in-front'
import { useLook } from './looking'
import { check, givenIn, namedIn } from './reading'
import ReadingGrid from './ReadingGrid.vue'
import { describeLeftOut, settingsForRole } from './roles'

/** `name` is that of the view, under which its folds are remembered for each path. */
const { data, mayLackLabels } = defineProps<{ name: string; data: Draft; mayLackLabels: boolean }>()
/** `read` gives nothing while the data is unread, cannot be read, or is being read again. */
const emit = defineEmits<{ change: [name: string, value: unknown]; read: [dataset: DatasetEntry | undefined] }>()

const checked = computed(() => check(data))
const look = useLook(() => (checked.value.isValid ? { source: checked.value.source, mayLackLabels } : null))
const { value: dataset, error, choice, isPending, progress } = look
watch(
  () => (isPending.value ? undefined : dataset.value),
  (found) => emit('read', found),
  { immediate: true },
)

const asked = computed(() => (choice.value ? [] : namedIn(error.value ?? '')))
const isOnlyQuestion = computed(() => asked.value.length > 0 && asked.value.every((name) => data[name] === undefined))
const { names: inFront, leaveInFold } = useInFront(() => [...givenIn(data), ...asked.value])
const isInFold = (name: ReadOption): boolean => !inFront.value.includes(name)
const hasProblemInFold = computed(() => givenIn(checked.value.problems).some(isInFold))
const roles = computed(() => dataset.value?.conventions?.roles ?? [])
const leftOut = computed(() => describeLeftOut(roles.value))
const root = useTemplateRef<HTMLElement>('root')

function answer(name: ReadOption, value: unknown): void {
  emit('change', name, value)
  // The question, with the button that had the focus, is about to go.
  root.value?.focus({ preventScroll: true })
}

function changeInFold(name: ReadOption, value: unknown): void {
  leaveInFold(name)
  emit('change', name, value)
}

function setRole(column: string, role: RoleName): void {
  const changes = settingsForRole(checked.value.source, roles.value, column, role)
  for (const [name, value] of Object.entries(changes)) emit('change', name, value)
}
</script>

<template>
  <div ref="root" class="stack reading" tabindex="-1">
    <ReadingGrid
      v-if="inFront.length > 0"
      :names="inFront"
      :data="data"
      @change="(option, value) => emit('change', option, value)"
    />
    <ChoiceList v-if="choice" :choice="choice" :reason="inFormWords(error ?? '')" @pick="answer" />
    <NoticeBox v-else-if="error" :kind="isOnlyQuestion ? 'warning' : 'error'">
      <div class="row">
        <span class="grow">{{ inFormWords(error) }}</span>
        <button v-if="!isOnlyQuestion" type="button" @click="look.reload">Try again</button>
      </div>
    </NoticeBox>
    <CallProgress v-else-if="isPending && (progress || !dataset)" :progress="progress" usual="Reading the dataset" />
    <div v-if="dataset" class="stack" :class="{ stale: isPending }" :aria-busy="isPending">
      <DatasetPreview :key="dataset.id" :dataset="dataset" :plots="4" />
      <slot :dataset="dataset" />
    </div>
    <div class="stack folds">
      <FoldedSection
        v-if="dataset"
        :name="`${name}-roles:${checked.source.path}`"
        title="How it was read"
        :note="leftOut"
        :is-wanted="leftOut !== undefined"
      >
        <DatasetNotes :dataset="dataset" />
        <RolesTable v-if="roles.length > 0" :roles="roles" is-editable @change="setRole" />
      </FoldedSection>
      <FoldedSection
        :name="`${name}-reading:${checked.source.path}`"
        title="Read it differently"
        :is-wanted="hasProblemInFold"
      >
        <FittingFields :source="checked.source" :data="data" :offers="isInFold" @change="changeInFold" />
      </FoldedSection>
    </div>
  </div>
</template>

<style scoped>
.reading:focus {
  outline: none;
}
.stale :deep(svg),
.stale :deep(canvas) {
  opacity: 0.4;
}
.folds {
  gap: 8px;
}
</style>
