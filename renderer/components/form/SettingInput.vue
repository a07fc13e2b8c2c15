<script setup lang="ts">
// The field of one setting, wherever its value is kept.
import { computed, ref, useId, watch } from 'vue'
import { describeDefault, PATH_KEYS, settingFor, valueFromText, valueToText } from '#shared/experiment/settings'
import { SWEEP_SETTINGS } from '#shared/sweep/options'
import PickButton from '../data/PickButton.vue'

const { name, error, automatic, choices, titles } = defineProps<{
  name: string
  /** What is wrong with the value, in a sentence. */
  error?: string | null
  /** What the setting comes to if it is left out. */
  automatic?: unknown
  /** Where only some of the setting's choices can be used. */
  choices?: readonly string[]
  /** Titles by value, for a setting whose choices come from the data. */
  titles?: ReadonlyMap<string, string>
  suggestions?: readonly string[]
}>()
const given = defineModel<unknown>()
const emit = defineEmits<{ pick: [path: string] }>()

const id = useId()
const setting = computed(() => SWEEP_SETTINGS.find(({ key }) => key === name) ?? settingFor(name))
const fallback = computed(() => (given.value === undefined ? automatic : undefined) ?? setting.value.default)
const isPath = computed(() => PATH_KEYS.some((key) => key === name))
const plain = (words: string): string => words.replaceAll('`', '')
const current = computed(() => valueToText(given.value ?? fallback.value))
const meaning = computed(() => setting.value.kind === 'choice' && setting.value.choices?.[current.value])
const control = computed(() => ({
  id,
  'aria-invalid': error ? true : undefined,
  'aria-describedby': `${error ? `${id}-error ` : ''}${id}-hint`,
}))

/** A value that is none of them is offered too, so that it can be seen and taken back. */
const offered = computed(() => {
  const own = [given.value ?? []].flat().map(valueToText)
  return [...new Set([...(choices ?? Object.keys(setting.value.choices ?? {})), ...own])]
})

const options = computed(() => {
  if (titles || !setting.value.choices) return titles
  const named = offered.value.map((choice) => [choice, choice] as const)
  const usual = valueToText(fallback.value)
  if (setting.value.automatic) return new Map([['', usual ? `Automatic (${usual})` : 'Automatic'], ...named])
  return new Map([['', setting.value.default === undefined ? 'None' : `Default (${usual})`], ...named])
})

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
  set: (now) => (given.value = now.length > 0 ? now : undefined),
})

function pick(path: string): void {
  emit('pick', path)
  given.value = path
}

function type({ target }: Event): void {
  text.value = (target as HTMLInputElement | HTMLSelectElement).value
  given.value = valueFromText(setting.value.kind, text.value)
}
</script>

<template>
  <div class="field" :class="{ wide: setting.kind === 'choices' }" :data-setting="name">
    <label :id="`${id}-label`" :for="id">{{ setting.title }}</label>
    <div
      v-if="setting.kind === 'choices'"
      class="row ticks"
      role="group"
      :aria-labelledby="`${id}-label`"
      :aria-describedby="control['aria-describedby']"
    >
      <label v-for="choice in offered" :key="choice" class="row" :title="setting.choices?.[choice]">
        <input v-model="ticked" type="checkbox" :value="choice" :aria-invalid="control['aria-invalid']" />{{ choice }}
      </label>
    </div>
    <select v-else-if="options" v-bind="control" :value="valueToText(given)" @change="type">
      <option v-for="[value, title] in options" :key="value" :value="value">{{ title }}</option>
    </select>
    <input
      v-else-if="setting.kind === 'switch'"
      v-bind="control"
      type="checkbox"
      :checked="given === true"
      @change="given = given === true ? undefined : true"
    />
    <div v-else class="row">
      <input
        v-bind="control"
        class="grow"
        :value="text"
        :placeholder="valueToText(fallback) || describeDefault(setting)"
        :list="suggestions && `${id}-values`"
        spellcheck="false"
        autocomplete="off"
        @input="type"
      />
      <datalist v-if="suggestions" :id="`${id}-values`">
        <option v-for="value in suggestions" :key="value" :value="value" />
      </datalist>
      <PickButton v-if="isPath" kind="file" label="Choose…" :from="text" @pick="pick" />
    </div>
    <p v-if="error" :id="`${id}-error`" class="error" role="alert">{{ error }}</p>
    <div :id="`${id}-hint`" class="hint">
      <p>{{ plain(setting.description) }}</p>
      <p v-if="meaning" class="meaning">
        <b>{{ current }}:</b> {{ plain(meaning) }}
      </p>
    </div>
  </div>
</template>

<style scoped>
.field {
  display: flex;
  flex-direction: column;
  gap: 3px;
  min-width: 0;
}
label,
b {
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
.field [aria-invalid] {
  border-color: var(--bad);
}
.error {
  color: var(--bad);
  font-size: var(--small);
  overflow-wrap: anywhere;
}
.meaning {
  margin-top: 3px;
}
/* A help text is easier to read, and to skip, beside its field than under it. */
@container settings (width > 500px) {
  .field:not(.wide) {
    display: grid;
    grid-template: auto auto 1fr / 230px minmax(0, 1fr);
    gap: 3px 20px;
  }
  .field:not(.wide) > .hint {
    grid-area: 1 / 2 / -1;
    padding-top: 2px;
  }
}
</style>
