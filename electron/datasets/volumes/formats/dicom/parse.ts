// Has dicom-parser read a file up to its pixels, which stay on disk.
import { closeSync } from 'node:fs'
import { inflateRawSync } from 'node:zlib'
import dicomParser, { type DataSet } from 'dicom-parser'
import { codeOf, openFile, readAt, reading } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { hasDicomExtension, hasPreamble, PREAMBLE_BYTES, startsBare } from './files'
import { DICOM_LIMITS } from './limits'
import { BIG_ENDIAN, DEFLATED, EXPLICIT, IMPLICIT } from './syntaxes'

export const PIXEL_DATA = 'x7fe00010'
const FIRST_BYTES = 2 ** 14

/** Where a file's elements are, after its meta information. */
export interface Body {
  path: string
  syntax: string
  start: number
}

export interface Content {
  size: number
  /** Fewer at the end. Each has a buffer to itself. */
  bytesAt(offset: number, length: number): Buffer
  close(): void
}

export const damaged = (path: string, why: string, options?: ErrorOptions): InputError =>
  new InputError(`${path}: this DICOM file is damaged: ${why}. Copy or export it again.`, options)

function openFrom(path: string, start: number): Content {
  const { descriptor, size } = openFile(path)
  return {
    size: size - start,
    bytesAt(offset, length) {
      const bytes = Buffer.allocUnsafeSlow(Math.max(0, Math.min(length, size - start - offset)))
      return bytes.subarray(
        0,
        reading(path, () => readAt(descriptor, bytes, start + offset)),
      )
    },
    close: () => closeSync(descriptor),
  }
}

function inflated(path: string, file: Content): Buffer {
  const most = DICOM_LIMITS.inflatedBytes
  const tooLarge = `${path}: a deflated DICOM file may hold up to ${formatBytes(most)}. Unpack it with: gdcmconv --raw IN OUT`
  if (file.size > most) throw new InputError(tooLarge)
  try {
    return inflateRawSync(file.bytesAt(0, file.size), { maxOutputLength: most })
  } catch (error) {
    if (codeOf(error) === 'ERR_BUFFER_TOO_LARGE') throw new InputError(tooLarge, { cause: error })
    throw damaged(path, 'its deflated data cannot be unpacked', { cause: error })
  }
}

export function openBody({ path, syntax, start }: Body): Content {
  const file = openFrom(path, start)
  if (syntax !== DEFLATED) return file
  try {
    const all = inflated(path, file)
    const bytesAt = (offset: number, length: number): Buffer =>
      Buffer.from(new Uint8Array(all.subarray(offset, offset + length)).buffer)
    return { size: all.length, bytesAt, close() {} }
  } finally {
    file.close()
  }
}

const isExplicit = (body: Buffer): boolean => /^[A-Z]{2}$/.test(body.toString('latin1', 4, 6))

/** Undefined if the file is no DICOM, and is not named as one. `kind` is its SOP class, if it says so here. */
export function readMeta(path: string): (Body & { kind?: string }) | undefined {
  const file = openFrom(path, 0)
  let head: Buffer
  try {
    head = file.bytesAt(0, FIRST_BYTES)
  } finally {
    file.close()
  }
  const lacking = hasPreamble(head) ? 0 : PREAMBLE_BYTES
  if (lacking && !startsBare(head)) {
    if (hasDicomExtension(path)) throw new InputError(`${path}: it does not start as a DICOM file does.`)
    return undefined
  }
  try {
    const whole = lacking ? Buffer.concat([Buffer.alloc(lacking - 4), Buffer.from('DICM'), head]) : head
    const meta = dicomParser.readPart10Header(whole) as DataSet & { position: number }
    const start = meta.position - lacking
    const syntax = meta.string('x00020010') ?? (isExplicit(head.subarray(start)) ? EXPLICIT : IMPLICIT)
    return { path, syntax, start, kind: meta.string('x00020002') }
  } catch (error) {
    throw damaged(path, 'its meta information cannot be read', { cause: error })
  }
}

/** What the library throws holds the header, so it is never kept as a cause. */
function tryToParse(bytes: Buffer, syntax: string): { dataSet?: DataSet; isWhole: boolean } {
  // Some writers name one syntax and use the other.
  const little = isExplicit(bytes) ? EXPLICIT : IMPLICIT
  try {
    const options = { TransferSyntaxUID: syntax === BIG_ENDIAN ? syntax : little, untilTag: PIXEL_DATA }
    return { dataSet: dicomParser.parseDicom(bytes, options), isWhole: true }
  } catch (error) {
    return { dataSet: (error as { dataSet?: DataSet }).dataSet, isWhole: false }
  }
}

/** `size` is that of the body. */
export function parseBody(body: Body): { dataSet: DataSet; size: number } {
  const content = openBody(body)
  try {
    for (let length = FIRST_BYTES; ; length = Math.min(8 * length, DICOM_LIMITS.headerBytes)) {
      const { dataSet, isWhole } = tryToParse(content.bytesAt(0, length), body.syntax)
      const isAll = length >= content.size
      if (dataSet && isWhole && (isAll || PIXEL_DATA in dataSet.elements)) return { dataSet, size: content.size }
      if (dataSet && 'x7fe00008' in dataSet.elements) return { dataSet, size: content.size }
      if (isAll) throw damaged(body.path, 'its header is cut short or cannot be read')
      if (length === DICOM_LIMITS.headerBytes) {
        throw new InputError(`${body.path}: up to ${formatBytes(length)} may come before a DICOM file's pixels.`)
      }
    }
  } finally {
    content.close()
  }
}
