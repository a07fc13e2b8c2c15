import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { shortened, widthOf } from '#shared/figures/text'
import { quote } from '#shared/format'
import { graphemesOf, shortenerFor, shortenNames, shortNamesById } from '#shared/names'
import { randomFor } from '#shared/random'
import { namerFor } from '#shared/scores/compare/verdict'

const STEM = 'resnet on the overnight recordings of the second cohort'
const FAMILY = '👨‍👩‍👧'

describe('shortened names', () => {
  test('stay whole where they fit', () => {
    expect(shortenNames(['fcn', 'mlp', ''])).toEqual(['fcn', 'mlp', ''])
  })

  test('keep what differs, at the end, in the middle or in several places', () => {
    expect(shortenNames([`${STEM}, rate 0.001`, `${STEM}, rate 0.01`], 30)).toEqual([
      'resnet on …cohort, rate 0.001',
      'resnet on …cohort, rate 0.01',
    ])
    const inMiddle = shortenNames(['left', 'right'].map((side) => `${STEM} ${side} ${STEM}`))
    expect(inMiddle).toEqual([expect.stringContaining('left'), expect.stringContaining('right')])

    const grid = ['fcn', 'mlp'].flatMap((model) => ['16', '32'].map((batch) => ({ model, batch })))
    const short = shortenNames(grid.map(({ model, batch }) => `${STEM} ${model} ${STEM} ${batch} ${STEM}`))
    grid.forEach(({ model, batch }, index) => expect(short[index]).toMatch(new RegExp(`${model}.*${batch}`)))
  })

  test('cut into a long word', () => {
    const shorten = shortenerFor(
      ['A', 'B'].map((letter) => `${'x'.repeat(50)}${letter}${'x'.repeat(50)}`),
      12,
    )
    expect(shorten(`${'x'.repeat(50)}B${'x'.repeat(50)}`)).toMatch(/^x+…x*Bx*…x+$/)
  })

  test('tell equal names apart, and runs by their ids', () => {
    expect(shortenNames(['a', 'a', 'a (1)'])).toEqual(['a (2)', 'a (3)', 'a (1)'])
    const nameOf = shortNamesById([
      { id: 'k3', name: 'fcn' },
      { id: 'p7', name: 'fcn' },
    ])
    expect(['k3', 'p7'].map(nameOf)).toEqual(['fcn (k3)', 'fcn (p7)'])
  })

  test('are never alike, never too long, and made of whole graphemes', () => {
    const parts = [
      STEM,
      'run ',
      '1',
      '10',
      '0.01',
      ', ',
      '_',
      '…',
      ' (1)',
      'e\u0301',
      FAMILY,
      '🇳🇴',
      '脳波',
      'x'.repeat(30),
    ]
    const whole = new Set(graphemesOf(`${parts.join(' ')}0123456789`))
    const random = randomFor('names')
    const below = (count: number): number => Math.floor(random.uniform() * count)
    const some = (most: number): string =>
      range(below(most + 1))
        .map(() => parts[below(parts.length)])
        .join('')
    for (let round = 0; round < 200; round++) {
      const start = some(4)
      const end = some(4)
      const names = range(1 + below(12)).map(() => start + some(2) + end)
      const room = 8 + below(50)
      const short = shortenNames(names, room)
      expect(new Set(short).size, names.join('\n')).toBe(names.length)
      for (const graphemes of short.map(graphemesOf)) {
        expect(graphemes.length, graphemes.join('')).toBeLessThanOrEqual(room)
        expect(graphemes.filter((grapheme) => !whole.has(grapheme))).toEqual([])
      }
    }
  })

  test('in a verdict, name two runs differently', () => {
    const nameOf = namerFor(['1', '2'].map((seed) => ({ id: seed, name: `${STEM}, seed ${seed}` })))
    expect(['1', '2'].map(nameOf)).toEqual([expect.stringMatching(/seed 1"$/), expect.stringMatching(/seed 2"$/)])
  })

  test('in a figure, fit its room and keep a difference in the middle', () => {
    const short = shortened(
      ['left', 'right'].map((side) => `${STEM} ${side} ${STEM}`),
      70,
    )
    expect(short).toEqual([expect.stringContaining('left'), expect.stringContaining('right')])
    expect(Math.max(...short.map((text) => widthOf(text)))).toBeLessThanOrEqual(70)
  })

  test('a quotation ends after a whole grapheme', () => {
    expect(quote(`${'a'.repeat(39)}${FAMILY}b`)).toBe(`"${'a'.repeat(39)}${FAMILY}…"`)
  })
})
