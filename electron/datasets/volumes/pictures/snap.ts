// Gives each stray pixel of a mask the colour of a class.
import { nearestOf, type Colours } from './colours'

/** How far a stray pixel looks for the classes that it lies between. */
const REACH = 3

/** Whether a pixel's eight neighbours are all like it. */
function isInside(pixels: Int32Array, width: number, at: number): boolean {
  for (let row = at - width; row <= at + width; row += width) {
    if (pixels[row - 1] !== pixels[at] || pixels[row] !== pixels[at] || pixels[row + 1] !== pixels[at]) return false
  }
  return true
}

/** The nearest class. But an edge between black and white does not become a line of a grey class that is not there. */
export function snapped({ pixels, width }: Colours, classes: readonly number[]): Int32Array {
  let last = { from: -1, to: -1 }
  const nearest = pixels.map((colour) => {
    if (colour !== last.from) last = { from: colour, to: nearestOf(classes, colour) }
    return last.to
  })
  if (classes.length < 3) return nearest

  const inside = new Uint8Array(pixels.length).map((_, at) => Number(isInside(nearest, width, at)))
  return nearest.map((own, at) => {
    if (inside[at]) return own
    const x = at % width
    const around = new Set<number>()
    for (let row = at - x - REACH * width; row <= at + REACH * width; row += width) {
      for (let other = row + Math.max(0, x - REACH); other <= row + Math.min(width - 1, x + REACH); other++) {
        if (inside[other]) around.add(nearest[other])
      }
    }
    const isThinClass =
      pixels[at] === own && [at - 1, at + 1, at - width, at + width].some((next) => pixels[next] === own)
    return around.size < 2 || around.has(own) || isThinClass ? own : nearestOf([...around], pixels[at])
  })
}
