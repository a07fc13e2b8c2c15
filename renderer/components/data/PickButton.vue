<script setup lang="ts">
import { ref } from 'vue'
import type { PickKind } from '#shared/api/desktop'
import { desktop } from '../../api/connection'
import FileBrowser from './FileBrowser.vue'

const { kind } = defineProps<{ kind: PickKind; label: string }>()
const emit = defineEmits<{ pick: [path: string] }>()
const isBrowsing = ref(false)

function picked(path: string | null): void {
  isBrowsing.value = false
  if (path) emit('pick', path)
}

async function open(): Promise<void> {
  if (desktop) picked(await desktop.pickPath(kind))
  else isBrowsing.value = true
}
</script>

<template>
  <button type="button" @click="open">{{ label }}</button>
  <FileBrowser v-if="isBrowsing" @pick="picked" @close="picked(null)" />
</template>
