import { beforeEach, expect, test, vi } from 'vitest'
import { nextTick, ref } from 'vue'
import { InputError } from '#shared/errors'
import { nameField, notesField, tagsField } from '../../renderer/composables/annotations'

/** A service with one run, behind the real contract. */
const service = vi.hoisted(() => ({ stored: undefined, writes: [] }))
vi.mock('../../renderer/api/connection', async () => {
  const { clientFor, dispatcherFor } = await import('#shared/api/transport')
  function annotateRun({ notesBefore, ...change }) {
    if (notesBefore !== undefined && notesBefore !== service.stored.notes) throw new InputError('Changed elsewhere.')
    service.writes.push(change)
    service.stored = { ...service.stored, ...change }
    return null
  }
  return { api: clientFor(dispatcherFor(() => ({ annotateRun, readRun: () => service.stored }))) }
})

let shown
const run = () => shown.value
const settled = () => new Promise((resolve) => setTimeout(resolve))
beforeEach(() => {
  Object.assign(service, { stored: { id: 'a', name: 'First', tags: [], notes: 'Begun.' }, writes: [] })
  shown = ref(service.stored)
})

function type(field, text) {
  field.text.value = text
  return field.save()
}

test('what is typed during a save is saved after it, in one write', async () => {
  const notes = notesField(run)
  await Promise.all(['a', 'ab', 'abc'].map((text) => type(notes, text)))
  expect(service.writes.map((write) => write.notes)).toEqual(['a', 'abc'])
})

test('tags are stored tidily, and stay as they were typed', async () => {
  const tags = tagsField(run)
  await type(tags, ' b,a, b, ')
  shown.value = service.stored
  await settled()
  expect(service.stored.tags).toEqual(['b', 'a'])
  expect(tags.text.value).toBe(' b,a, b, ')
})

test('an emptied name is the original one', async () => {
  await type(
    nameField(run, () => 'Original'),
    ' ',
  )
  expect(service.stored.name).toBe('Original')
})

test('a refusal is shown until the text is mended', async () => {
  const tags = tagsField(run)
  await type(tags, 'a'.repeat(51))
  expect(tags.error.value).toBe('Not saved. A tag may have up to 50 characters.')
  await type(tags, 'a')
  expect(tags.error.value).toBeNull()
})

test('notes that two windows add to keep both additions', async () => {
  const notes = notesField(run)
  service.stored = { ...service.stored, notes: 'Begun. Theirs.' }
  await type(notes, 'Begun.Ours.')
  expect(service.stored.notes).toBe('Begun. Theirs.\nOurs.')
  expect(notes.text.value).toBe(service.stored.notes)
})

test("another window's change is taken up", async () => {
  const notes = notesField(run)
  shown.value = service.stored = { ...service.stored, notes: 'Theirs.' }
  await settled()
  expect(notes.text.value).toBe('Theirs.')
})

test('leaving a field unchanged does not keep that change out', async () => {
  const notes = notesField(run)
  shown.value = service.stored = { ...service.stored, notes: 'Theirs.' }
  await nextTick()
  await notes.save()
  await settled()
  expect(notes.text.value).toBe('Theirs.')
})

test('a run on screen that is older than the last save does not undo it', async () => {
  const notes = notesField(run)
  await type(notes, 'Older.')
  const older = service.stored
  await type(notes, 'Newer.')
  shown.value = older
  await settled()
  expect(notes.text.value).toBe('Newer.')
})
