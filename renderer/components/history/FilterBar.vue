<script setup lang="ts">
import { computed, reactive, ref, watch } from 'vue'
import { messageOf } from '#shared/errors'
import { fieldFor, FIELDS, OPERATORS, OPERATORS_FOR, parseFilter, type Operator } from '#shared/runs/history'
import { listing } from '../../composables/history'
import NoticeBox from '../base/NoticeBox.vue'

const STARRED = 'starred=true'
const EXAMPLES = { text: '', tags: '', number: '0.5', switch: 'true or false', date: '2026-01-31' }

const isAdding = ref(false)
const typed = reactive<{ key: string; operator: Operator; value: string }>({
  key: 'accuracy',
  operator: '>',
  value: '',
})
const error = ref<string>()
const type = computed(() => fieldFor(typed.key).type)
watch(type, (now) => (typed.operator = now === 'number' || now === 'date' ? '>' : '='))

const without = (filter: string): string[] => listing.where.filter((other) => other !== filter)

function add(): void {
  const filter = `${typed.key}${typed.operator}${typed.value.trim()}`
  try {
    parseFilter(filter)
    listing.where = [...without(filter), filter]
    isAdding.value = false
    error.value = undefined
    typed.value = ''
  } catch (fault) {
    error.value = messageOf(fault)
  }
}

function wordsFor(filter: string): string {
  const { field, operator, value } = parseFilter(filter)
  return `${field.title} ${OPERATORS[operator]} ${value === null ? 'unset' : filter.slice(field.key.length + operator.length)}`
}
</script>

<template>
  <div class="row">
    <input
      v-model="listing.search"
      class="search"
      type="search"
      maxlength="200"
      placeholder="Search names, tags, notes…"
      aria-label="Search runs"
    />
    <button
      type="button"
      :aria-pressed="listing.where.includes(STARRED)"
      @click="listing.where = listing.where.includes(STARRED) ? without(STARRED) : [...listing.where, STARRED]"
    >
      Starred
    </button>
    <button type="button" :aria-expanded="isAdding" @click="isAdding = !isAdding">Filter…</button>
    <button
      v-for="filter in without(STARRED)"
      :key="filter"
      type="button"
      class="filter"
      :aria-label="`Remove the filter ${wordsFor(filter)}`"
      @click="listing.where = without(filter)"
    >
      {{ wordsFor(filter) }} ✕
    </button>
    <span class="grow" />
    <slot />
  </div>
  <form v-if="isAdding" class="card row" aria-label="New filter" @submit.prevent="add">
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
    <input v-model="typed.value" class="search" maxlength="300" aria-label="Value" :placeholder="EXAMPLES[type]" />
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
