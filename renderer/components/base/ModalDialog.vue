<script setup lang="ts">
import { onBeforeUnmount, onMounted, useId, useTemplateRef } from 'vue'

/** `isDone` says that leaving gives nothing up, although there is still an action. */
defineProps<{ title: string; wide?: boolean; isDone?: boolean }>()
const emit = defineEmits<{ close: []; drop: [event: DragEvent] }>()
const dialog = useTemplateRef<HTMLDialogElement>('dialog')
const titleId = useId()
onMounted(() => dialog.value?.showModal())

let isGoing = false
const tellClosed = (): unknown => isGoing || emit('close')
// Only a dialog that is closed gives the focus back to where it was.
onBeforeUnmount(() => {
  isGoing = true
  dialog.value?.close()
})
</script>

<template>
  <dialog
    ref="dialog"
    class="card"
    :class="{ wide }"
    :aria-labelledby="titleId"
    @close="tellClosed"
    @drop.prevent.stop="emit('drop', $event)"
  >
    <div class="stack">
      <h2 :id="titleId">{{ title }}</h2>
      <slot />
      <div class="row actions">
        <button type="button" @click="dialog?.close()">{{ $slots.action && !isDone ? 'Cancel' : 'Close' }}</button>
        <slot name="action" />
      </div>
    </div>
  </dialog>
</template>

<style scoped>
dialog {
  width: 440px;
  padding: 18px 20px;
  color: inherit;
  box-shadow: 0 12px 40px rgb(0 0 0 / 25%);
}
dialog.wide {
  width: 760px;
}
dialog::backdrop {
  background: rgb(0 0 0 / 35%);
}
.actions {
  justify-content: flex-end;
}
</style>
