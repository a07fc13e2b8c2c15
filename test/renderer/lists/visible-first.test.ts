import { expect, test, vi } from 'vitest'
import { nextTick, shallowRef } from 'vue'
import { useVisibleFirst } from '../../../renderer/components/history/visible-first'

vi.useFakeTimers()

function listOf(text) {
  const items = shallowRef([...text])
  const shown = useVisibleFirst(
    () => items.value,
    () => 2,
  )
  vi.runAllTimers()
  function change(next) {
    items.value = [...next]
    return nextTick()
  }
  return { change, shown: () => shown.value.join('') }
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
