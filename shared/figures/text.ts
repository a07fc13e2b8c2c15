// Type in a figure. All lengths are in points.
import { sum } from '../arrays'
import { shortenNames } from '../names'
import { markup, type Markup } from './markup'

export const FONT = 'Arial, Helvetica, Liberation Sans, sans-serif'
export const TYPE = { small: 7, title: 8 }
export const LINE_HEIGHT = 9.5

/** From the middle of a line of small type down to its baseline. Not every editor knows `dominant-baseline`. */
export const TO_BASELINE = 2.5

/** Rounded up from Arial's, in ems. Nothing here can ask a font. */
function emsOf(character: string): number {
  if (/[ijl.,:;'|! ftI]/.test(character)) return 0.28
  if (/[r()[\]-]/.test(character)) return 0.34
  if (/[a-ln-vx-z\d_–−±]/.test(character)) return 0.56
  return /[A-LN-VX-Zw=+<>\u00c0-\u04ff]/.test(character) ? 0.74 : 1
}

/** A machine without Arial may put a wider font in its place. */
const SLACK = 1.12

export const widthOf = (text: string, size = TYPE.small): number => SLACK * size * sum(Array.from(text, emsOf))

/** Texts that are drawn together, each within `room` and no two alike. */
export const shortened = (texts: readonly string[], room: number, size = TYPE.small): string[] =>
  shortenNames(texts, room, { widthOf: (text) => widthOf(text, size) })

/** XML has no way to write most control characters, and some others would turn the text around. */
export const legible = (text: string): string => text.replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}\uFFFE\uFFFF]/gu, '\uFFFD')

interface Setting {
  anchor?: 'middle' | 'end'
  size?: number
  /** In degrees, anticlockwise. */
  turn?: number
  colour?: string
}

export function textAt(x: number, y: number, text: string, { anchor, size, turn, colour }: Setting = {}): Markup {
  const attributes = [
    anchor !== undefined && markup` text-anchor="${anchor}"`,
    size !== undefined && markup` font-size="${size}"`,
    turn !== undefined && markup` transform="rotate(${-turn} ${x} ${y})"`,
    colour !== undefined && markup` fill="${colour}"`,
  ]
  return markup`<text x="${x}" y="${y}"${attributes}>${legible(text)}</text>`
}

/** The title of an axis, about its middle. */
export const titleAt = (x: number, y: number, text: string, room: number, turn?: number): Markup =>
  textAt(x, y, shortened([text], room, TYPE.title)[0], { anchor: 'middle', size: TYPE.title, turn })
