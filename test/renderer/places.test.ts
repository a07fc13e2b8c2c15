import { expect, test, vi } from 'vitest'
import { folderAround } from '../../renderer/composables/opening'
import { lastAddressOf } from '../../renderer/composables/places'
import { router } from '../../renderer/router'
import '../support/mount'

test('a main view is found as it was left, but for the news of a deletion', async () => {
  await router.push('/runs?search=fcn&deleted=abc')
  await router.push('/runs/abc?tab=Log')
  await router.push('/manual/data#limits')
  expect(lastAddressOf('/runs')).toBe('/runs?search=fcn')
  expect(lastAddressOf('/manual')).toBe('/manual/data#limits')
  expect(lastAddressOf('/queue')).toBe('/queue')
})

test.each([
  ['{"/runs":"/runs?search=fcn"}', '/runs?search=fcn'],
  ['{"/runs":7}', '/runs'],
  ['null', '/runs'],
])('after a reload with %s stored, the list is at %s', async (stored, address) => {
  sessionStorage.setItem('foldwise-places', stored)
  vi.resetModules()
  const reloaded = await import('../../renderer/composables/places')
  expect(reloaded.lastAddressOf('/runs')).toBe(address)
})

test.each([
  [['/lab/eeg/a.edf', '/lab/eeg/b.edf'], '/lab/eeg/'],
  [['/lab/eeg/a.edf', '/lab/eeg2/b.edf'], '/lab/'],
  [['/lab/eeg/s1/a.edf', '/lab/eeg/b.edf'], '/lab/eeg/'],
  [['D:\\lab\\a.edf', 'D:\\lab\\b.edf'], 'D:\\lab\\'],
])('the folder around %j is %s', (paths, folder) => {
  expect(folderAround(paths)).toBe(folder)
})
