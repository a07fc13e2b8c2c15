<script setup lang="ts">
import { watch } from 'vue'
import { useOpenness } from './openness'

const { name, isWanted } = defineProps<{
  /** Under which it remembers being open. */
  name: string
  title: string
  /** A few words beside the title on what is inside. */
  note?: string
  /** It opens when something inside comes to need the user. Only the user closes it. */
  isWanted?: boolean
}>()

const isOpen = useOpenness(name)
watch(
  () => isWanted,
  () => isWanted && (isOpen.value = true),
  { immediate: true },
)
</script>

<template>
  <details :open="isOpen" @toggle="isOpen = ($event.target as HTMLDetailsElement).open">
    <summary>
      <span>{{ title }}</span> <span v-if="note" class="hint note">{{ note }}</span>
    </summary>
    <div v-if="isOpen" class="stack inside"><slot /></div>
  </details>
</template>

<style scoped>
summary {
  width: auto;
}
.note {
  margin-left: 6px;
  font-weight: 400;
}
.inside {
  margin-top: 12px;
}
</style>
