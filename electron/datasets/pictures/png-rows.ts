// From a PNG's unpacked rows to its values: undoes the filters and the interlacing.
import { unpackBits } from '../volumes/formats/tiff/bits'

export interface Layout {
  height: number
  width: number
  bits: number
  /** The values of a pixel. */
  samples: number
  isInterlaced: boolean
}

type Pass = [left: number, top: number, across: number, down: number]

const WHOLE: Pass[] = [[0, 0, 1, 1]]
const ADAM7: Pass[] = [
  [0, 0, 8, 8],
  [4, 0, 8, 8],
  [0, 4, 4, 8],
  [2, 0, 4, 4],
  [0, 2, 2, 4],
  [1, 0, 2, 2],
  [0, 1, 1, 2],
]

function passesOf(layout: Layout): { pass: Pass; rows: number; columns: number; rowBytes: number }[] {
  const { height, width, bits, samples, isInterlaced } = layout
  return (isInterlaced ? ADAM7 : WHOLE).flatMap((pass) => {
    const [left, top, across, down] = pass
    const rows = Math.ceil((height - top) / down)
    const columns = Math.ceil((width - left) / across)
    return rows > 0 && columns > 0 ? { pass, rows, columns, rowBytes: Math.ceil((columns * samples * bits) / 8) } : []
  })
}

/** Each row starts with a byte that names its filter. */
export const filteredBytes = (layout: Layout): number =>
  passesOf(layout).reduce((total, { rows, rowBytes }) => total + rows * (rowBytes + 1), 0)

/** Undoes a filter in place. `back` is the bytes of a pixel. */
type Filter = (row: Uint8Array, above: Uint8Array, back: number) => void

const none: Filter = () => {}

const sub: Filter = (row, _, back) => {
  for (let i = back; i < row.length; i++) row[i] += row[i - back]
}

const up: Filter = (row, above) => {
  for (let i = 0; i < row.length; i++) row[i] += above[i]
}

const average: Filter = (row, above, back) => {
  for (let i = 0; i < back; i++) row[i] += above[i] >> 1
  for (let i = back; i < row.length; i++) row[i] += (row[i - back] + above[i]) >> 1
}

/** The choice among the three neighbours is made without branches, which noisy pictures would make slow. */
const paeth: Filter = (row, above, back) => {
  for (let first = 0; first < back; first++) {
    let left = 0
    let corner = 0
    for (let i = first; i < row.length; i += back) {
      const over = above[i]
      const threshold = 3 * corner - left - over
      const swap = (left ^ over) & ((over - left) >> 31)
      const low = left ^ swap
      const high = over ^ swap
      const lowOrCorner = low ^ ((low ^ corner) & ((threshold - high) >> 31))
      const nearest = high ^ ((high ^ lowOrCorner) & ((low - threshold) >> 31))
      left = (row[i] + nearest) & 255
      row[i] = left
      corner = over
    }
  }
}

const FILTERS: (Filter | undefined)[] = [none, sub, up, average, paeth]

function unfilter(filtered: Uint8Array, rows: number, rowBytes: number, back: number): Uint8Array {
  const bytes = new Uint8Array(rows * rowBytes)
  let above = new Uint8Array(rowBytes)
  for (let index = 0, from = 0; index < rows; index++, from += rowBytes + 1) {
    const filter = FILTERS[filtered[from]]
    if (!filter) throw new Error(`unknown filter ${filtered[from]}`)
    const row = bytes.subarray(index * rowBytes, (index + 1) * rowBytes)
    row.set(filtered.subarray(from + 1, from + 1 + rowBytes))
    filter(row, above, back)
    above = row
  }
  return bytes
}

function valuesIn(bytes: Uint8Array, bits: number, rowBytes: number, rowValues: number): Uint8Array | Uint16Array {
  if (bits < 8) return unpackBits(bytes, bits, rowBytes, rowValues)
  return bits === 8 ? bytes : new Uint16Array(Buffer.from(bytes.buffer).swap16().buffer)
}

export function pngValues(filtered: Uint8Array, layout: Layout): Uint8Array | Uint16Array {
  const { height, width, bits, samples, isInterlaced } = layout
  let start = 0
  const passes = passesOf(layout).map(({ pass, rows, columns, rowBytes }) => {
    const bytes = unfilter(filtered.subarray(start), rows, rowBytes, Math.ceil((samples * bits) / 8))
    start += rows * (rowBytes + 1)
    return { pass, values: valuesIn(bytes, bits, rowBytes, columns * samples) }
  })
  if (!isInterlaced) return passes[0].values

  const whole = new (bits === 16 ? Uint16Array : Uint8Array)(height * width * samples)
  for (const { pass, values } of passes) {
    const [left, top, across, down] = pass
    for (let row = top, from = 0; row < height; row += down) {
      for (let column = left; column < width; column += across) {
        for (let i = 0; i < samples; i++) whole[(row * width + column) * samples + i] = values[from++]
      }
    }
  }
  return whole
}
