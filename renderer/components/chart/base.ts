// What every chart has in common.
import {
  Chart,
  Filler,
  LinearScale,
  LineController,
  LineElement,
  LogarithmicScale,
  PointElement,
  Tooltip,
  type ChartDataset,
  type ChartOptions,
} from 'chart.js'
import { logTicks } from '#shared/figures/axes'

Chart.register(LineController, LineElement, PointElement, LinearScale, LogarithmicScale, Filler, Tooltip)

export type XY = { x: number; y: number }
export type XYChart = Chart<'line', XY[]>
/** One without a label is only decoration. */
export type Line = ChartDataset<'line', XY[]>

export interface Drawing {
  lines: Line[]
  options: ChartOptions<'line'>
}

export interface AxisLook {
  title?: string
  min?: number
  max?: number
  isLog?: boolean
  format?: (value: number) => string
}

export const themed = (name: string): string => getComputedStyle(document.documentElement).getPropertyValue(name).trim()
export const fontFamily = (): string => getComputedStyle(document.body).fontFamily

type Scale = NonNullable<NonNullable<ChartOptions<'line'>['scales']>[string]>

const PLAIN = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 9 })

const labelFor = (value: number): string =>
  value !== 0 && (Math.abs(value) < 1e-4 || Math.abs(value) >= 1e7)
    ? Number(value.toPrecision(6)).toExponential()
    : PLAIN.format(value)

function scaleFor({ title, min, max, isLog, format = labelFor }: AxisLook, mostTicks: number): Scale {
  const color = themed('--muted')
  const font = { family: fontFamily(), size: 11 }
  return {
    type: isLog ? 'logarithmic' : 'linear',
    min,
    max,
    ...(isLog && {
      afterBuildTicks: (axis) => (axis.ticks = logTicks(axis.min, axis.max, mostTicks).map((value) => ({ value }))),
    }),
    grid: { color: themed('--line'), tickLength: 4 },
    border: { display: false },
    ticks: {
      color,
      font,
      maxTicksLimit: mostTicks,
      maxRotation: 0,
      includeBounds: false,
      callback: (value) => format(Number(value)),
    },
    title: { display: title !== undefined, text: title, color, font, padding: 0 },
  }
}

export const optionsFor = (x: AxisLook, y: AxisLook): ChartOptions<'line'> => ({
  animation: false,
  maintainAspectRatio: false,
  interaction: { mode: 'nearest', intersect: false },
  scales: { x: scaleFor(x, x.isLog ? 6 : 11), y: scaleFor(y, 6) },
  plugins: {
    tooltip: {
      filter: ({ dataset }) => dataset.label !== undefined,
      callbacks: {
        title: (items) =>
          items
            .slice(0, 1)
            .map(({ parsed }) => `${x.title} ${x.format?.(parsed.x ?? 0) ?? Number(parsed.x?.toFixed(3))}`),
        label: ({ dataset, parsed }) =>
          dataset.pointStyle === 'crossRot' ? `${dataset.label}` : `${dataset.label}: ${parsed.y?.toPrecision(4)}`,
      },
    },
  },
})

export const lineOf = (label: string | undefined, data: XY[], colour: string, look: Partial<Line> = {}): Line => ({
  label,
  data,
  borderColor: colour,
  backgroundColor: colour,
  borderWidth: 1.5,
  pointRadius: 0,
  ...look,
})

const isInOrder = ({ data }: Line): boolean => data.every(({ x }, index) => index === 0 || x >= data[index - 1].x)

/** Chart.js is quicker if it need not parse the points, but then takes them for sorted, and draws only some that are not. */
export function showOn(chart: XYChart, { lines, options }: Drawing): void {
  chart.data.datasets = lines
  chart.options = { ...options, ...(lines.every(isInOrder) && { parsing: false }) }
  chart.update()
}

export const newChart = (canvas: HTMLCanvasElement): XYChart =>
  new Chart<'line', XY[]>(canvas, { type: 'line', data: { datasets: [] }, options: { maintainAspectRatio: false } })
