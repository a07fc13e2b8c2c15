// Axes and marks for a report's figures, as SVG that needs no script.
import { range } from '../arrays'
import { formatCount } from '../format'
import { markup, type Markup } from '../figures/markup'

export const WIDTH = 420

const HEIGHT = 240

export const EDGES = { left: 52, right: 14, top: 10, bottom: 38 }

interface Scale {
  ticks: number[]
  at: (value: number) => number
}

/** From `start` to `end` on the page, with ticks at round values. */
export function scaleFor(values: readonly number[], start: number, end: number): Scale {
  const least = Math.min(...values)
  const most = Math.max(...values)
  const pad = most > least ? (most - least) / 25 : Math.abs(most) / 20 || 1
  const low = least - pad
  const high = most + pad
  const power = 10 ** Math.floor(Math.log10((high - low) / 5))
  const stride = power * ([1, 2, 5].find((times) => (high - low) / (times * power) <= 6) ?? 10)
  const first = Math.ceil(low / stride)
  return {
    ticks: range(Math.floor(high / stride) - first + 1).map((index) =>
      Number(((first + index) * stride).toPrecision(10)),
    ),
    at: (value) => start + ((end - start) * (value - low)) / (high - low),
  }
}

export const tickText = (value: number): string => (Math.abs(value) >= 1000 ? formatCount(value) : String(value))

export const figure = (caption: string, drawing: Markup, width = WIDTH, height = HEIGHT): Markup =>
  markup`<figure><svg viewBox="0 0 ${width} ${height}" role="img" aria-label="${caption}">${drawing}</svg><figcaption>${caption}</figcaption></figure>`

export type XY = readonly [x: number, y: number]

export function plot(
  caption: string,
  along: string,
  points: readonly XY[],
  draw: (place: (point: XY) => XY) => Markup[],
  isWhole = false,
): Markup {
  const bottom = HEIGHT - EDGES.bottom
  const right = WIDTH - EDGES.right
  const x = scaleFor(
    points.map((point) => point[0]),
    EDGES.left,
    right,
  )
  const y = scaleFor(
    points.map((point) => point[1]),
    bottom,
    EDGES.top,
  )
  const rules = y.ticks.map(
    (tick) =>
      markup`<line class="rule" x1="${EDGES.left}" x2="${right}" y1="${y.at(tick)}" y2="${y.at(tick)}"/><text x="${EDGES.left - 6}" y="${y.at(tick) + 4}" text-anchor="end">${tickText(tick)}</text>`,
  )
  const labels = x.ticks
    .filter((tick) => !isWhole || Number.isInteger(tick))
    .map((tick) => markup`<text x="${x.at(tick)}" y="${bottom + 15}" text-anchor="middle">${tickText(tick)}</text>`)
  const title = markup`<text x="${(EDGES.left + right) / 2}" y="${HEIGHT - 5}" text-anchor="middle">${along}</text>`
  return figure(caption, markup`${rules}${labels}${title}${draw(([across, up]) => [x.at(across), y.at(up)])}`)
}

export const path = (points: readonly XY[]): Markup[] => points.map(([x, y]) => markup`${x},${y} `)

export const dot = ([x, y]: XY, colour: string): Markup =>
  markup`<circle cx="${x}" cy="${y}" r="3.5" fill="${colour}"/>`
