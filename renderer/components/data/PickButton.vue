<script setup lang="ts">
import { ref } from 'vue'
import type { PickKind } from '#shared/api/desktop'
import { unquoted } from '#shared/paths'
import { api, desktop } from '../../api/connection'
import FileBrowser from './FileBrowser.vue'

const { kind, from = '' } = defineProps<{
  kind: PickKind
  label: string
  /** What has been typed so far. The dialog starts there, or in the nearest folder above it. */
  from?: string
}>()
const emit = defineEmits<{ pick: [path: string] }>()
const isBrowsing = ref(false)

function picked(path: string | null): void {
  isBrowsing.value = false
  if (path) emit('pick', path)
}

/** A folder that cannot be listed must not keep the dialog from opening. */
async function startingFolder(): Promise<string | undefined> {
  if (unquoted(from) === '') return undefined
  return (await api.listFolder({ path: from }).catch(() => undefined))?.path
}

async function open(): Promise<void> {
  if (desktop) picked(await desktop.pickPath(kind, await startingFolder()))
  else isBrowsing.value = true
}
</script>

<template>
  <button type="button" @click="open">{{ label }}</button>
  <FileBrowser v-if="isBrowsing" :from="from" @pick="picked" @close="picked(null)" />
</template>
