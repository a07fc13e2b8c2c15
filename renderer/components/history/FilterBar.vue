<script setup lang="ts">
import { computed, nextTick, reactive, ref, useId, useTemplateRef, watch } from 'vue'
import { InputError, messageOf } from '#shared/errors'
import { plural } from '#shared/format'
import {
  fieldFor,
  FIELDS,
  LONGEST,
  MOST_FILTERS,
  OPERATORS,
  OPERATORS_FOR,
  parseFilter,
  type Operator,
} from '#shared/runs/history'
import { STATES } from '#shared/runs/state'
import NoticeBox from '../base/NoticeBox.vue'

const STARRED = 'starred=true'
const EXAMPLES = { text: '', tags: '', number: '0.5', switch: 'true or false', date: '2026-01-31' }

const search = defineModel<string>('search', { required: true })
const where = defineModel<string[]>('where', { required: true })
const only = defineModel<string[]>('only', { required: true })
const opener = useTemplateRef<HTMLElement>('opener')
const statesId = useId()

const isAdding = ref(false)
const typed = reactive<{ key: string; operator: Operator; value: string }>({
  key: 'score',
  operator: '>',
  value: '',
})
const error = ref<string>()
const type = computed(() => fieldFor(typed.key).type)
watch(type, (now) => (typed.operator = now === 'number' || now === 'date' ? '>' : '='))
watch([typed, isAdding, where], () => (error.value = undefined))

const without = (filter: string): string[] => where.value.filter((other) => other !== filter)

/** For a change that takes away the control which made it. */
async function change(work: () => void): Promise<void> {
  work()
  await nextTick()
  opener.value?.focus()
}

function add(): void {
  const filter = `${typed.key}${typed.operator}${typed.value.trim()}`
  try {
    parseFilter(filter)
    if (without(filter).length >= MOST_FILTERS) throw new InputError(`Up to ${MOST_FILTERS} filters apply together.`)
    where.value = [...without(filter), filter]
    void change(() => (isAdding.value = false))
    typed.value = ''
  } catch (fault) {
    error.value = messageOf(fault)
  }
}

function wordsFor(filter: string): string {
  const { field, operator, value } = parseFilter(filter)
  const typedValue = filter.replace(/^[^<>=!~]*(?:[<>!=]=?|~)/, '').trim()
  return `${field.title} ${OPERATORS[operator]} ${value === null ? 'unset' : typedValue}`
}
</script>

<template>
  <div v-if="only.length > 0" class="row">
    <button type="button" class="filter" aria-label="Show all runs again" @click="change(() => (only = []))">
      Only the {{ plural(only.length, 'run') }} that you ticked ✕
    </button>
    <span class="grow" />
    <slot />
  </div>
  <div v-else class="row">
    <input
      v-model="search"
      class="search"
      type="search"
      :maxlength="LONGEST.search"
      placeholder="Search names, tags, notes…"
      aria-label="Search runs"
    />
    <button
      type="button"
      :aria-pressed="where.includes(STARRED)"
      @click="where = where.includes(STARRED) ? without(STARRED) : [...where, STARRED]"
    >
      Starred
    </button>
    <button ref="opener" type="button" :aria-expanded="isAdding" @click="isAdding = !isAdding">Filter…</button>
    <button
      v-for="filter in without(STARRED)"
      :key="filter"
      type="button"
      class="filter"
      :aria-label="`Remove the filter ${wordsFor(filter)}`"
      @click="change(() => (where = without(filter)))"
    >
      {{ wordsFor(filter) }} ✕
    </button>
    <span class="grow" />
    <slot />
  </div>
  <form v-if="isAdding && only.length === 0" class="card row" aria-label="New filter" @submit.prevent="add">
    <select v-model="typed.key" class="snug" aria-label="Field">
      <optgroup v-for="section in ['Run', 'Score', 'Setting']" :key="section" :label="section">
        <option v-for="{ key, title } in FIELDS.filter((field) => field.section === section)" :key="key" :value="key">
          {{ title }}
        </option>
      </optgroup>
    </select>
    <select v-model="typed.operator" class="snug" aria-label="Comparison">
      <option v-for="operator in OPERATORS_FOR[type]" :key="operator" :value="operator">
        {{ OPERATORS[operator] }}
      </option>
    </select>
    <input
      v-model="typed.value"
      class="search"
      maxlength="300"
      aria-label="Value"
      :placeholder="EXAMPLES[type]"
      :list="typed.key === 'status' ? statesId : undefined"
    />
    <datalist :id="statesId"><option v-for="state in STATES" :key="state" :value="state" /></datalist>
    <button type="submit" class="primary">Add</button>
    <NoticeBox v-if="error" kind="error">{{ error }}</NoticeBox>
  </form>
</template>

<style scoped>
input.search {
  width: 240px;
}
.filter,
button[aria-pressed='true']:enabled {
  border-color: var(--accent);
  background: color-mix(in srgb, var(--accent) 12%, transparent);
  color: var(--accent);
}
.filter {
  max-width: 320px;
  overflow: hidden;
  text-overflow: ellipsis;
}
</style>
