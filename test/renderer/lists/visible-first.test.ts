import { expect, test, vi } from 'vitest'
import { nextTick, shallowRef } from 'vue'
import { useVisibleFirst } from '../../../renderer/components/history/visible-first'

vi.useFakeTimers()

const itemsOf = (text) => [...text].map((id) => ({ id }))

function listOf(text) {
  const items = shallowRef(itemsOf(text))
  const shown = useVisibleFirst(
    () => items.value,
    () => 2,
  )
  vi.runAllTimers()
  function change(next) {
    items.value = itemsOf(next)
    return nextTick()
  }
  return { change, shown: () => shown.value.map(({ id }) => id).join('') }
}

test('what is in sight changes at once, and the rest after a frame', async () => {
  const { change, shown } = listOf('abcd')
  await change('XYZ')
  expect(shown()).toBe('XYc')
  vi.runAllTimers()
  expect(shown()).toBe('XYZ')
})

test('a list that is replaced before its frame does not come back', async () => {
  const { change, shown } = listOf('abcd')
  await change('WXYZ')
  await change('1')
  vi.runAllTimers()
  expect(shown()).toBe('1')
})

test('a few new items come at once, and no item is ever there twice', async () => {
  const { change, shown } = listOf('abcd')
  await change('Xabcd')
  expect(shown()).toBe('Xabcd')
  await change('d1234')
  expect(shown()).toBe('d1bc')
})
