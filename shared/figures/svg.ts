// A figure as SVG of a given width in print. Its units are points, its text stays text, and it needs no other file.
import { drawEstimates } from './estimates'
import { INK, type Drawing, type Figure } from './figure'
import type { Block } from './marks'
import { markup, type Markup } from './markup'
import { drawMatrix } from './matrix'
import { drawPlot } from './plot'
import { FONT, legible, TYPE } from './text'

const POINTS_A_MILLIMETRE = 72 / 25.4

function draw(drawing: Drawing, width: number): Block {
  if (drawing.kind === 'plot') return drawPlot(drawing, width)
  return drawing.kind === 'matrix' ? drawMatrix(drawing, width) : drawEstimates(drawing, width)
}

/** It has no style sheet, since editors of figures read attributes more reliably. */
export function svgOf({ caption, drawing }: Omit<Figure, 'name'>, millimetres: number): Markup {
  const width = millimetres * POINTS_A_MILLIMETRE
  const { content, height } = draw(drawing, width)
  return markup`<svg xmlns="http://www.w3.org/2000/svg" width="${millimetres}mm" height="${height / POINTS_A_MILLIMETRE}mm" viewBox="0 0 ${width} ${height}" role="img" font-family="${FONT}" font-size="${TYPE.small}" fill="${INK}"><title>${legible(caption)}</title><rect width="${width}" height="${height}" fill="#ffffff"/>${content}</svg>`
}

export const svgFileOf = (figure: Omit<Figure, 'name'>, millimetres: number): string =>
  `<?xml version="1.0" encoding="UTF-8"?>\n${svgOf(figure, millimetres).text}\n`
