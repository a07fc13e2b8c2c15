<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import type { Setting } from '#shared/experiment/settings'
import { holdsList, RANGE_HINT, valuesFromText, valuesToText } from '#shared/sweep/text'
import { choicesFor } from '../../composables/draft'
import { varied, vary } from '../../composables/sweep-draft'
import { problemOf } from '../form/attention'

const { setting } = defineProps<{ setting: Setting }>()
defineEmits<{ remove: [] }>()

const errorId = useId()
const error = computed(() => problemOf(`sweep.vary.${setting.key}`))
const fault = computed(() => (error.value ? { 'aria-invalid': true, 'aria-describedby': errorId } : {}))
const values = computed(() => varied.value.get(setting.key))
const ticked = computed({
  get: () => (Array.isArray(values.value) ? (values.value as unknown[]) : []),
  set: (now) => vary(setting.key, now),
})
// One that is ticked stays, so that it can be unticked after a change of task.
const offered = computed(() => {
  const named = ticked.value.filter((value) => typeof value === 'string')
  return new Set([...(choicesFor(setting.key) ?? Object.keys(setting.choices ?? {})), ...named])
})
const isNumber = computed(() => setting.kind === 'number' || setting.kind === 'integer')

// The text is kept apart from the values, so that it is not rewritten while it is typed.
const text = ref('')
const textOf = (own: unknown): string => valuesToText(setting.kind, own)
watch(values, (now) => textOf(valuesFromText(setting.kind, text.value)) === textOf(now) || (text.value = textOf(now)), {
  immediate: true,
})
</script>

<template>
  <div
    class="varied"
    role="group"
    :aria-label="`Values of ${setting.title}`"
    :data-setting="`sweep.vary.${setting.key}`"
  >
    <span :title="setting.description">{{ setting.title }}</span>
    <div v-if="setting.kind === 'choice'" class="row">
      <label v-for="choice in offered" :key="choice" class="row choice" :title="setting.choices?.[choice]"
        ><input v-model="ticked" v-bind="fault" type="checkbox" :value="choice" />{{ choice }}</label
      >
    </div>
    <input
      v-else
      v-model="text"
      v-bind="fault"
      :aria-label="`Values of ${setting.key}`"
      :placeholder="
        isNumber
          ? `A list, or a range such as ${RANGE_HINT}`
          : `Values, separated by ${holdsList(setting.kind) ? 'semicolons' : 'commas'}`
      "
      spellcheck="false"
      @input="vary(setting.key, valuesFromText(setting.kind, text))"
    />
    <button type="button" :aria-label="`Remove ${setting.title} from the sweep`" @click="$emit('remove')">
      Remove
    </button>
    <p v-if="error" :id="errorId" class="error" role="alert">{{ error }}</p>
  </div>
</template>

<style scoped>
.varied {
  display: grid;
  grid-template-columns: 130px minmax(0, 1fr) auto;
  align-items: center;
  gap: 10px;
}
.varied > span {
  font-weight: 500;
}
.varied [aria-invalid] {
  border-color: var(--bad);
}
.error {
  grid-column: 2 / -1;
  margin-top: -6px;
  color: var(--bad);
  font-size: var(--small);
}
.choice {
  gap: 2px;
}
</style>
