// A chart of the window as a figure for print: the same lines between the same ends, in colours for white paper.
import type { Scale } from 'chart.js'
import { GREY, INK, type Axis, type Plot, type Series, type XY } from '#shared/figures/figure'
import { colourOf } from '#shared/palette'
import { themed, type Line, type XYChart } from './base'

/** A chart's colours have six digits, and perhaps two more for their opacity. */
function inkOf({ borderColor, backgroundColor, fill }: Line): Pick<Series, 'colour' | 'opacity'> {
  const given = fill ? backgroundColor : borderColor
  const [, colour = GREY, alpha = 'ff'] = /^(#\w{6})(\w\w)?$/.exec(typeof given === 'string' ? given : '') ?? []
  const printed = new Map([
    [themed('--text'), INK],
    [themed('--muted'), GREY],
    [themed('--edge'), GREY],
    [themed('--accent'), colourOf(0)],
  ])
  return { colour: printed.get(colour) ?? colour, opacity: Number.parseInt(alpha, 16) / 255 }
}

function markOf({ showLine, borderDash, pointRadius, label }: Line): Series['mark'] {
  if (showLine === false) return 'dots'
  if (borderDash && label === undefined) return 'guide'
  return pointRadius === 0 ? 'line' : 'line and dots'
}

const pointsOf = ({ data }: Line): XY[] => data.map(({ x, y }) => [x, y])

/** A band is two lines without width, of which the second is filled back to the first. */
function seriesOf(line: Line, place: number, lines: readonly Line[]): Series[] {
  const own = { label: line.label, ...inkOf(line) }
  if (line.fill === '-1') {
    return [{ ...own, mark: 'area', points: [...pointsOf(lines[place - 1]), ...pointsOf(line).reverse()] }]
  }
  const isUnseen = line.borderWidth === 0 && line.showLine !== false
  return isUnseen ? [] : [{ ...own, mark: markOf(line), points: pointsOf(line) }]
}

function axisOf(chart: XYChart, name: 'x' | 'y', untitled: string): Axis {
  const scale: Scale = chart.scales[name]
  const { title, ticks } = chart.options.scales?.[name] ?? {}
  return {
    title: title?.display ? String(title.text) : untitled,
    min: scale.min,
    max: scale.max,
    isLog: scale.type === 'logarithmic',
    format: (value) => String(ticks?.callback?.call(scale, value, 0, []) ?? ''),
  }
}

/** A figure has no heading, so the chart's title names an upright axis that has no name. */
export function chartAsPlot(chart: XYChart, title: string): Plot {
  const x = axisOf(chart, 'x', '')
  const y = axisOf(chart, 'y', title)
  return {
    kind: 'plot',
    x,
    y,
    series: chart.data.datasets.flatMap(seriesOf),
    isSquare: [x, y].every(({ min, max }) => min === 0 && max === 1),
  }
}
