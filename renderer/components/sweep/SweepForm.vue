<script setup lang="ts">
import { computed, useTemplateRef } from 'vue'
import { metricsOfDraft } from '#shared/experiment/applies'
import { valueAt } from '#shared/experiment/settings'
import { METRICS } from '#shared/scores/metrics'
import { VARIABLE_SETTINGS } from '#shared/sweep/design'
import { change, draft, draftWithTask } from '../../composables/draft'
import { isSweep, startVarying, stopVarying, varied } from '../../composables/sweep-draft'
import NoticeBox from '../base/NoticeBox.vue'
import { problemOf } from '../form/attention'
import SettingInput from '../form/SettingInput.vue'
import VariedField from './VariedField.vue'

const adder = useTemplateRef<HTMLElement>('adder')
const chosen = computed(() =>
  [...varied.value.keys()].flatMap((key) => VARIABLE_SETTINGS.filter((setting) => setting.key === key)),
)
const offered = computed(() => VARIABLE_SETTINGS.filter(({ key }) => !varied.value.has(key)))

const isRandom = computed(() => valueAt(draft.value, 'sweep.method') === 'random')
const options = computed(() =>
  ['sweep.method', 'sweep.trials', 'sweep.seed', 'sweep.metric', 'sweep.stopPoor'].filter(
    (key) => isRandom.value || !/trials|seed/.test(key) || valueAt(draft.value, key) !== undefined,
  ),
)
const metrics = computed(() => {
  const names = metricsOfDraft(draftWithTask.value)
  const titles = names.map((name) => [name, METRICS[name].title] as const)
  return new Map([['', `Automatic (${titles[0][1]})`], ...titles])
})

function add({ target }: Event): void {
  const select = target as HTMLSelectElement
  startVarying(select.value)
  select.value = ''
}

function remove(key: string): void {
  stopVarying(key)
  adder.value?.focus()
}

function setOption(key: string, value: unknown): void {
  change(key, value)
  if (key === 'sweep.method') change('sweep.trials', undefined)
}
</script>

<template>
  <section class="stack" aria-label="Sweep">
    <VariedField v-for="setting in chosen" :key="setting.key" :setting="setting" @remove="remove(setting.key)" />
    <div class="row" data-setting="sweep.vary">
      <select ref="adder" class="adder" aria-label="Vary a setting" aria-describedby="sweep-hint" @change="add">
        <option value="">Vary a setting…</option>
        <option v-for="{ key, title } in offered" :key="key" :value="key">{{ title }} ({{ key }})</option>
      </select>
      <p id="sweep-hint" class="hint grow">Each combination of values is trained as a whole run, on the same folds.</p>
    </div>
    <NoticeBox v-if="problemOf('sweep.vary')" kind="error">{{ problemOf('sweep.vary') }}</NoticeBox>
    <div v-if="isSweep" class="options">
      <SettingInput
        v-for="key in options"
        :key="key"
        :name="key"
        :model-value="valueAt(draft, key)"
        :error="problemOf(key)"
        :titles="key === 'sweep.metric' ? metrics : undefined"
        :automatic="key === 'sweep.metric' ? metricsOfDraft(draftWithTask)[0] : undefined"
        @update:model-value="setOption(key, $event)"
      />
    </div>
  </section>
</template>

<style scoped>
select.adder {
  width: 170px;
}
.options {
  display: grid;
  grid-template-columns: repeat(auto-fill, minmax(190px, 1fr));
  gap: 14px 16px;
}
</style>
