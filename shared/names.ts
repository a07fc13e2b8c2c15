// Names that are shown together, cut down to the parts that tell them apart.
import { sum } from './arrays'

const USUAL_ROOM = 40
const GAP = '…'
/** With the point, so that a decimal number is one word. */
const IN_WORD = /^[\p{L}\p{N}.]/u

export interface Fitting {
  /** In the unit of the room. Unless it is given, each grapheme counts 1. */
  widthOf?: (text: string) => number
  /** What follows a name that would still read like another, such as a run's id. Unless they are given, a count does. */
  tags?: readonly string[]
}

let segmenter: Intl.Segmenter | undefined

/** What a reader takes for one character each, such as a letter with its accent, or a flag. */
export function graphemesOf(text: string): string[] {
  if (/^[ -~]*$/.test(text)) return text.split('')
  segmenter ??= new Intl.Segmenter('en')
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** Each with the spaces and signs that follow it. */
function wordsOf(name: string): string[][] {
  const words: string[][] = []
  let wasInWord = false
  for (const grapheme of graphemesOf(name)) {
    const isInWord = IN_WORD.test(grapheme)
    if (words.length === 0 || (isInWord && !wasInWord)) words.push([])
    words[words.length - 1].push(grapheme)
    wasInWord = isInWord
  }
  return words
}

/** For each name, the places of the pieces at which it parts from some other name. The last comes first. */
function partingsOf(names: readonly string[][]): number[][] {
  type Branches = Map<string, Branches>
  const root: Branches = new Map()
  const paths = names.map((pieces) => {
    let branches = root
    // The empty piece ends a name, so that it parts from a longer one which begins with it.
    return [...pieces, ''].map((piece) => {
      const here = branches
      branches = here.get(piece) ?? new Map<string, Branches>()
      here.set(piece, branches)
      return here
    })
  })
  return paths.map((path) =>
    path.flatMap((branches, place) => (branches.size > 1 ? Math.min(place, path.length - 2) : [])).reverse(),
  )
}

/** Keeps the pieces at `partings`, then both ends, then as much beside those as there is room for. */
function cut(
  pieces: readonly string[],
  partings: readonly number[],
  room: number,
  widthOf: (text: string) => number,
): string {
  const widths = pieces.map((piece) => widthOf(piece))
  if (sum(widths) <= room) return pieces.join('')
  const gapWidth = widthOf(GAP)
  const kept = new Set<number>()
  const isLeftOut = (place: number): boolean => place >= 0 && place < pieces.length && !kept.has(place)
  let used = gapWidth
  const waiting = [...partings, 0, pieces.length - 1]
  for (const place of waiting) {
    // A piece splits the gap that it lies in, shortens it, or fills it.
    const neighbours = [place + 1, place - 1].filter(isLeftOut)
    const cost = widths[place] + gapWidth * (neighbours.length - 1)
    if (kept.has(place) || used + cost > room) continue
    kept.add(place)
    used += cost
    waiting.push(...neighbours)
  }
  return pieces.map((piece, place) => (kept.has(place) ? piece : GAP.repeat(Number(!isLeftOut(place - 1))))).join('')
}

/**
 * Each name within `room`, and no two alike. One that fits stays whole, unless another equals it. The room is only
 * exceeded where it is too small for a tag.
 */
export function shortenNames(names: readonly string[], room = USUAL_ROOM, fitting: Fitting = {}): string[] {
  const { widthOf = (text: string) => graphemesOf(text).length, tags } = fitting
  if (names.every((name) => widthOf(name) <= room) && new Set(names).size === names.length) return [...names]

  const pieces = names.map((name) =>
    wordsOf(name).flatMap((word) => (widthOf(word.join('')) > room / 2 ? word : word.join(''))),
  )
  const partings = partingsOf(pieces)
  const within = (index: number, left: number): string => cut(pieces[index], partings[index], left, widthOf)
  const plain = names.map((_, index) => within(index, room))
  const counts = new Map<string, number>()
  for (const text of plain) counts.set(text, (counts.get(text) ?? 0) + 1)

  const taken = new Set(plain)
  const lastNumbers = new Map<string, number>()
  return plain.map((text, index) => {
    if (counts.get(text) === 1) return text
    const tagged = (tag: string | number): string => `${within(index, room - widthOf(` (${tag})`))} (${tag})`
    let shown = tags ? tagged(tags[index]) : text
    while (taken.has(shown)) {
      const number = (lastNumbers.get(text) ?? 0) + 1
      lastNumbers.set(text, number)
      shown = tagged(number)
    }
    taken.add(shown)
    return shown
  })
}

/** For names that are all different, such as classes, subjects or channels: looks up each one's short form. */
export function shortenerFor(names: readonly string[], room?: number): (name: string) => string {
  const distinct = [...new Set(names)]
  const short = new Map(shortenNames(distinct, room).map((text, index) => [distinct[index], text]))
  return (name) => short.get(name) ?? name
}

/** Looks up a run's short name by its id. Runs that would read alike are followed by their ids. */
export function shortNamesById(runs: readonly { id: string; name: string }[], room?: number): (id: string) => string {
  const ids = runs.map(({ id }) => id)
  const names = runs.map(({ name }) => name)
  const short = new Map(shortenNames(names, room, { tags: ids }).map((text, index) => [ids[index], text]))
  return (id) => short.get(id) ?? id
}
