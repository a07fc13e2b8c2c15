<script setup lang="ts">
import { computed, useId } from 'vue'
import type { Choice } from '#shared/errors'
import { settingFor, valueFromText } from '#shared/experiment/settings'
import type { ReadOption } from '#shared/samples/dataset'

/** `reason` is the error's whole message, for whoever wants to know why they are asked. */
const { choice, reason } = defineProps<{ choice: Choice; reason: string }>()
const emit = defineEmits<{ pick: [name: ReadOption, value: unknown] }>()

const id = useId()
const setting = computed(() => settingFor(choice.key))
const name = computed(() => choice.key.replace('data.', '') as ReadOption)
/** A sheet named 2024 is no position. */
const valueOf = (text: string): unknown =>
  setting.value.kind === 'column' ? text : valueFromText(setting.value.kind, text)
</script>

<template>
  <section class="stack choice" :aria-labelledby="id">
    <h3 :id="id">This data can be read in several ways. Choose its {{ setting.title.toLowerCase() }}:</h3>
    <ul>
      <li v-for="{ value, detail } in choice.options" :key="value">
        <button type="button" @click="emit('pick', name, valueOf(value))">
          <b>{{ value }}</b>
          <span v-if="detail" class="muted">{{ detail }}</span>
        </button>
      </li>
    </ul>
    <details>
      <summary>Why this is asked</summary>
      <p class="muted">{{ reason }}</p>
    </details>
  </section>
</template>

<style scoped>
ul {
  display: grid;
  gap: 4px;
  max-height: 320px;
  margin: 0;
  padding: 2px;
  overflow-y: auto;
  list-style: none;
}
button {
  display: flex;
  gap: 12px;
  justify-content: space-between;
  width: 100%;
  height: auto;
  padding-block: 6px;
  text-align: left;
  white-space: normal;
}
button > *,
p {
  overflow-wrap: anywhere;
}
</style>
