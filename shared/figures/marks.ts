// Lines, dots and their legend. Series differ in dashes and shapes too, so that they can be told apart without colour.
import { plural } from '../format'
import { MARGIN } from './axes'
import type { Series, XY } from './figure'
import { markup, type Markup } from './markup'
import { LINE_HEIGHT, shortened, textAt, TO_BASELINE, widthOf } from './text'

const DASHES = ['none', '4 1.5', '1 1.5', '5 1.5 1 1.5', '8 2']
const SHAPES = [
  (x: number, y: number, size: number) => markup`<circle cx="${x}" cy="${y}" r="${size}"/>`,
  (x: number, y: number, size: number) =>
    markup`<path d="M${x} ${y - 1.3 * size}l${1.2 * size} ${2.1 * size}h${-2.4 * size}z"/>`,
  (x: number, y: number, size: number) =>
    markup`<path d="M${x - 0.9 * size} ${y - 0.9 * size}h${1.8 * size}v${1.8 * size}h${-1.8 * size}z"/>`,
]
const DOT = { usual: 1.9, small: 1.1, mostOfUsual: 150 }
const KEY_WIDTH = 14
const GAP = 9
const MOST_IN_LEGEND = 24

/** A series whose points are places on the page. */
export interface Placed extends Series {
  /** Which of the dashes and shapes it has. */
  look: number
}

const listed = (points: readonly XY[]): Markup[] => points.map(([x, y]) => markup`${x},${y} `)

export function drawSeries({ mark, points, colour, opacity = 1, look }: Placed): Markup {
  const size = points.length > DOT.mostOfUsual ? DOT.small : DOT.usual
  const line = (thickness: number, dashes: string): Markup =>
    markup`<polyline points="${listed(points)}" fill="none" stroke="${colour}" stroke-width="${thickness}" stroke-dasharray="${dashes}" stroke-opacity="${opacity}" stroke-linejoin="round"/>`
  const dots = (): Markup =>
    markup`<g fill="${colour}" fill-opacity="${opacity}">${points.map(([x, y]) => SHAPES[look % SHAPES.length](x, y, size))}</g>`
  const draw = {
    line: () => (points.length === 1 ? dots() : line(1, DASHES[look % DASHES.length])),
    dots,
    'line and dots': () => markup`${line(0.75, DASHES[0])}${dots()}`,
    area: () => markup`<polygon points="${listed(points)}" fill="${colour}" fill-opacity="${opacity}"/>`,
    guide: () => line(0.5, '2.5 2'),
  }
  return draw[mark]()
}

function keyFor(series: Placed, x: number, y: number): Markup {
  const ends: XY[] = [
    [x, y],
    [x + KEY_WIDTH, y],
  ]
  const middle: XY[] = [[x + KEY_WIDTH / 2, y]]
  const box: XY[] = [...ends.map(([own]): XY => [own, y - 3]), ...ends.toReversed().map(([own]): XY => [own, y + 3])]
  const parts: Record<Series['mark'], Pick<Series, 'mark' | 'points'>[]> = {
    line: [{ mark: 'line', points: ends }],
    dots: [{ mark: 'dots', points: middle }],
    'line and dots': [
      { mark: 'line', points: ends },
      { mark: 'dots', points: middle },
    ],
    area: [{ mark: 'area', points: box }],
    guide: [{ mark: 'guide', points: ends }],
  }
  const lookOf = ({ mark }: Pick<Series, 'mark'>): number => (mark === 'line' && series.mark !== mark ? 0 : series.look)
  return markup`${parts[series.mark].map((part) => drawSeries({ ...series, ...part, look: lookOf(part) }))}`
}

/** A drawn part of a figure. */
export interface Block {
  content: Markup
  height: number
}

/** In rows from the top of the figure. They begin at `indent` where every entry fits after that. */
export function legendOf(series: readonly Placed[], indent: number, width: number): Block {
  const labelled = series.flatMap(({ label, ...rest }) => (label === undefined ? [] : { label, ...rest }))
  const beforeLabel = KEY_WIDTH + 3
  const fits = labelled.every(({ label }) => indent + beforeLabel + widthOf(label) <= width - MARGIN)
  const start = fits ? indent : MARGIN
  let x = start
  let y = MARGIN + LINE_HEIGHT / 2

  function entry(text: string, own?: Placed): Markup {
    const taken = beforeLabel + widthOf(text)
    if (x > start && x + taken > width - MARGIN) {
      x = start
      y += LINE_HEIGHT
    }
    const drawn = markup`${own !== undefined && keyFor(own, x, y)}${textAt(x + beforeLabel, y + TO_BASELINE, text)}`
    x += taken + GAP
    return drawn
  }
  const texts = shortened(
    labelled.map(({ label }) => label),
    width - MARGIN - start - beforeLabel,
  )
  const entries = labelled.slice(0, MOST_IN_LEGEND).map((own, place) => entry(texts[place], own))
  const unnamed = labelled.length - entries.length
  if (unnamed > 0) entries.push(entry(`and ${plural(unnamed, 'other')}`))
  return { content: markup`${entries}`, height: labelled.length > 0 ? y + LINE_HEIGHT / 2 : 0 }
}
