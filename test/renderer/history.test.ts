import { beforeEach, expect, test, vi } from 'vitest'
import { nextTick } from 'vue'

/** As after a new start of the app. */
function start() {
  vi.resetModules()
  return import('../../renderer/composables/history')
}
beforeEach(() => localStorage.clear())

test('the columns outlive the app, without those that it no longer knows', async () => {
  const first = await start()
  first.columnKeys.value = ['train.lr', 'gone', 'status']
  await nextTick()
  expect((await start()).columnKeys.value).toEqual(['train.lr', 'status'])
})

test.each(['', '{"a":', '[1]'])('the usual columns stand in for a stored %j', async (stored) => {
  localStorage.setItem('foldwise-columns', stored)
  const { columnKeys, USUAL_COLUMNS } = await start()
  expect(columnKeys.value).toEqual(USUAL_COLUMNS)
})

test('every usual column is on offer, and none that each row has anyway', async () => {
  const { COLUMNS, USUAL_COLUMNS } = await start()
  const keys = COLUMNS.map(({ key }) => key)
  expect(keys).toEqual(expect.arrayContaining(USUAL_COLUMNS))
  expect(keys).not.toContain('name')
})

test.each([
  [{ search: 'emg' }, 0],
  [{ where: ['starred=true'] }, 0],
  [{ sort: 'name' }, 0],
  [{ descending: false }, 0],
  [{ where: [] }, 50],
])('after %j on the second page, the list starts at %i', async (change, offset) => {
  const { listing } = await start()
  listing.offset = 50
  Object.assign(listing, change)
  expect(listing.offset).toBe(offset)
})
