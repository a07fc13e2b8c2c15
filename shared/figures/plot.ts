// Lines, dots and areas between two axes.
import {
  across,
  BELOW_AXIS,
  bottomAxis,
  leftAxis,
  MARGIN,
  overhangOf,
  roomBeside,
  scaleFor,
  up,
  type Frame,
} from './axes'
import type { Plot, Series, XY } from './figure'
import { drawSeries, legendOf, type Block, type Placed } from './marks'
import { markup, type Markup } from './markup'

const HEIGHT = { share: 0.55, least: 110, most: 170, mostOfSquare: 260 }
const BETWEEN_TICKS = 38
/** A dot on an axis's end is drawn whole. */
const OVERLAP = 2.5

/** Labelled series of one mark take the looks in turn. */
function lookOf(all: readonly Series[], own: Series): number {
  const alike = all.filter(({ label, mark }) => label !== undefined && mark === own.mark)
  return Math.max(0, alike.indexOf(own))
}

const isWithin = ({ left, right, top, bottom }: Frame, [x, y]: XY): boolean =>
  x >= left - OVERLAP && x <= right + OVERLAP && y >= top - OVERLAP && y <= bottom + OVERLAP

/** An inner svg cuts off what lies outside it, and unlike a clip path needs no id. */
function clipped({ left, right, top, bottom }: Frame, content: Markup): Markup {
  const width = right - left
  const height = bottom - top
  return markup`<svg x="${left}" y="${top}" width="${width}" height="${height}" viewBox="${left} ${top} ${width} ${height}" overflow="hidden">${content}</svg>`
}

export function drawPlot({ x: xAxis, y: yAxis, series, isSquare }: Plot, width: number): Block {
  const points = series.flatMap((own) => own.points)
  const y = scaleFor(
    yAxis,
    points.map((point) => point[1]),
    6,
  )
  const xs = points.map((point) => point[0])
  const x = scaleFor(xAxis, xs, isSquare ? 6 : Math.max(4, Math.floor(width / BETWEEN_TICKS)))

  const room = width - roomBeside(y) - overhangOf(x)
  const length = isSquare ? Math.min(room, HEIGHT.mostOfSquare) : room
  const left = roomBeside(y) + (room - length) / 2
  const looks = series.map((own): Placed => ({ ...own, look: lookOf(series, own) }))
  const legend = legendOf(looks, left, width)
  const top = legend.height + 2 * MARGIN
  const tall = isSquare ? length : Math.min(HEIGHT.most, Math.max(HEIGHT.least, HEIGHT.share * width))
  const frame = { left, right: left + length, top, bottom: top + tall }

  const placed = looks
    .map((own) => ({
      ...own,
      points: own.points
        .map((point): XY => [across(frame, x, point[0]), up(frame, y, point[1])])
        .filter((point) => point.every(Number.isFinite)),
    }))
    .filter((own) => own.points.length > 0)
  const drawn = placed
    .toSorted((a, b) => Number(b.mark === 'area') - Number(a.mark === 'area'))
    .map((own) =>
      own.points.every((point) => isWithin(frame, point)) ? drawSeries(own) : clipped(frame, drawSeries(own)),
    )
  return {
    content: markup`${legend.content}${bottomAxis(frame, x, xAxis.title, width)}${leftAxis(frame, y, yAxis.title)}${drawn}`,
    height: frame.bottom + BELOW_AXIS + MARGIN,
  }
}
