<script setup lang="ts">
import { ref } from 'vue'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { desktop } from '../../api/connection'
import { droppedPath, openPath } from '../../composables/opening'
import PickButton from './PickButton.vue'

defineProps<{ compact?: boolean }>()
const emit = defineEmits<{ pick: [path: string] }>()
const isOver = ref(false)
const pick = (path: string): void => emit('pick', path)

function drop(event: DragEvent): void {
  isOver.value = false
  const path = droppedPath(event)
  if (path) void openPath(path, pick)
}
</script>

<template>
  <div
    class="stack zone"
    :class="{ isOver, compact }"
    @dragover.prevent="isOver = true"
    @dragleave="isOver = false"
    @drop.prevent.stop="drop"
  >
    <template v-if="!compact">
      <h2>{{ desktop ? 'Drop a dataset here' : 'Choose a dataset' }}</h2>
      <p class="muted">
        A file or a folder, as it came from the recorder or the archive: tables, MATLAB and NumPy arrays, EEG and ECG
        recordings, BIDS, sound, pictures, scans or conversations
      </p>
    </template>
    <div class="row">
      <slot name="title" />
      <PickButton kind="file" :label="desktop ? 'Choose file…' : 'Browse…'" @pick="pick" />
      <PickButton v-if="desktop" kind="folder" label="Choose folder…" @pick="pick" />
      <button v-if="!compact" type="button" @click="pick(EXAMPLE_PATH)">Use the synthetic example</button>
    </div>
    <slot />
  </div>
</template>

<style scoped>
.zone:not(.compact) {
  align-items: center;
  padding: 56px 24px;
  border: 1.5px dashed var(--edge);
  border-radius: 8px;
  background: var(--surface);
  text-align: center;
}
.zone.isOver {
  outline: 2px solid var(--accent);
}
</style>
