<script setup lang="ts">
// All that a first run can do without.
import { computed } from 'vue'
import type { Settings } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import { usesSetting } from '#shared/tasks/index'
import { task } from '../../composables/draft'
import { isSweep, varied } from '../../composables/sweep-draft'
import FoldedSection from '../base/FoldedSection.vue'
import SweepForm from '../sweep/SweepForm.vue'
import { isAnyWanted, isOfReading } from './attention'
import PreparationCard from './PreparationCard.vue'
import { titleOfKey } from './problems'
import SettingsForm from './SettingsForm.vue'
import YamlEditor from './YamlEditor.vue'

defineProps<{ settled?: Settings }>()

const hasPreparation = computed(() => usesSetting({ task: task.value }, 'preprocess'))

function sectionOf(key: string): string | undefined {
  if (key === '' || isOfReading(key)) return undefined
  if (titleOfKey(key) === undefined) return 'yaml'
  if (key.startsWith('sweep.')) return 'sweep'
  return hasPreparation.value && /^(preprocess|augment)\./.test(key) ? 'preparation' : 'settings'
}

const isWanted = (section: string): boolean => isAnyWanted((key) => sectionOf(key) === section)
</script>

<template>
  <section class="card sections" aria-label="Settings">
    <FoldedSection
      name="settings"
      title="Settings"
      note="The model, the folds and the training"
      :is-wanted="isWanted('settings')"
    >
      <SettingsForm :settled="settled" />
    </FoldedSection>
    <FoldedSection
      v-if="hasPreparation"
      name="preparation"
      title="Preprocessing and augmentation"
      note="Filters, spectra and noise, with a preview"
      :is-wanted="isWanted('preparation')"
    >
      <PreparationCard :settled="settled" />
    </FoldedSection>
    <FoldedSection
      name="sweep"
      title="Sweep"
      :note="isSweep ? `Varies ${plural(varied.size, 'setting')}` : 'Try several models or settings on the same folds'"
      :is-wanted="isWanted('sweep')"
    >
      <SweepForm />
    </FoldedSection>
    <FoldedSection name="yaml" title="YAML" note="The same settings as text" :is-wanted="isWanted('yaml')">
      <YamlEditor />
    </FoldedSection>
    <slot />
  </section>
</template>

<style scoped>
.sections {
  padding-block: 2px;
}
.sections > :deep(details) {
  padding-block: 9px;
}
.sections > :deep(details[open]) {
  padding-bottom: 16px;
}
.sections > :deep(details + details) {
  border-top: 1px solid var(--line);
}
</style>
