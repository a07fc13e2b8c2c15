<script setup lang="ts">
import { computed } from 'vue'
import { metricsOfDraft } from '#shared/experiment/applies'
import { valueAt, valueFromText } from '#shared/experiment/settings'
import { METRICS } from '#shared/scores/metrics'
import { USUAL_TRIALS, VARIABLE_SETTINGS } from '#shared/sweep/design'
import { change, draft, draftWithTask } from '../../composables/draft'
import { isSweep, startVarying, varied } from '../../composables/sweep-draft'
import VariedField from './VariedField.vue'

const option = (key: string): unknown => valueAt(draft.value, `sweep.${key}`)
const typed = ({ target }: Event): string => (target as HTMLInputElement | HTMLSelectElement).value
const chosen = computed(() =>
  [...varied.value.keys()].flatMap((key) => VARIABLE_SETTINGS.filter((setting) => setting.key === key)),
)
const offered = computed(() => VARIABLE_SETTINGS.filter(({ key }) => !varied.value.has(key)))

function add(event: Event): void {
  startVarying(typed(event))
  ;(event.target as HTMLSelectElement).value = ''
}

function setMethod(event: Event): void {
  change('sweep.method', typed(event))
  change('sweep.trials', undefined)
}
const metrics = computed(() => metricsOfDraft(draftWithTask.value))
</script>

<template>
  <section class="card stack" aria-label="Sweep">
    <div class="row">
      <div class="grow">
        <h3>Sweep</h3>
        <p class="hint">Try several models or settings, each as a whole run on the same folds.</p>
      </div>
      <select class="adder" aria-label="Vary a setting" @change="add">
        <option value="">Vary a setting…</option>
        <option v-for="{ key, title } in offered" :key="key" :value="key">{{ title }} ({{ key }})</option>
      </select>
    </div>
    <template v-if="isSweep">
      <VariedField v-for="setting in chosen" :key="setting.key" :setting="setting" />
      <div class="row options">
        <label class="row"
          >Search<select class="snug" :value="option('method') ?? 'grid'" @change="setMethod">
            <option value="grid">Every combination</option>
            <option value="random">At random</option>
          </select></label
        >
        <label v-if="option('method') === 'random'" class="row"
          >Trials<input
            class="trials"
            inputmode="numeric"
            :value="option('trials')"
            :placeholder="String(USUAL_TRIALS)"
            @input="change('sweep.trials', valueFromText('integer', typed($event)))"
        /></label>
        <label class="row"
          >Rank by<select
            class="snug"
            :value="option('metric') ?? metrics[0]"
            @change="change('sweep.metric', typed($event))"
          >
            <option v-for="name in metrics" :key="name" :value="name">{{ METRICS[name].title }}</option>
          </select></label
        >
        <label
          class="row"
          title="A fold ends if it falls behind the median of three or more earlier trials on the same fold."
        >
          <input
            type="checkbox"
            :checked="option('stopPoor') === true"
            @change="change('sweep.stopPoor', option('stopPoor') === true ? undefined : true)"
          />Stop poor trials early
        </label>
      </div>
    </template>
  </section>
</template>

<style scoped>
select.adder {
  width: 170px;
}
.options {
  gap: 8px 18px;
}
input.trials {
  width: 64px;
}
</style>
