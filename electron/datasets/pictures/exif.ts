// The one number that is taken from EXIF. Names, dates and places are never looked at. exifr is of no use here, since it
// only answers asynchronously.
const ORIENTATION = 274
const ENTRY_BYTES = 12
const PREFIX = 'Exif\0\0'

export const UPRIGHT = 1

export const validOrientation = (value: number): number => (value >= 1 && value <= 8 ? value : UPRIGHT)

export const hasExifPrefix = (bytes: Buffer): boolean => bytes.toString('latin1', 0, PREFIX.length) === PREFIX

/** Damaged EXIF counts as upright, as it does in viewers. */
export function orientationIn(bytes: Buffer): number {
  const exif = hasExifPrefix(bytes) ? bytes.subarray(PREFIX.length) : bytes
  const isLittleEndian = exif.toString('latin1', 0, 2) === 'II'
  function unsigned(at: number, width: number): number {
    if (at + width > exif.length) return 0
    return isLittleEndian ? exif.readUIntLE(at, width) : exif.readUIntBE(at, width)
  }
  const directory = unsigned(4, 4)
  for (let index = 0; index < unsigned(directory, 2); index++) {
    const entry = directory + 2 + index * ENTRY_BYTES
    const isLong = unsigned(entry + 2, 2) === 4
    if (unsigned(entry, 2) === ORIENTATION) return validOrientation(unsigned(entry + 8, isLong ? 4 : 2))
  }
  return UPRIGHT
}
