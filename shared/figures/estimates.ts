// A forest plot: named estimates with their intervals.
import { across, BELOW_AXIS, bottomAxis, MARGIN, overhangOf, scaleFor } from './axes'
import { GREY, type Estimates } from './figure'
import { drawSeries, legendOf, type Block, type Placed } from './marks'
import { markup } from './markup'
import { shortened, textAt, TO_BASELINE, widthOf } from './text'

const ROW_HEIGHT = 11
const SHARE_FOR_NAMES = 0.45
/** With more rows, faint lines lead the eye from a name to its dot. */
const MOST_UNRULED = 3
const AFTER_NAMES = 6
const BETWEEN_TICKS = 32

export function drawEstimates({ x: axis, rows, guide }: Estimates, width: number): Block {
  const names = shortened(
    rows.map(({ name }) => name),
    SHARE_FOR_NAMES * width,
  )
  const left = MARGIN + Math.max(0, ...names.map((name) => widthOf(name))) + AFTER_NAMES
  const values = [...rows.flatMap(({ value, interval }) => [value, ...(interval ?? [])]), ...(guide ? [guide.at] : [])]
  const x = scaleFor(axis, values, Math.max(4, Math.floor((width - left) / BETWEEN_TICKS)))

  const level: Placed = { label: guide?.label, mark: 'guide', colour: GREY, points: [], look: 0 }
  const legend = legendOf([level], left, width)
  const top = legend.height + MARGIN
  const frame = { left, right: width - overhangOf(x), top, bottom: top + ROW_HEIGHT * (rows.length + 0.3) }

  const drawn = rows.map(({ value, interval, colour }, row) => {
    const y = top + ROW_HEIGHT * (row + 0.5)
    const marked = (mark: Placed['mark'], at: readonly number[]): Placed => ({
      mark,
      colour,
      look: 0,
      points: at.map((own) => [across(frame, x, own), y]),
    })
    return markup`${[
      textAt(left - AFTER_NAMES, y + TO_BASELINE, names[row], { anchor: 'end' }),
      rows.length > MOST_UNRULED &&
        markup`<path d="M${left} ${y}H${frame.right}" stroke="#e4e4e4" stroke-width="0.4"/>`,
      interval ? drawSeries(marked('line', interval)) : false,
      drawSeries(marked('dots', [value])),
    ]}`
  })
  const line =
    guide !== undefined &&
    drawSeries({ ...level, points: [frame.top, frame.bottom].map((y) => [across(frame, x, guide.at), y]) })
  return {
    content: markup`${legend.content}${bottomAxis(frame, x, axis.title, width)}${line}${drawn}`,
    height: frame.bottom + BELOW_AXIS + MARGIN,
  }
}
