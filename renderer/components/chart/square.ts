import { lineOf, optionsFor, themed, type Drawing, type Line } from './base'
/** A chart of two shares against each other, with the diagonal to judge it by. */
export function square(across: string, up: string, lines: Line[]): Drawing {
  const diagonal = lineOf(
    undefined,
    [0, 1].map((at) => ({ x: at, y: at })),
    themed('--edge'),
    { borderDash: [4, 4], borderWidth: 1, order: 1, pointHoverRadius: 0 },
  )
  return {
    lines: [...lines, diagonal],
    options: optionsFor({ title: across, min: 0, max: 1 }, { title: up, min: 0, max: 1 }),
  }
}
