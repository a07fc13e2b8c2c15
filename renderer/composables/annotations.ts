// A run's name, tags and notes, each saved by itself as it is typed, while other windows may change them too.
import { ref, watch, type Ref } from 'vue'
import { z } from 'zod'
import { messageOf } from '#shared/errors'
import type { RunSummary } from '#shared/runs/run'
import { api } from '../api/connection'

export interface SavedField {
  text: Ref<string>
  error: Ref<string | null>
  /** Call after each change to `text`. */
  save: () => Promise<void>
}

interface Storage {
  name: string
  textOf: (run: RunSummary) => string
  /** `before` is what this field last knew to be stored. Gives what is stored afterwards, as `textOf` would. */
  write: (id: string, text: string, before: string) => Promise<string>
  /** For a write that was refused because the stored text is another by now. */
  merge?: (before: string, theirs: string, ours: string) => string
}

/** What was typed and has not reached the workspace, with the stored text that it was typed over. */
const unsavedSchema = z.object({ text: z.string(), before: z.string() })

function readUnsaved(key: string): z.output<typeof unsavedSchema> | undefined {
  try {
    return unsavedSchema.parse(JSON.parse(localStorage.getItem(key) ?? ''))
  } catch {
    return undefined
  }
}

export function useSavedField(run: () => RunSummary, { name, textOf, write, merge }: Storage): SavedField {
  const { id } = run()
  const text = ref(textOf(run()))
  const error = ref<string | null>(null)
  let stored = text.value
  /** The last text that was saved, which may be spelt otherwise than it is stored. */
  let saved = text.value
  let edits = 0
  let isSaving = false
  /** Written directly, since a save may end after the field has gone. */
  const key = `foldwise.unsaved.${id}.${name}`
  const readStored = async (): Promise<string> => textOf(await api.readRun({ id }))

  async function saveOnce(): Promise<void> {
    const typed = text.value
    try {
      stored = await write(id, typed, stored)
      saved = typed
    } catch (fault) {
      const theirs = await readStored()
      if (!merge || theirs === stored) throw fault
      text.value = merge(stored, theirs, text.value)
      saved = stored = theirs
    }
  }

  async function save(): Promise<void> {
    if (text.value !== saved) {
      edits++
      localStorage.setItem(key, JSON.stringify({ text: text.value, before: stored }))
    }
    if (isSaving) return
    isSaving = true
    try {
      while (text.value !== saved) await saveOnce()
      error.value = null
      localStorage.removeItem(key)
    } catch (fault) {
      error.value = `Not saved. ${messageOf(fault)}`
    } finally {
      isSaving = false
    }
  }

  // The run on screen may be older than the last save, so a change is believed only when it is read afresh.
  async function takeUpOthers(): Promise<void> {
    const editsBefore = edits
    if (isSaving || text.value !== saved) return
    const theirs = await readStored().catch(() => stored)
    if (edits === editsBefore && theirs !== stored) text.value = saved = stored = theirs
  }
  watch(
    () => textOf(run()),
    (shown) => shown === stored || takeUpOthers(),
  )

  const left = readUnsaved(key)
  if (left) {
    text.value = left.text
    // A save that was under way may have arrived after all. Any other change is someone else's, and is merged.
    if (!left.text.startsWith(stored)) stored = left.before
    void save()
  }
  return { text, error, save }
}

export const tagsField = (run: () => RunSummary): SavedField =>
  useSavedField(run, {
    name: 'tags',
    textOf: ({ tags }) => tags.join(', '),
    async write(id, text) {
      const tags = [...new Set(text.split(',').map((tag) => tag.trim()))].filter(Boolean)
      await api.annotateRun({ id, tags })
      return tags.join(', ')
    },
  })

export const notesField = (run: () => RunSummary): SavedField =>
  useSavedField(run, {
    name: 'notes',
    textOf: ({ notes }) => notes,
    write: (id, notes, notesBefore) => api.annotateRun({ id, notes, notesBefore }).then(() => notes),
    merge: (before, theirs, ours) => `${theirs}\n${ours.startsWith(before) ? ours.slice(before.length) : ours}`,
  })

/** A name is emptied letter by letter, and each is saved. So an empty one stands for `original()`. */
export const nameField = (run: () => RunSummary, original: () => string): SavedField =>
  useSavedField(run, {
    name: 'name',
    textOf: ({ name }) => name,
    async write(id, text) {
      const name = text.trim() || original()
      await api.annotateRun({ id, name })
      return name
    },
  })
