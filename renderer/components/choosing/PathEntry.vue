<script setup lang="ts">
// Where the data is: typed, pasted or browsed to. A path is only opened once it is entered, since half of one may be a whole disk.
import { computed, useId, watch } from 'vue'
import { z } from 'zod'
import { InputError } from '#shared/errors'
import { lastPartOf, unquoted } from '#shared/paths'
import { api, desktop } from '../../api/connection'
import { openPath } from '../../composables/opening'
import { useAction } from '../../composables/useAction'
import { useKept } from '../../composables/kept'
import PickButton from '../data/PickButton.vue'

/** `name` is that of the view, and `path` the one that is open in it. */
const { name, path } = defineProps<{ name: string; path: string }>()
const emit = defineEmits<{ pick: [path: string]; moved: [path: string]; edited: [isEdited: boolean] }>()

const id = useId()
/** `over` is the path that was open when it was typed. */
const edit = useKept(`${name}-path`, z.object({ over: z.string(), text: z.string() }), () => ({
  over: path,
  text: path,
}))
const text = computed({
  get: () => (edit.value.over === path ? edit.value.text : path),
  set: (typed) => (edit.value = { over: path, text: typed }),
})
const isEdited = computed(() => text.value !== path)
/** To open the same path again would drop its settings. */
const canOpen = computed(() => isEdited.value || path === '')
watch(isEdited, (now) => emit('edited', now), { immediate: true })
const { error, perform, clearError } = useAction()

function revert(): void {
  text.value = path
  clearError()
}
watch(() => path, revert)

/** Data of the same name, when the open path leads nowhere, is taken for the same data in a new place. */
async function hasMovedTo(given: string): Promise<boolean> {
  if (given === path || lastPartOf(given) !== lastPartOf(path)) return false
  return (await api.listFolder({ path }).catch(() => undefined))?.missing !== undefined
}

const open = (given: string): Promise<void> =>
  perform(async () => {
    if (given === '') throw new InputError('Type or paste the path of a file or a folder first.')
    const { kind } = await api.identifyPath({ path: given })
    const hasMoved = await hasMovedTo(given)
    revert()
    if (kind !== 'dataset') await openPath(given)
    else if (hasMoved) emit('moved', given)
    else emit('pick', given)
  })
</script>

<template>
  <div class="entry">
    <div class="row">
      <form class="row grow" @submit.prevent="canOpen && open(unquoted(text))">
        <input
          v-model="text"
          class="grow"
          aria-label="Path of the data"
          :placeholder="`Type or paste a path${desktop ? '' : ' on the server'}`"
          :aria-invalid="error ? true : undefined"
          :aria-describedby="id"
          spellcheck="false"
          autocomplete="off"
          @keydown.esc="revert"
        />
        <button v-if="canOpen" type="submit">Open</button>
      </form>
      <PickButton kind="file" :label="desktop ? 'Choose file…' : 'Browse…'" :from="text" @pick="open" />
      <PickButton v-if="desktop" kind="folder" label="Choose folder…" :from="text" @pick="open" />
      <slot />
    </div>
    <p v-if="error" :id="id" class="hint fault" role="alert">{{ error }}</p>
    <p v-else-if="isEdited && path !== ''" :id="id" class="hint">
      Enter opens this path, and Escape goes back to the one that is open.
    </p>
  </div>
</template>

<style scoped>
.entry {
  display: grid;
  gap: 4px;
  width: 100%;
  text-align: left;
}
form {
  flex-wrap: nowrap;
  min-width: 220px;
}
.fault {
  color: var(--bad);
  overflow-wrap: anywhere;
  white-space: pre-line;
}
</style>
