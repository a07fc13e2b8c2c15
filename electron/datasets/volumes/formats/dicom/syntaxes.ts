// DICOM's transfer syntaxes: how a file's elements and pixels are written.
import { InputError } from '#shared/errors'

export const IMPLICIT = '1.2.840.10008.1.2'
export const EXPLICIT = `${IMPLICIT}.1`
export const BIG_ENDIAN = `${IMPLICIT}.2`
export const DEFLATED = `${IMPLICIT}.1.99`

export type Packing = 'none' | 'RLE' | 'JPEG' | 'lossless JPEG'

/** By what follows the implicit syntax's own number. */
const PACKINGS: [RegExp, Packing][] = [
  [/^(|\.1|\.2|\.1\.99)$/, 'none'],
  [/^\.5$/, 'RLE'],
  [/^\.4\.5[01]$/, 'JPEG'],
  [/^\.4\.(57|70)$/, 'lossless JPEG'],
]
const UNREAD: [RegExp, string][] = [
  [/^\.4\.8[01]$/, 'JPEG-LS'],
  [/^\.4\.9[0-3]$/, 'JPEG 2000'],
  [/^\.4\.20[1-3]$/, 'High-Throughput JPEG 2000'],
  [/^\.4\.11[0-2]$/, 'JPEG XL'],
  [/^\.4\.10\d/, 'MPEG or HEVC video'],
  [/^\.4\.[56]\d$/, 'a retired kind of JPEG'],
]

export const unreadPacking = (path: string, name: string): InputError =>
  new InputError(
    `${path}: its pixels are compressed as ${name}, which Foldwise does not decode. Decompress each file with: gdcmconv --raw IN OUT. Or convert a series to NIfTI with: dcm2niix FOLDER`,
  )

export function packingOf(path: string, syntax: string): Packing {
  const rest = syntax.startsWith(IMPLICIT) ? syntax.slice(IMPLICIT.length) : 'other'
  const packing = PACKINGS.find(([pattern]) => pattern.test(rest))?.[1]
  if (packing) return packing
  const number = /^[\d.]{1,64}$/.test(syntax) ? `the transfer syntax ${syntax}` : 'an unknown transfer syntax'
  throw unreadPacking(path, UNREAD.find(([pattern]) => pattern.test(rest))?.[1] ?? number)
}
