// Counts the colours of a dataset's masks, and notes in what surroundings each is found.
import { gapBetween, type Colours } from './colours'

/** Masks with more colours than this are photographs, so the further ones need no count. */
const MOST_COLOURS = 2 ** 19
/** What JPEG may add to a flat area. */
const FLAT_GAP = 4

export interface Sighting {
  colour: number
  pixels: number
  /** Those whose four neighbours have about the same colour. */
  flat: number
  /** Those with two other colours among their neighbours. Between classes, that is only so where three meet. */
  mixed: number
}

export class ColourSurvey {
  private readonly sightings = new Map<number, Sighting>()
  /** Null once two palettes have disagreed. */
  indices: Map<number, number> | null = new Map()

  add({ pixels, width, indices = new Map<number, number>() }: Colours): void {
    for (const [colour, index] of indices) this.addIndex(colour, index)
    let own: Sighting | undefined = undefined
    for (let at = 0; at < pixels.length; at++) {
      const colour = pixels[at]
      if (own?.colour !== colour) own = this.sightingOf(colour)
      const x = at % width
      const left = x > 0 ? pixels[at - 1] : colour
      const right = x < width - 1 ? pixels[at + 1] : colour
      const above = at >= width ? pixels[at - width] : colour
      const below = at + width < pixels.length ? pixels[at + width] : colour
      own.pixels++
      if (left === colour && right === colour && above === colour && below === colour) {
        own.flat++
        continue
      }
      const others = [left, right, above, below].filter((other) => other !== colour)
      if (others.every((other) => gapBetween(other, colour) <= FLAT_GAP)) own.flat++
      if (others.some((other) => other !== others[0])) own.mixed++
    }
  }

  /** The commonest first. */
  finish(): Sighting[] {
    return [...this.sightings.values()].sort((a, b) => b.pixels - a.pixels || a.colour - b.colour)
  }

  private addIndex(colour: number, index: number): void {
    const { indices } = this
    if (!indices || indices.get(colour) === index) return
    if (indices.has(colour) || [...indices.values()].includes(index)) this.indices = null
    else indices.set(colour, index)
  }

  private sightingOf(colour: number): Sighting {
    const own = this.sightings.get(colour) ?? { colour, pixels: 0, flat: 0, mixed: 0 }
    if (own.pixels === 0 && this.sightings.size < MOST_COLOURS) this.sightings.set(colour, own)
    return own
  }
}
