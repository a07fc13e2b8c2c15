// Brings DICOM's ways of storing colour to red, green and blue, pixel by pixel.
import { InputError } from '#shared/errors'
import type { DicomImage } from './header'
import { damaged, parseBody } from './parse'
import { BIG_ENDIAN } from './syntaxes'

export const PALETTE = 'PALETTE COLOR'
export const HALVED = 'YBR_FULL_422'

export const channelsOf = ({ photometric, samples }: DicomImage): number => (photometric === PALETTE ? 3 : samples)

export function fromPlanes(stored: Uint8Array, bytes: number): Uint8Array {
  const output = new Uint8Array(stored.length)
  const plane = stored.length / 3
  for (let at = 0, to = 0; at < plane; at += bytes) {
    for (let from = at; from < stored.length; from += plane) {
      for (let byte = 0; byte < bytes; byte++) output[to++] = stored[from + byte]
    }
  }
  return output
}

/** Two pixels share their colour: Y, Y, Cb, Cr. */
export function fromHalved(stored: Uint8Array): Uint8Array {
  const output = new Uint8Array(1.5 * stored.length)
  for (let pixel = 0; 3 * pixel < output.length; pixel++) {
    const pair = 4 * (pixel >> 1)
    output[3 * pixel] = stored[pair + (pixel & 1)]
    output[3 * pixel + 1] = stored[pair + 2]
    output[3 * pixel + 2] = stored[pair + 3]
  }
  return output
}

export function fromYbr(stored: Uint8Array): Uint8Array {
  const output = new Uint8ClampedArray(stored.length)
  for (let at = 0; at < stored.length; at += 3) {
    const blue = stored[at + 1] - 128
    const red = stored[at + 2] - 128
    output[at] = stored[at] + 1.402 * red
    output[at + 1] = stored[at] - 0.344136 * blue - 0.714136 * red
    output[at + 2] = stored[at] + 1.772 * blue
  }
  return new Uint8Array(output.buffer)
}

/** Gives a function from indices to colours of 8 bits. */
export function paletteOf(image: DicomImage): (indices: ArrayLike<number>) => Uint8Array {
  const { path, syntax } = image
  const { elements, byteArray } = parseBody(image).dataSet
  const valueOf = (tag: string): Buffer => {
    if (!(tag in elements)) {
      throw new InputError(`${path}: its palette is segmented or missing. Convert it with: gdcmconv --apply-lut IN OUT`)
    }
    const bytes = Buffer.from(byteArray.subarray(elements[tag].dataOffset).subarray(0, elements[tag].length & ~1))
    return syntax === BIG_ENDIAN ? bytes.swap16() : bytes
  }
  const descriptor = valueOf('x00281101')
  if (descriptor.length < 6) throw damaged(path, 'its palette is not described')
  const entries = descriptor.readUInt16LE() || 2 ** 16
  const first = descriptor.readUInt16LE(2)
  const tables = ['x00281201', 'x00281202', 'x00281203'].map((tag) => {
    const table = valueOf(tag)
    if (table.length < entries) throw damaged(path, 'its palette is too short')
    const step = table.length >= 2 * entries ? 2 : 1
    const byte = step === 2 && descriptor.readUInt16LE(4) > 8 ? 1 : 0
    return Uint8Array.from({ length: entries }, (_, entry) => table[entry * step + byte])
  })
  return (indices) => {
    const output = new Uint8Array(3 * indices.length)
    tables.forEach((table, colour) => {
      for (let at = 0; at < indices.length; at++) {
        output[3 * at + colour] = table[Math.max(0, Math.min(entries - 1, indices[at] - first))]
      }
    })
    return output
  }
}
