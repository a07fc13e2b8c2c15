<script setup lang="ts">
import { onMounted, useTemplateRef } from 'vue'
import { useAction } from '../../composables/useAction'

const { undo } = defineProps<{ undo: () => Promise<unknown> }>()
const emit = defineEmits<{ close: [] }>()
defineSlots<{ default(): unknown }>()
const { isBusy, error, perform } = useAction()
const button = useTemplateRef<HTMLElement>('button')

// The button that made the change has gone, and has left the focus nowhere.
onMounted(() => {
  if (!document.activeElement?.matches('a, button, input, select')) button.value?.focus()
})

function close(): void {
  button.value?.closest('main')?.focus({ preventScroll: true })
  emit('close')
}

async function takeBack(): Promise<void> {
  if (isBusy.value) return
  await perform(undo)
  if (error.value === null) close()
}
</script>

<template>
  <div class="card row undo" role="status">
    <p class="grow"><slot /> {{ error }}</p>
    <button ref="button" type="button" @click="takeBack">Undo</button>
    <button type="button" @click="close">Dismiss</button>
  </div>
</template>

<style scoped>
.undo {
  padding-block: 8px;
  overflow-wrap: anywhere;
}
</style>
