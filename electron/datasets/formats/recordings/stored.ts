// The numbers in a binary file, however they are packed.
import { closeSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { openFile, readAt } from '../../../files/disk'

export type Numbers = Int8Array | Int16Array | Uint16Array | Int32Array | Float32Array | Float64Array

/** A group of so many `bytes` holds so many `values`. */
export interface Coding {
  bytes: number
  values: number
  /** Of whole groups that start at the start of their buffer. It may change them, and may return `unpacked`. */
  decode(bytes: Buffer, unpacked: Int32Array): Numbers
}

/** Gives values by their place among all of a file's. The next call of any such function overwrites them. */
export type StoredValues = (first: number, count: number) => Numbers

/** The most values that may be asked for at once. */
export const PIECE = 2 ** 19

type NumbersType = { BYTES_PER_ELEMENT: number; new (buffer: ArrayBufferLike, offset: number, length: number): Numbers }

export function plainCoding(Type: NumbersType, isBigEndian = false): Coding {
  const size = Type.BYTES_PER_ELEMENT
  return {
    bytes: size,
    values: 1,
    decode(bytes) {
      if (isBigEndian) bytes[`swap${(8 * size) as 16 | 32 | 64}`]()
      return new Type(bytes.buffer, 0, bytes.length / size)
    },
  }
}

export const INT_24: Coding = {
  bytes: 3,
  values: 1,
  decode(bytes, unpacked) {
    for (let at = 0, value = 0; at < bytes.length; at += 3) {
      unpacked[value++] = ((bytes[at] << 8) | (bytes[at + 1] << 16) | (bytes[at + 2] << 24)) >> 8
    }
    return unpacked
  },
}

/** Used again and again, since fresh ones would pile up faster than they are collected. */
let buffers: { packed: ArrayBuffer; unpacked: Int32Array } | undefined

export function storedValues(path: string, byteOffset: number, coding: Coding): StoredValues {
  return (first, count) => {
    // A piece may start and end inside a group.
    buffers ??= { packed: new ArrayBuffer(8 * PIECE), unpacked: new Int32Array(PIECE + 8) }
    const skipped = first % coding.values
    const groups = Math.ceil((skipped + count) / coding.values)
    const bytes = Buffer.from(buffers.packed, 0, groups * coding.bytes)
    const { descriptor } = openFile(path)
    try {
      const filled = readAt(descriptor, bytes, byteOffset + ((first - skipped) / coding.values) * coding.bytes)
      // A writer leaves out the end of a group that it has no values for.
      if (filled <= bytes.length - coding.bytes) throw new InputError(`${path}: the file is cut short.`)
      bytes.fill(0, filled)
    } finally {
      closeSync(descriptor)
    }
    return coding.decode(bytes, buffers.unpacked).subarray(skipped, skipped + count)
  }
}
