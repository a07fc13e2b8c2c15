import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { drawInTurn } from '../../renderer/components/chart/turns'

beforeEach(() => void vi.useFakeTimers())
afterEach(() => void vi.runAllTimers())

test('one chart draws in each frame, and once however often it asked', () => {
  const drawn = []
  const first = () => drawn.push('first')
  const second = () => drawn.push('second')
  for (const draw of [first, second, first]) drawInTurn(draw)
  expect(drawn).toEqual([])
  vi.advanceTimersToNextFrame()
  expect(drawn).toEqual(['first'])
  vi.advanceTimersToNextFrame()
  expect(drawn).toEqual(['first', 'second'])
  expect(vi.getTimerCount()).toBe(0)
})

test('a chart that fails does not hold up the next', () => {
  const next = vi.fn()
  drawInTurn(() => {
    throw new Error('No canvas.')
  })
  drawInTurn(next)
  expect(() => vi.advanceTimersToNextFrame()).toThrow('No canvas.')
  vi.advanceTimersToNextFrame()
  expect(next).toHaveBeenCalledOnce()
})

test('a chart may ask again while it draws', () => {
  const draw = vi.fn().mockImplementationOnce(() => drawInTurn(draw))
  drawInTurn(draw)
  vi.runAllTimers()
  expect(draw).toHaveBeenCalledTimes(2)
})
