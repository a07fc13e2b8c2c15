// How a WFDB signal file packs its values, after signal(5) of the WFDB Applications Guide.
import { INT_24, plainCoding, type Coding } from '../stored'

/** The low bits of a word, as a signed number. */
const signed = (word: number, bits: number): number => (word << (32 - bits)) >> (32 - bits)

/** Unsigned values whose middle is zero. They differ from signed ones only in the top bit. */
function offsetBinary(coding: Coding): Coding {
  return {
    ...coding,
    decode(bytes, unpacked) {
      for (let at = coding.bytes - 1; at < bytes.length; at += coding.bytes) bytes[at] ^= 0x80
      return coding.decode(bytes, unpacked)
    },
  }
}

/** Two values of 12 bits. The middle byte has the top bits of both. */
const FORMAT_212: Coding = {
  bytes: 3,
  values: 2,
  decode(bytes, unpacked) {
    for (let at = 0, value = 0; at < bytes.length; at += 3) {
      unpacked[value++] = signed(bytes[at] | (bytes[at + 1] << 8), 12)
      unpacked[value++] = signed(bytes[at + 2] | ((bytes[at + 1] >> 4) << 8), 12)
    }
    return unpacked
  },
}

/** Three values of 10 bits, in two words. The third is in the top five bits of each. */
const FORMAT_310: Coding = {
  bytes: 4,
  values: 3,
  decode(bytes, unpacked) {
    for (let at = 0, value = 0; at < bytes.length; at += 4) {
      const first = bytes.readUInt16LE(at)
      const second = bytes.readUInt16LE(at + 2)
      unpacked[value++] = signed(first >> 1, 10)
      unpacked[value++] = signed(second >> 1, 10)
      unpacked[value++] = signed((first >> 11) | ((second >> 11) << 5), 10)
    }
    return unpacked
  },
}

/** Three values of 10 bits, one after the other. */
const FORMAT_311: Coding = {
  bytes: 4,
  values: 3,
  decode(bytes, unpacked) {
    for (let at = 0, value = 0; at < bytes.length; at += 4) {
      const word = bytes.readInt32LE(at)
      for (let shift = 0; shift < 30; shift += 10) unpacked[value++] = signed(word >> shift, 10)
    }
    return unpacked
  },
}

/** Each value is the step from the one before. */
export const DIFFERENCES = 8

export const FLAC_FORMATS = [508, 516, 524]

/** The least number that a format's bits hold marks a missing value. */
export const CODINGS = new Map<number, { coding: Coding; bits: number }>([
  [DIFFERENCES, { coding: plainCoding(Int8Array), bits: 8 }],
  [16, { coding: plainCoding(Int16Array), bits: 16 }],
  [24, { coding: INT_24, bits: 24 }],
  [32, { coding: plainCoding(Int32Array), bits: 32 }],
  [61, { coding: plainCoding(Int16Array, true), bits: 16 }],
  [80, { coding: offsetBinary(plainCoding(Int8Array)), bits: 8 }],
  [160, { coding: offsetBinary(plainCoding(Int16Array)), bits: 16 }],
  [212, { coding: FORMAT_212, bits: 12 }],
  [310, { coding: FORMAT_310, bits: 10 }],
  [311, { coding: FORMAT_311, bits: 10 }],
])
