// The tagged elements that a MAT file of version 5 to 7 is made of.
import { InputError } from '#shared/errors'
import type { ReadBytes } from './bytes'

export const MATRIX = 14
export const COMPRESSED = 15

/** The file, or one variable of it that was compressed. */
export interface Store {
  path: string
  isLittle: boolean
  read: ReadBytes
}

export interface Element {
  type: number
  /** Of its content. */
  start: number
  size: number
  /** Where the following element starts. */
  next: number
}

export const damaged = (place: string, why: string): InputError =>
  new InputError(`${place}: the MAT file is damaged or cut short (${why}). Copy or save it again.`)

export function bytesAt({ read }: Store, start: number, size: number): Buffer {
  const bytes = Buffer.allocUnsafe(size)
  read(bytes, start)
  return bytes
}

export const wordAt = (bytes: Buffer, offset: number, isLittle: boolean): number =>
  isLittle ? bytes.readUInt32LE(offset) : bytes.readUInt32BE(offset)

/** It must be over by `end`. */
export function elementAt(store: Store, position: number, end: number, place: string): Element {
  if (position + 8 > end) throw damaged(place, 'a part of it is missing')
  const tag = bytesAt(store, position, 8)
  const type = wordAt(tag, 0, store.isLittle)
  // Up to four bytes are kept in the tag itself.
  const smallSize = type >>> 16
  if (smallSize > 4) throw damaged(place, 'a tag makes no sense')
  if (smallSize > 0) return { type: type & 0xffff, start: position + 4, size: smallSize, next: position + 8 }
  const size = wordAt(tag, 4, store.isLittle)
  const start = position + 8
  if (start + size > end) throw damaged(place, 'a part claims more bytes than there are')
  return { type, start, size, next: start + (type === COMPRESSED ? size : 8 * Math.ceil(size / 8)) }
}

export interface Parts {
  position: () => number
  element: () => Element
  /** The content of the next element, which is part of a header. */
  bytes: (most: number) => Buffer
  words: (most: number) => number[]
  name: () => string
}

const MOST_NAME_BYTES = 4096

export const untilZero = (bytes: Buffer): string => bytes.toString().split('\0', 1)[0]

/** Takes the elements inside another in turn. */
export function partsOf(store: Store, { start, size }: Element, place: string): Parts {
  let position = start
  function element(): Element {
    const found = elementAt(store, position, start + size, place)
    position = found.next
    return found
  }
  function bytes(most: number): Buffer {
    const found = element()
    if (found.size > most) throw damaged(place, 'the header of an array is too long')
    return bytesAt(store, found.start, found.size)
  }
  function words(most: number): number[] {
    const all = bytes(4 * most)
    return Array.from({ length: all.length >> 2 }, (_, index) => wordAt(all, 4 * index, store.isLittle))
  }
  return { position: () => position, element, bytes, words, name: () => untilZero(bytes(MOST_NAME_BYTES)) }
}
