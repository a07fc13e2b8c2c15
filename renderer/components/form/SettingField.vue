<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import { taskNamedIn } from '#shared/experiment/applies'
import type { Settings } from '#shared/experiment/schema'
import {
  describeDefault,
  PATH_KEYS,
  settingFor,
  valueAt,
  valueFromText,
  valueToText,
} from '#shared/experiment/settings'
import { ownFiles } from '../../composables/code'
import { change, changeModel, changeSplit, changeTask, choicesFor, draft, task } from '../../composables/draft'
import PickButton from '../data/PickButton.vue'
import { splitColumns, splitValues } from './split-choices'

/** `settled` holds what the automatic values come to for this data. */
const { name, settled } = defineProps<{ name: string; settled?: Settings }>()

const id = useId()
const setting = computed(() => settingFor(name))
const given = computed(() => valueAt(draft.value, name))
const automatic = computed(() => (name === 'task' ? task.value : valueAt(settled, name)))
const fallback = computed(() => setting.value.default ?? (given.value === undefined ? automatic.value : undefined))
const isPath = computed(() => PATH_KEYS.some((key) => key === name))
const hint = computed(() =>
  (setting.value.choices?.[valueToText(given.value ?? fallback.value)] ?? setting.value.description).replaceAll(
    '`',
    '',
  ),
)

// The text is kept apart from the value, so that "0.0" is not rewritten to "0" on the way to "0.01".
const text = ref('')
watch(
  given,
  (value) => {
    if (valueToText(valueFromText(setting.value.kind, text.value)) !== valueToText(value)) {
      text.value = valueToText(value)
    }
  },
  { immediate: true },
)

const ticked = computed({
  get: () => [given.value ?? fallback.value ?? []].flat(),
  set: (now) => change(name, now.length > 0 ? now : undefined),
})

function pick(path: string): void {
  if (name === 'code') ownFiles.add(path)
  change(name, path)
}

function type({ target }: Event): void {
  text.value = (target as HTMLInputElement | HTMLSelectElement).value
  const value = valueFromText(setting.value.kind, text.value)
  if (name === 'task') changeTask(taskNamedIn({ task: value }))
  else if (name === 'model.name') changeModel(value)
  else if (name === 'split.by') changeSplit(value)
  else change(name, value)
}
</script>

<template>
  <div class="field" :class="{ wide: setting.kind === 'choices' }">
    <label :id="`${id}-label`" :for="id">{{ setting.title }}</label>
    <div v-if="setting.kind === 'choices'" class="row ticks" role="group" :aria-labelledby="`${id}-label`">
      <label v-for="(about, choice) in setting.choices" :key="choice" class="row" :title="about"
        ><input v-model="ticked" type="checkbox" :value="choice" />{{ choice }}</label
      >
    </div>
    <select
      v-else-if="setting.choices"
      :id="id"
      :value="given ?? setting.default ?? ''"
      :aria-describedby="`${id}-hint`"
      @change="type"
    >
      <option v-if="setting.automatic" value="">Automatic{{ fallback ? ` (${valueToText(fallback)})` : '' }}</option>
      <option v-else-if="setting.default === undefined" value="">None</option>
      <option v-for="choice in choicesFor(name) ?? Object.keys(setting.choices)" :key="choice" :value="choice">
        {{ choice }}
      </option>
    </select>
    <select
      v-else-if="name === 'split.column'"
      :id="id"
      :value="given ?? ''"
      :aria-describedby="`${id}-hint`"
      @change="type"
    >
      <option v-for="[column, title] in splitColumns" :key="column" :value="column">{{ title }}</option>
    </select>
    <input
      v-else-if="setting.kind === 'switch'"
      :id="id"
      type="checkbox"
      :checked="given === true"
      :aria-describedby="`${id}-hint`"
      @change="change(name, given === true ? undefined : true)"
    />
    <div v-else class="row">
      <input
        :id="id"
        class="grow"
        :value="text"
        :placeholder="valueToText(fallback) || describeDefault(setting)"
        :aria-describedby="`${id}-hint`"
        :list="name === 'split.holdOut' ? `${id}-values` : undefined"
        spellcheck="false"
        autocomplete="off"
        @input="type"
      />
      <datalist v-if="name === 'split.holdOut'" :id="`${id}-values`">
        <option v-for="value in splitValues" :key="value" :value="value" />
      </datalist>
      <PickButton v-if="isPath" kind="file" label="Choose…" @pick="pick" />
    </div>
    <p :id="`${id}-hint`" class="hint">{{ hint }}</p>
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 3px;
  min-width: 0;
}
label {
  font-weight: 500;
}
.wide {
  grid-column: 1 / -1;
}
.ticks {
  gap: 2px 14px;
}
.ticks label {
  gap: 2px;
  min-height: 24px;
  font-weight: 400;
}
.field > input[type='checkbox'] {
  width: 16px;
  height: 31px;
  margin: 0;
}
</style>
