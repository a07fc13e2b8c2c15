// A chart as a file.
import { csvLine } from '#shared/csv'
import { fontFamily, themed, type Line, type XYChart } from './base'

const MARGIN = 14
const LINE_HEIGHT = 18
const SWATCH = 9
const PIXEL_RATIO = 2
const MOST_IN_LEGEND = 24

export const linesAsCsv = (lines: readonly Line[], [x, y]: readonly string[]): string =>
  csvLine(['line', x, y]) +
  lines
    .flatMap(({ label, data }) => (label === undefined ? [] : data.map((point) => csvLine([label, point.x, point.y]))))
    .join('')

/** With the title and a legend, which the window shows outside the canvas. */
export function chartAsPng(chart: XYChart, title: string): Promise<Blob> {
  const canvas = document.createElement('canvas')
  const pen = canvas.getContext('2d')
  if (!pen) throw new Error('The picture could not be drawn.')
  const small = `11px ${fontFamily()}`
  pen.font = small
  let left = MARGIN
  let row = 0
  const legend = chart.data.datasets
    .flatMap(({ label, borderColor }) =>
      label !== undefined && typeof borderColor === 'string' ? { label, colour: borderColor } : [],
    )
    .slice(0, MOST_IN_LEGEND)
    .map((entry) => {
      const width = pen.measureText(entry.label).width + 3 * SWATCH
      if (left > MARGIN && left + width > chart.width) {
        left = MARGIN
        row++
      }
      left += width
      return { ...entry, left: left - width, row }
    })
  const legendTop = 2 * MARGIN + LINE_HEIGHT + chart.height
  canvas.width = PIXEL_RATIO * (chart.width + 2 * MARGIN)
  canvas.height = PIXEL_RATIO * (legendTop + (row + 1) * LINE_HEIGHT)

  pen.scale(PIXEL_RATIO, PIXEL_RATIO)
  pen.fillStyle = themed('--surface')
  pen.fillRect(0, 0, canvas.width, canvas.height)
  Object.assign(pen, { fillStyle: themed('--text'), font: `600 13px ${fontFamily()}`, textBaseline: 'top' })
  pen.fillText(title, MARGIN, MARGIN, chart.width)
  const usual = chart.options.devicePixelRatio
  const redrawAt = (ratio: number | undefined): void => {
    chart.options.devicePixelRatio = ratio
    chart.resize()
  }
  redrawAt(PIXEL_RATIO)
  pen.drawImage(chart.canvas, MARGIN, MARGIN + LINE_HEIGHT, chart.width, chart.height)
  redrawAt(usual)
  pen.font = small
  for (const entry of legend) {
    const top = legendTop - 6 + entry.row * LINE_HEIGHT
    pen.fillStyle = entry.colour
    pen.fillRect(entry.left, top + 1, SWATCH, SWATCH)
    pen.fillStyle = themed('--muted')
    pen.fillText(entry.label, entry.left + SWATCH + 4, top)
  }
  return new Promise((resolve, reject) =>
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error('The picture could not be made.')))),
  )
}
