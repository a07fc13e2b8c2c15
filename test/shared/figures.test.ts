// Figures are files that a journal can take as they are.
import sax from 'sax'
import { describe, expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { svgFileOf } from '#shared/figures/svg'
import { colourOf } from '#shared/palette'
import { randomFor } from '#shared/random'
import { cite, referencesIn } from '#shared/report/references'

/** A strict parser, which throws at anything that is not XML. */
function elementsOf(drawing, millimetres = 89) {
  const elements = []
  const parser = sax.parser(true)
  parser.onerror = (error) => {
    throw error
  }
  parser.onopentag = ({ name, attributes }) => elements.push({ tag: name, ...attributes, text: '' })
  parser.ontext = (text) => elements.length > 0 && (elements.at(-1).text += text.trim())
  parser.write(svgFileOf({ caption: 'A <caption>', drawing }, millimetres)).close()
  return elements
}

const tagged = (elements, wanted) => elements.filter(({ tag }) => tag === wanted)
const textsOf = (elements) => tagged(elements, 'text').map(({ text }) => text)
const seriesOf = (label, points, mark = 'dots') => ({ label, points, mark, colour: colourOf(0) })
const plotOf = (series, more = {}) => ({ kind: 'plot', x: { title: 'Across' }, y: { title: 'Up' }, series, ...more })

const drawingsWith = (name) => ({
  plot: plotOf([seriesOf(name, [[1, 2]])]),
  estimates: {
    kind: 'estimates',
    x: { title: 'Score' },
    rows: [{ name, value: 1, interval: [0, 3], colour: '#000000' }],
  },
  matrix: {
    kind: 'matrix',
    names: [name, 'b'],
    counts: [
      [3, 1],
      [0, 0],
    ],
  },
})

describe.each(['plot', 'estimates', 'matrix'])('a figure of the kind %s', (kind) => {
  test.each([89, 183])('is %i mm wide, in points, with type of 7 to 8 pt', (millimetres) => {
    const elements = elementsOf(drawingsWith('alpha')[kind], millimetres)
    const [root] = elements
    const [, , width, height] = root.viewBox.split(' ').map(Number)
    expect(root).toMatchObject({ tag: 'svg', xmlns: 'http://www.w3.org/2000/svg', width: `${millimetres}mm` })
    expect(width).toBeCloseTo((72 * millimetres) / 25.4, 1)
    expect(height).toBeCloseTo((72 * Number.parseFloat(root.height)) / 25.4, 1)
    expect(new Set(elements.flatMap((element) => element['font-size'] ?? []))).toEqual(new Set(['7', '8']))
    expect(textsOf(elements)).toContain('alpha')
  })

  test("keeps a user's text as text, and shortens a long one in its middle", () => {
    const elements = elementsOf(drawingsWith('<a>&"\u0007')[kind])
    expect(textsOf(elements)).toContain('<a>&"\uFFFD')
    expect(tagged(elements, 'a')).toEqual([])
    expect(textsOf(elementsOf(drawingsWith(`start${'x'.repeat(300)}end`)[kind]))).toContainEqual(
      expect.stringMatching(/^startx*…x*end$/),
    )
  })
})

test('a dot lies where its axes say', () => {
  const axis = { title: '', min: 0, max: 1 }
  const elements = elementsOf(plotOf([seriesOf(undefined, [[0.2, 0.8]])], { x: axis, y: axis, isSquare: true }))
  const labelled = (text, anchor) => elements.find((own) => own.text === text && own['text-anchor'] === anchor)
  const [dot] = tagged(elements, 'circle')
  expect(dot.cx).toBe(labelled('0.2', 'middle').x)
  expect(Math.abs(dot.cy - labelled('0.8', 'end').y)).toBeLessThan(3)
})

test('lines of one colour still differ, and what lies beyond a given end is cut off', () => {
  const points = range(5).map((at) => [at, at])
  const lines = range(3).map((place) => seriesOf(`line ${place}`, points, 'line'))
  const whole = elementsOf(plotOf(lines))
  expect(new Set(tagged(whole, 'polyline').map((line) => line['stroke-dasharray'])).size).toBe(3)
  expect(tagged(whole, 'svg')).toHaveLength(1)
  expect(tagged(elementsOf(plotOf(lines, { x: { title: '', max: 2 } })), 'svg')).toHaveLength(4)
})

test('values of any size and spread give ticks, and everything stays on the page', () => {
  for (const seed of range(200)) {
    const random = randomFor('figures', seed)
    const centre = random.normal() * 10 ** Math.round(6 * random.normal())
    const spread = seed % 5 === 0 ? 0 : Math.abs(centre) * 10 ** (2 - 6 * random.uniform())
    const points = range(1 + (seed % 7)).map((at) => [at, centre + spread * random.normal()])
    const series = range(1 + (seed % 30)).map((place) => seriesOf(`series ${place}`, points))
    const elements = elementsOf(plotOf(series))
    const [, , width, height] = elements[0].viewBox.split(' ').map(Number)
    const ticks = elements.filter((own) => own['text-anchor'] === 'end').map(({ text }) => text)
    expect(new Set(ticks).size, `seed ${seed}`).toBe(Math.max(2, ticks.length))
    const outside = elements.filter(
      ({ x, y, cx = x ?? 0, cy = y ?? 0 }) => !(cx >= 0 && cx <= width && cy >= 0 && cy <= height),
    )
    expect(outside, `seed ${seed}`).toEqual([])
  }
})

test('the references are the works that a text cites, in alphabetical order', () => {
  expect(cite('correctedT', 'minirocket', 'holm')).toBe('Nadeau and Bengio, 2003; Dempster et al., 2021; Holm, 1979')
  expect(referencesIn(`(${cite('resnet', 'unet', 'densenet')})`).map((entry) => entry.split(' ')[0])).toEqual([
    'Çiçek',
    'He',
    'Huang',
  ])
})
