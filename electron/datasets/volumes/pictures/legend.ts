// Gives the colours of masks their values, and the values of predictions their colours.
import { range } from '#shared/arrays'
import type { Legend } from '#shared/samples/legend'
import { BLACK, greyOf, isGrey, partsOf, WHITE } from './colours'

const ONE = greyOf(1)

export interface Seen {
  /** Those of the classes, the commonest first. */
  colours: readonly number[]
  /** Of the colours that palettes have, if those all agree. */
  indices: ReadonlyMap<number, number> | null
  /** Some mask has both 1 and 255. */
  hasOneBesideWhite: boolean
}

/** From 1 on, in the order of the colours, so that the numbers do not depend on how common each is. */
function numbered(known: Legend['entries'], colours: readonly number[]): Legend['entries'] {
  const free = range(256).filter((value) => value > 0 && known.every((entry) => entry.value !== value))
  const fresh = colours.filter((colour) => known.every((entry) => entry.colour !== colour)).sort((a, b) => a - b)
  return [...known, ...fresh.slice(0, free.length).map((colour, index) => ({ colour, value: free[index] }))]
}

function ofGreys({ colours, hasOneBesideWhite }: Seen): Legend | undefined {
  const areBothBinary = !hasOneBesideWhite && colours.toSorted((a, b) => a - b).join() === [BLACK, ONE, WHITE].join()
  if (!areBothBinary) return undefined
  return { style: 'grey', entries: [WHITE, ONE].map((colour) => ({ colour, value: 255 })) }
}

/** Undefined where each grey is its own value. `like` is the legend of the training data. */
export function legendFor(seen: Seen, like?: Legend): Legend | undefined {
  const { colours, indices } = seen
  if (colours.every(isGrey)) return like ?? ofGreys(seen)
  if (like) {
    return {
      ...like,
      entries: numbered(like.entries, like.style === 'colour' ? colours : colours.filter((own) => !isGrey(own))),
    }
  }
  // A palette that a compressor made has its colours in any order.
  if (indices && (indices.get(BLACK) ?? 0) === 0 && colours.every((own) => indices.has(own) || isGrey(own))) {
    const entries = [...indices].map(([colour, value]) => ({ colour, value }))
    return { style: 'palette', entries: entries.sort((a, b) => a.value - b.value) }
  }
  const background = colours.find((own) => own === BLACK || own === WHITE) ?? colours[0]
  return { style: 'colour', entries: numbered([{ colour: background, value: 0 }], colours) }
}

/** Without an entry, a grey is its own value, and any other colour numbers an object. */
export function valuesOf(pixels: Int32Array, legend: Legend | undefined): Uint8Array | Float32Array {
  const values = new Map(legend?.entries.map(({ colour, value }) => [colour, value]))
  const all = new Float32Array(pixels.length)
  let most = 0
  for (let at = 0; at < pixels.length; at++) {
    const colour = pixels[at]
    all[at] = colour === pixels[at - 1] ? all[at - 1] : (values.get(colour) ?? (isGrey(colour) ? colour & 255 : colour))
    most = Math.max(most, all[at])
  }
  return most > 255 ? all : new Uint8Array(all)
}

/** Red, green and blue for each of 256 values. */
export const paletteOf = ({ entries }: Legend): Uint8Array =>
  Uint8Array.from(
    range(256).flatMap((value) => partsOf(entries.find((entry) => entry.value === value)?.colour ?? greyOf(value))),
  )
