import { expect, onTestFinished, test, vi } from 'vitest'
import { formatMoment, formatShort, fromBase64, polyline, slugOf } from '../../renderer/composables/display'

test('a time has its day only if that is not today, and its year only if that is not this one', () => {
  vi.setSystemTime(new Date(2031, 5, 20, 18))
  onTestFinished(() => vi.useRealTimers())
  const at = (year, day) => formatMoment(new Date(year, 5, day, 9, 5).getTime())
  const clock = new Date(2031, 5, 20, 9, 5).toLocaleTimeString([], { hour: 'numeric', minute: '2-digit' })
  const plain = (text) => text.replace(/\s/g, ' ')
  expect(plain(at(2031, 20))).toBe(plain(clock))
  expect(at(2031, 19)).toContain('19')
  expect(at(2031, 19)).not.toContain('2031')
  expect(at(2030, 20)).toContain('2030')
})

test.each([
  [0, '0'],
  [0.5, '0.5'],
  [0.0012345, '0.00123'],
  [-0.00012345, '-1.2e-4'],
  [12345, '12300'],
])('%d is %s for short', (value, text) => {
  expect(formatShort(value)).toBe(text)
})

test('a polyline fills its box with the highest value at the top, and a flat one lies in the middle', () => {
  expect(polyline([1, 3, 2])).toBe('0.00,96.0 50.00,4.0 100.00,50.0')
  expect(polyline([7, 7])).toBe('0.00,50.0 100.00,50.0')
  expect(polyline([1], 0, 1)).toBe('0.00,4.0')
})

test.each([
  ['Loss (train) / Größe', 'loss-train-größe'],
  ['../..', 'chart'],
  ['a'.repeat(100), 'a'.repeat(80)],
])('%j is saved as %s', (title, slug) => {
  expect(slugOf(title)).toBe(slug)
})

test('base64 gives bytes, and nothing gives none', () => {
  expect([...fromBase64('AID/')]).toEqual([0, 128, 255])
  expect(fromBase64()).toHaveLength(0)
})
