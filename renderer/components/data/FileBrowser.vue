<script setup lang="ts">
import { ref, useTemplateRef, watch } from 'vue'
import { plural } from '#shared/format'
import { unquoted } from '#shared/paths'
import { api } from '../../api/connection'
import { useQuery } from '../../composables/useQuery'
import ModalDialog from '../base/ModalDialog.vue'
import NoticeBox from '../base/NoticeBox.vue'
import QueryState from '../base/QueryState.vue'

const LAST_FOLDER = 'foldwise-folder'

const { from } = defineProps<{ from: string }>()
const emit = defineEmits<{ pick: [path: string]; close: [] }>()

const typed = ref(unquoted(from) === '' ? (sessionStorage.getItem(LAST_FOLDER) ?? '') : from)
/** The path that is listed. Without one, that is where the server was started. */
const asked = ref(typed.value || undefined)
/** A file that the dialog starts from is only shown. One whose path is entered here is chosen. */
const isEntered = ref(false)
/** The folder that is on its way is chosen, and not only opened. */
let isTaken = false
const listing = useQuery(() => ({ path: asked.value }), api.listFolder, { keepPrevious: true })
const folder = listing.value
const entries = useTemplateRef<HTMLElement>('entries')

function goTo(next: string): void {
  isEntered.value = true
  isTaken = false
  asked.value = unquoted(next) === '' ? undefined : next
  typed.value = next
  listing.reload()
}

function enter(path: string): void {
  goTo(path)
  // The button that had the focus is about to go.
  entries.value?.focus()
}

/** What is typed goes before what is listed, though it has not been entered. */
function useFolder(): void {
  if (unquoted(typed.value) !== '' && typed.value !== folder.value?.path) {
    goTo(typed.value)
    isTaken = true
  } else if (folder.value) emit('pick', folder.value.path)
}

watch(folder, (found) => {
  if (!found) return
  sessionStorage.setItem(LAST_FOLDER, found.path)
  const isUntouched = typed.value === (asked.value ?? '')
  if (isEntered.value && found.file) emit('pick', found.file)
  else if (isTaken && !found.missing) emit('pick', found.path)
  else if (isUntouched && !(isEntered.value && found.missing)) typed.value = found.path
})
</script>

<template>
  <ModalDialog title="Choose on the server" wide @close="emit('close')">
    <form class="row" @submit.prevent.stop="goTo(typed)">
      <input v-model="typed" class="grow" aria-label="Path" spellcheck="false" />
      <button type="submit">Go</button>
      <button type="button" :disabled="!folder?.parent" @click="goTo(folder?.parent ?? '')">Up</button>
    </form>
    <NoticeBox v-if="isEntered && folder?.missing && typed === asked" kind="warning">
      There is no such file or folder. This is the nearest one above it, {{ folder.path }}.
    </NoticeBox>
    <div ref="entries" class="entries scrolls" role="group" aria-label="In this folder" tabindex="-1">
      <QueryState v-slot="{ value }" :query="listing">
        <button
          v-for="entry in value.entries"
          :key="entry.path"
          type="button"
          :class="{ folder: entry.isFolder }"
          :aria-current="entry.path === value.file || undefined"
          @click="entry.isFolder ? enter(entry.path) : emit('pick', entry.path)"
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
      <button type="button" class="primary" :disabled="listing.isPending.value" @click="useFolder">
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
  white-space: normal;
  overflow-wrap: anywhere;
}
.entries > button[aria-current] {
  background: var(--sunken);
}
.entries > button.folder {
  color: var(--accent);
}
</style>
