<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import type { Setting } from '#shared/experiment/settings'
import { holdsList, RANGE_HINT, valuesFromText, valuesToText } from '#shared/sweep/text'
import { choicesFor } from '../../composables/draft'
import { stopVarying, varied, vary } from '../../composables/sweep-draft'

const { setting } = defineProps<{ setting: Setting }>()
const values = computed(() => varied.value.get(setting.key))
const ticked = computed({
  get: () => (Array.isArray(values.value) ? (values.value as unknown[]) : []),
  set: (now) => vary(setting.key, now),
})
// One that is ticked stays, so that it can be unticked after a change of task.
const offered = computed(() =>
  Object.entries(setting.choices ?? {}).filter(
    ([name]) => ticked.value.includes(name) || (choicesFor(setting.key)?.includes(name) ?? true),
  ),
)
const isNumber = computed(() => setting.kind === 'number' || setting.kind === 'integer')

// The text is kept apart from the values, so that it is not rewritten while it is typed.
const text = ref('')
const textOf = (own: unknown): string => valuesToText(setting.kind, own)
watch(values, (now) => textOf(valuesFromText(setting.kind, text.value)) === textOf(now) || (text.value = textOf(now)), {
  immediate: true,
})
</script>

<template>
  <div class="varied" role="group" :aria-label="`Values of ${setting.title}`">
    <span :title="setting.description">{{ setting.title }}</span>
    <div v-if="setting.kind === 'choice'" class="row">
      <label v-for="[choice, about] in offered" :key="choice" class="row choice" :title="about"
        ><input v-model="ticked" type="checkbox" :value="choice" />{{ choice }}</label
      >
    </div>
    <input
      v-else
      v-model="text"
      :aria-label="`Values of ${setting.key}`"
      :placeholder="
        isNumber
          ? `A list, or a range such as ${RANGE_HINT}`
          : `Values, separated by ${holdsList(setting.kind) ? 'semicolons' : 'commas'}`
      "
      spellcheck="false"
      @input="vary(setting.key, valuesFromText(setting.kind, text))"
    />
    <button type="button" :aria-label="`Stop varying ${setting.title}`" @click="stopVarying(setting.key)">
      Remove
    </button>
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
.choice {
  gap: 2px;
}
</style>
