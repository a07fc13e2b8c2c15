// CCITT's compression of black and white (ITU-T T.4 and T.6), which MATLAB and scanners use for masks and pages.
import type { Codec } from './codecs'
import { codesOf, RUNS, SHORTEST_MAKE_UP, type Codes } from './fax-codes'

/** Values of the tag Compression. */
export const FAX = { runs: 2, group3: 3, group4: 4 }

const PASS = 4
const HORIZONTAL = 5
/** The first seven put a change from 3 before to 3 after the one in the row above. */
const MODES = codesOf('0000010 000010 010 1 011 000011 0000011 0001 001', (index) => index - 3)
const LONGEST_CODE = 13
const END_OF_LINE_ZEROS = 11

class Bits {
  private at = 0
  constructor(private readonly bytes: Uint8Array) {}

  next(): number {
    if (this.at >= 8 * this.bytes.length) throw new Error('the fax codes end early')
    return (this.bytes[this.at >> 3] >> (7 - (this.at++ & 7))) & 1
  }

  code(codes: Codes): number {
    for (let key = 1; key < 2 ** LONGEST_CODE;) {
      key = 2 * key + this.next()
      const value = codes.get(key)
      if (value !== undefined) return value
    }
    throw new Error('invalid fax code')
  }

  run(colour: number): number {
    for (let total = 0; ;) {
      const part = this.code(RUNS[colour])
      total += part
      if (part < SHORTEST_MAKE_UP) return total
    }
  }

  toNextByte(): void {
    this.at = 8 * Math.ceil(this.at / 8)
  }

  pastEndOfLine(): void {
    for (let zeros = 0; ; zeros++) {
      if (this.next() === 0) continue
      if (zeros >= END_OF_LINE_ZEROS) return
      zeros = -1
    }
  }
}

/** A row is the places where its colour changes, first to black. */
type Changes = number[]

function change(row: Changes, place: number, width: number): number {
  if (place < (row.at(-1) ?? 0) || place > width || row.length > width + 2) {
    throw new Error('a row has the wrong length')
  }
  row.push(place)
  return place
}

function rowOfRuns(bits: Bits, width: number): Changes {
  const row: Changes = []
  for (let place = 0; place < width;) place = change(row, place + bits.run(row.length % 2), width)
  return row
}

function rowBelow(above: Changes, bits: Bits, width: number): Changes {
  const row: Changes = []
  for (let place = -1, next = 0; place < width;) {
    const colour = row.length % 2
    while (next < above.length && above[next] <= place) next++
    // The first change above that lies further right and is to the other colour.
    const match = next + Number(next % 2 !== colour)
    const mode = bits.code(MODES)
    if (mode === PASS) place = above.at(match + 1) ?? width
    else if (mode === HORIZONTAL) {
      place = change(row, Math.max(0, place) + bits.run(colour), width)
      place = change(row, place + bits.run(1 - colour), width)
    } else place = change(row, (above.at(match) ?? width) + mode, width)
  }
  return row
}

function draw(row: Changes, bytes: Uint8Array, width: number): void {
  for (let index = 0; index < row.length; index += 2) {
    const end = row.at(index + 1) ?? width
    for (let place = row[index]; place < end; place++) bytes[place >> 3] |= 128 >> (place & 7)
  }
}

/** With `hasTwoDimensions`, a bit before each row of Group 3 says how that is coded. */
export function faxCodec(compression: number, hasTwoDimensions: boolean, width: number): Codec {
  const rowBytes = Math.ceil(width / 8)
  return (packed, _, needed) => {
    const bits = new Bits(packed)
    const output = new Uint8Array(needed)
    let row: Changes = []
    for (let start = 0; start < needed; start += rowBytes) {
      if (compression === FAX.runs) bits.toNextByte()
      if (compression === FAX.group3) bits.pastEndOfLine()
      const isBelow =
        compression === FAX.group4 || (compression === FAX.group3 && hasTwoDimensions && bits.next() === 0)
      row = isBelow ? rowBelow(row, bits, width) : rowOfRuns(bits, width)
      draw(row, output.subarray(start), width)
    }
    return output
  }
}
