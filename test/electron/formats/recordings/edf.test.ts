import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { converted, countsOf, eventsOf, opened, wordsOf } from '../../../support/recordings'
import { plainEdfBytes } from '../../../support/writers/bdf'

const wave = (seed, length = 16) => range(length).map((point) => ((point + seed) * 37) % 101)
const CODES = [0, 0, 1, 1, 0, 0, 0, 0, 0, 0, 200, 200, 200, 0, 0, 0]
const withCodes = (values, { seed = 0, isBdf, ...trigger } = {}) =>
  plainEdfBytes({
    isBdf,
    signals: [
      { name: 'Cz', values: wave(seed, values.length) },
      { name: 'Status', values, ...trigger },
    ],
  })
const triggersIn = (values, options) =>
  eventsOf(opened({ 'a.bdf': withCodes(values, options) }).spareEvents.read()).map(
    ([onset, label]) => `${label} at ${4 * onset}`,
  )
const held = (...codes) => codes.flatMap((code) => [code, code, code, code])

describe('a trigger channel', () => {
  test("has its codes in the low bits, whatever the device's flags and the header's scale", () => {
    const flagged = CODES.map((code, point) => code + (point < 6 ? -0x680000 : 0x1c0000))
    const options = { limits: [-187470, 187470, -8388608, 8388607] }
    expect(triggersIn(flagged, options)).toEqual(['1 at 2', '200 at 10'])
    expect(opened({ 'a.bdf': withCodes(flagged, options) }).rows[1]).toEqual(CODES)
  })

  test.each([
    ['stores them', (code) => code, [-3276.8, 3276.7, -32768, 32767]],
    ['spreads them over its range', (code) => Math.round(code * 327.675) - 32768, [0, 200, -32768, 32767]],
  ])('of an EDF that %s has its codes', (_, store, limits) => {
    expect(triggersIn(CODES.map(store), { isBdf: false, name: 'TRIGGER', limits })).toEqual(['1 at 2', '200 at 10'])
  })

  test.each([
    ['one code follows another', held(0, 3, 1, 0), ['3 at 4', '1 at 8']],
    ['codes are held in turn', held(1, 2, 1, 2), ['1 at 0', '2 at 4', '1 at 8', '2 at 12']],
    ['it rests high', held(255, 1, 255, 2, 255), ['1 at 4', '2 at 12']],
    ['it starts with a code that never returns', held(254, 0, 1, 0), ['1 at 8']],
    ['its lines switch one point apart', [...held(0), 1, 3, 3, 3, 2, 0, 0, 0, ...held(0)], ['3 at 5']],
    ['it is noise', wave(1), []],
  ])('gives an event for each change where %s', (_, values, events) => {
    expect(triggersIn(values)).toEqual(events)
  })

  const study = (...names) => Object.fromEntries(names.map((name, seed) => [`${name}.bdf`, withCodes(CODES, { seed })]))
  const BY_CODES = { 1: 2, 200: 2 }

  test.each([
    ['one folder', study('a', 'b'), {}, BY_CODES],
    ['a folder for each person', study('S01/a', 'S02/a'), {}, BY_CODES],
    ['one folder below', study('raw/a', 'raw/b'), {}, BY_CODES],
    ['class folders', study('ill/a', 'well/b'), {}, { ill: 4, well: 4 }],
    ['class folders, when asked', study('ill/a', 'well/b'), { label: 'triggers' }, BY_CODES],
    ['a manifest', { ...study('a', 'b'), 'manifest.csv': 'file,label\na.bdf,x\nb.bdf,y' }, {}, { x: 4, y: 4 }],
    ['a file of events', { ...study('a'), 'a_events.csv': 'onset,duration,label\n0,2,x\n2,2,y' }, {}, { x: 2, y: 2 }],
  ])('labels only what nothing else does: %s', (_, files, options, counts) => {
    const found = convert(folderWith(files), { window: 1, ...options })
    expect(countsOf(found)).toEqual(counts)
    expect(found.channels).toBe(1)
    expect(JSON.stringify(found)).not.toContain('Mustermann')
  })

  test('leaves unlabelled data whole', () => {
    expect(converted(study('a'), { window: 1, unlabelled: true }).samples).toBe(4)
  })
})

describe('a recorder that stopped', () => {
  const stopped = (claimed) => ({
    'a.edf': plainEdfBytes({ isBdf: false, claimed, signals: [{ name: 'Cz', values: wave(0) }] }).subarray(0, -3),
  })

  test.each([4, 100, -1, 0])('and left the count at %d has its whole records read', (claimed) => {
    const found = converted(stopped(claimed), { window: 1, unlabelled: true })
    expect(found.values).toEqual(wave(0, 12))
    expect(wordsOf(found)).toMatch(/a\.edf is cut short.* 3 whole records are read/)
  })

  test('is not believed with next to nothing of what it claims', () => {
    expect(() => opened(stopped(301))).toThrow('claims 301 records, and it has 3')
  })
})
