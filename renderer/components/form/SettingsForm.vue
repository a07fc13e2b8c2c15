<script setup lang="ts">
import { computed } from 'vue'
import { mapValues } from '#shared/arrays'
import { modelsOfDraft, takesImages } from '#shared/experiment/applies'
import type { Settings } from '#shared/experiment/schema'
import { SETTINGS, valueAt } from '#shared/experiment/settings'
import { usesSetting } from '#shared/tasks/index'
import { draft, draftWithTask, SPLIT_OPTION_KEYS, task } from '../../composables/draft'
import { varied } from '../../composables/sweep-draft'
import { system } from '../../composables/system'
import FoldedSection from '../base/FoldedSection.vue'
import { kindViewFor } from '../data/kinds'
import { isAnyWanted, isOfReading } from './attention'
import CardPicker from './CardPicker.vue'
import FieldGrid from './FieldGrid.vue'
import { isShown } from './shown'

const BASIC = [
  'task',
  'model.name',
  'model.learner',
  'train.epochs',
  'train.batch',
  'split.by',
  'split.folds',
  ...SPLIT_OPTION_KEYS,
  'name',
  'model.codeSize',
  'adapt.target',
  'segment.target',
  'segment.patch',
]
const ON_A_CLUSTER = ['runtime.on', ...SETTINGS.map(({ key }) => key).filter((key) => key.startsWith('slurm.'))]

const SECTIONS = {
  'Data and folds': ['data', 'split'],
  Scores: ['score'],
  Training: ['model', 'code', 'train', 'seed'],
  'Domain adaptation': ['adapt'],
  'Vocabulary and limits': ['text'],
  Segmentation: ['segment', 'preprocess', 'augment'],
  'Learning rate schedule': ['schedule'],
  'Warm start': ['warmStart'],
  'Checkpoints and diagnostics': ['checkpoints', 'diagnostics'],
  Machine: ['runtime', 'slurm'],
}

const { settled } = defineProps<{ settled?: Settings }>()

const usableCards = computed(() => (isShown('runtime.gpus') ? (system.value.value?.gpu.usable ?? []) : []))
/** Where the automatic model is the blend, a network's settings are advanced ones, since to give one asks for a network. */
const leadsToBlend = computed(
  () =>
    valueAt(draft.value, 'model.name') === undefined &&
    !varied.value.has('model.name') &&
    modelsOfDraft(draftWithTask.value).includes('auto') &&
    !takesImages(settled),
)
const hasBlend = computed(() => leadsToBlend.value || valueAt(draft.value, 'model.name') === 'auto')

function inPlaceOf(key: string): string[] {
  if (key === 'train.epochs') {
    return [hasBlend.value ? 'train.minutes' : kindViewFor({ task: task.value }).trainingLimit]
  }
  return key === 'train.batch' && hasBlend.value ? [] : [key]
}

const basic = computed(() =>
  [...BASIC, ...(system.value.value?.slurm ? ON_A_CLUSTER : [])].flatMap(inPlaceOf).filter(isShown),
)
const advanced = computed(() => {
  const offered = SETTINGS.filter(({ choices }) => !choices || Object.keys(choices).length > 1).map(({ key }) => key)
  const keys = offered.filter((key) => !basic.value.includes(key) && !isOfReading(key) && isShown(key))
  // Signals have a card of their own for preprocessing.
  const hasCard = usesSetting({ task: task.value }, 'preprocess')
  const own = keys.filter((key) => !hasCard || !/^(preprocess|augment)\./.test(key))
  return mapValues(SECTIONS, (sections) => own.filter((key) => sections.includes(key.split('.')[0])))
})
const isAdvanced = (key: string): boolean => Object.values(advanced.value).some((keys) => keys.includes(key))
</script>

<template>
  <FieldGrid :names="basic" :settled="settled" />
  <CardPicker v-if="usableCards.length > 0" :usable="usableCards" />
  <FoldedSection name="advanced" title="Advanced settings" :is-wanted="isAnyWanted(isAdvanced)">
    <p v-if="leadsToBlend" class="hint">
      If you set something that only a network has, such as epochs, a schedule or augmentation, the automatic model
      becomes a network.
    </p>
    <section v-for="(names, title) in advanced" v-show="names.length > 0" :key="title" class="stack">
      <h3 class="muted">{{ title }}</h3>
      <FieldGrid :names="names" :settled="settled" />
    </section>
  </FoldedSection>
</template>

<style scoped>
section {
  padding-top: 12px;
  border-top: 1px solid var(--line);
}
</style>
