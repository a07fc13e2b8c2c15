// A confusion matrix, shaded by each row's shares.
import { sum } from '../arrays'
import { formatMeanCount } from '../format'
import { MARGIN } from './axes'
import type { Matrix } from './figure'
import type { Block } from './marks'
import { markup, type Markup } from './markup'
import { LINE_HEIGHT, shortened, textAt, titleAt, TO_BASELINE, widthOf } from './text'

const LARGEST_CELL = 60
const TITLE_ROOM = 13
const SHARE_FOR_NAMES = 0.25
const GAP = 3
const DARKEST = [0, 78, 140]
/** From this share on, a cell is dark enough for white type. */
const DARK = 0.65

const shadeOf = (share: number): string =>
  `rgb(${DARKEST.map((level) => Math.round(248 + (level - 248) * share)).join(',')})`

const percentOf = (share: number): string => `${Math.round(100 * share)}%`

export function drawMatrix({ names: whole, counts }: Matrix, width: number): Block {
  const names = shortened(whole, SHARE_FOR_NAMES * width)
  const widest = Math.max(...names.map((name) => widthOf(name)))
  const beside = TITLE_ROOM + widest + GAP
  const cell = Math.min(LARGEST_CELL, (width - 2 * MARGIN - beside) / names.length)
  const side = cell * names.length
  const left = (width + beside - side) / 2
  const bottom = MARGIN + side
  const middleOf = (place: number): number => cell * (place + 0.5)

  const fits = (text: string): boolean => widthOf(text) + 2 <= cell
  const hasCounts = counts.flat().map(formatMeanCount).every(fits)
  const hasShares = fits(percentOf(1)) && (!hasCounts || cell > 2.5 * LINE_HEIGHT)
  function drawCell(count: number, truth: number, predicted: number): Markup {
    const share = count / (sum(counts[truth]) || 1)
    const lines = [...(hasCounts ? [formatMeanCount(count)] : []), ...(hasShares ? [percentOf(share)] : [])]
    const first = MARGIN + middleOf(truth) + TO_BASELINE - (LINE_HEIGHT * (lines.length - 1)) / 2
    const look = { anchor: 'middle', colour: share >= DARK ? '#ffffff' : undefined } as const
    const texts = lines.map((text, line) => textAt(left + middleOf(predicted), first + LINE_HEIGHT * line, text, look))
    return markup`<rect x="${left + cell * predicted}" y="${MARGIN + cell * truth}" width="${cell}" height="${cell}" fill="${shadeOf(share)}" stroke="#ffffff" stroke-width="0.5"/>${texts}`
  }

  const areLevel = names.every(fits)
  const labels = names.map((name, place) => [
    textAt(left - GAP, MARGIN + middleOf(place) + TO_BASELINE, name, { anchor: 'end' }),
    areLevel
      ? textAt(left + middleOf(place), bottom + LINE_HEIGHT, name, { anchor: 'middle' })
      : textAt(left + middleOf(place) + TO_BASELINE, bottom + GAP, name, { anchor: 'end', turn: 90 }),
  ])
  const height = bottom + (areLevel ? LINE_HEIGHT : GAP + widest) + TITLE_ROOM + 2 * MARGIN
  const titles = [
    titleAt(left - beside + 7, MARGIN + side / 2, 'True', side, 90),
    titleAt(left + side / 2, height - 2 * MARGIN, 'Predicted', side),
  ]
  const cells = counts.map((row, truth) => row.map((count, predicted) => drawCell(count, truth, predicted)))
  return { content: markup`${cells}${labels}${titles}`, height }
}
