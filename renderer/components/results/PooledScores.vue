<script setup lang="ts">
import { computed } from 'vue'
import type { ScoredRun } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import { positiveClassOf } from '#shared/scores/scoring'
import { leadOf } from '#shared/scores/unit-scores'
import { hasClasses } from '#shared/tasks/index'
import LeakMark from '../base/LeakMark.vue'
import { useAnalysis } from './analysis'
import LevelScores from './LevelScores.vue'
import UnitList from './UnitList.vue'

const { run, analysis } = defineProps<{ run: ScoredRun; analysis: Analysis }>()
const { options } = useAnalysis()
const listed = computed(() => leadOf(analysis) ?? analysis.bySubject ?? analysis.byRecording)
/** To choose the class that would be positive anyway is to choose nothing. */
function isUsual(name: string): boolean {
  const usual = positiveClassOf(run.settings, run.classes)
  return Object.keys(options.value.merge ?? {}).length === 0 && usual !== undefined && run.classes[usual] === name
}

const positive = computed({
  get: () => options.value.positive ?? analysis.positive ?? '',
  set: (name) => (options.value = { ...options.value, positive: name && !isUsual(name) ? name : undefined }),
})
</script>

<template>
  <div :class="listed ? 'pair' : 'stack'">
    <section class="card scrolls" tabindex="0">
      <div class="row">
        <h3 class="grow">Pooled scores<LeakMark :leaks="run.leaks" /></h3>
        <label v-if="hasClasses(run.settings)" class="row hint"
          >Positive class
          <select v-model="positive" class="snug">
            <option v-if="analysis.classes.length > 2 && !run.settings.score?.positive" value="">Each in turn</option>
            <option v-for="name in analysis.classes" :key="name">{{ name }}</option>
          </select>
        </label>
      </div>
      <LevelScores :settings="run.settings" :analysis="analysis" />
    </section>
    <UnitList v-if="listed" :run="run" :scores="listed" />
  </div>
</template>

<style scoped>
select {
  max-width: 180px;
}
</style>
