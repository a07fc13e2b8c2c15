<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { numberFrom } from '#shared/csv'
import { formatCount } from '#shared/format'
import CheckedField from './CheckedField.vue'

/** `whenEmpty` names what an empty field stands for. Without it, the field has to be filled. */
const { least, most, whenEmpty } = defineProps<{ label: string; least: number; most: number; whenEmpty?: string }>()
/** It keeps its last good value while the text is wrong. */
const count = defineModel<number | undefined>({ required: true })

const text = ref(String(count.value ?? ''))
const typed = computed(() => numberFrom(text.value.trim()))
const isGood = computed(() => {
  if (typed.value === undefined) return text.value.trim() === '' && whenEmpty !== undefined
  return Number.isInteger(typed.value) && typed.value >= least && typed.value <= most
})
watch(count, (now) => {
  if (now !== typed.value) text.value = String(now ?? '')
})

function type(now: string): void {
  text.value = now
  if (isGood.value) count.value = typed.value
}

const stepBy = (change: number): void => type(String(Math.min(most, Math.max(least, (count.value ?? 0) + change))))
</script>

<template>
  <CheckedField
    :model-value="text"
    :label="label"
    :problem="isGood ? undefined : `Type a whole number from ${least} to ${formatCount(most)}.`"
    :placeholder="whenEmpty"
    role="spinbutton"
    :aria-valuemin="least"
    :aria-valuemax="most"
    :aria-valuenow="count"
    @update:model-value="type"
    @keydown.up.prevent="stepBy(1)"
    @keydown.down.prevent="stepBy(-1)"
  />
</template>
