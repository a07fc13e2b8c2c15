<script setup lang="ts">
import { ref, watch } from 'vue'
import { plural } from '#shared/format'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import ModalDialog from '../base/ModalDialog.vue'
import QueryState from '../base/QueryState.vue'

const emit = defineEmits<{ pick: [path: string]; close: [] }>()

const LAST_FOLDER = 'foldwise-folder'
const path = ref(sessionStorage.getItem(LAST_FOLDER) ?? undefined)
const typed = ref('')
const listing = useQuery(() => ({ path: path.value }), api.listFolder, { keepPrevious: true })
const folder = listing.value

function goTo(next: string): void {
  path.value = next || undefined
  typed.value = next
}

watch(folder, (found) => {
  if (!found) return
  sessionStorage.setItem(LAST_FOLDER, found.path)
  const named = found.entries.find((entry) => entry.path === path.value && !entry.isFolder)
  if (named) emit('pick', named.path)
  else if (typed.value === (path.value ?? '')) typed.value = found.path
})
</script>

<template>
  <ModalDialog title="Choose on the server" wide @close="emit('close')">
    <form class="row" @submit.prevent="goTo(typed.trim())">
      <input v-model="typed" class="grow" aria-label="Path" spellcheck="false" />
      <button type="submit">Go</button>
      <button type="button" :disabled="!folder?.parent" @click="goTo(folder?.parent ?? '')">Up</button>
    </form>
    <div class="entries scrolls">
      <QueryState v-slot="{ value }" :query="listing">
        <button
          v-for="entry in value.entries"
          :key="entry.path"
          type="button"
          class="clipped"
          :class="{ folder: entry.isFolder }"
          @click="entry.isFolder ? goTo(entry.path) : emit('pick', entry.path)"
        >
          {{ entry.name }}{{ entry.isFolder ? '/' : '' }}
        </button>
        <p v-if="value.entries.length === 0" class="muted">This folder is empty.</p>
        <p v-if="value.omitted > 0" class="hint">
          {{ plural(value.omitted, 'more entry', 'more entries') }}; type a path to reach one.
        </p>
      </QueryState>
    </div>
    <template #action>
      <button type="button" class="primary" :disabled="!folder" @click="folder && emit('pick', folder.path)">
        Use this folder
      </button>
    </template>
  </ModalDialog>
</template>

<style scoped>
.entries {
  height: 340px;
  padding: 6px;
  border: 1px solid var(--line);
  border-radius: var(--radius);
}
.entries > button {
  display: block;
  width: 100%;
  padding: 3px 8px;
  border: 0;
  font-weight: 400;
  text-align: left;
}
.entries > button.folder {
  color: var(--accent);
}
</style>
