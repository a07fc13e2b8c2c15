import fc from 'fast-check'
import { beforeEach, expect, test } from 'vitest'
import {
  useAddressChoice,
  useAddressFlag,
  useAddressIndex,
  useAddressList,
  useAddressText,
} from '../../renderer/composables/address'
import { router } from '../../renderer/router'
import { address, settle } from '../support/mount'

const search = useAddressText('search')
const page = useAddressIndex('page', 0)
const isLog = useAddressFlag('log')
const ticked = useAddressList('ticked')
const tab = useAddressChoice('tab', () => ['Curves', 'Results'])

beforeEach(() => router.push('/runs'))

test('values that are set together are read back at once, and all reach the address', async () => {
  search.value = 'fcn'
  page.value = 2
  ticked.value = ['a', 'b']
  expect(page.value).toBe(2)
  await settle()
  expect(address()).toBe('/runs?search=fcn&page=2&ticked=a&ticked=b')
})

test('a usual value leaves the address', async () => {
  await router.push('/runs?page=2&log=true&other=kept')
  page.value = 0
  isLog.value = false
  await settle()
  expect(address()).toBe('/runs?other=kept')
})

test('what makes no sense is read as the usual value', async () => {
  await router.push('/runs?page=-1&tab=Nothing&log=perhaps&search')
  expect({ page: page.value, tab: tab.value, isLog: isLog.value, search: search.value }).toEqual({
    page: 0,
    tab: undefined,
    isLog: false,
    search: '',
  })
})

test('a value that is set while the view is left neither stops the move nor goes along', async () => {
  search.value = 'fcn'
  void router.push('/new')
  await settle()
  expect(address()).toBe('/new')
  expect(search.value).toBe('')
})

test('a list stays the same list while other values change', async () => {
  await router.push('/runs?ticked=a')
  const before = ticked.value
  page.value = 1
  await settle()
  expect(ticked.value).toBe(before)
})

test('any texts come back from the address as they were', () =>
  fc.assert(
    fc.asyncProperty(fc.array(fc.string({ unit: 'grapheme' }), { maxLength: 4 }), async (texts) => {
      ticked.value = texts
      await settle()
      const link = address()
      await router.push('/new')
      await router.push(link)
      expect(ticked.value).toEqual(texts)
    }),
    { seed: 1, numRuns: 50 },
  ))
