// Text as people save it: UTF-8, UTF-16 or Windows-1252, with or without a mark, and any line ends.
import { isUtf8 } from 'node:buffer'
import { closeSync } from 'node:fs'
import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { openFile, readAt, statOf } from './disk'

export interface Line {
  /** From 1. */
  number: number
  text: string
}

const CHUNK_BYTES = 2 ** 20
const windows1252 = new TextDecoder('windows-1252')

export const PICKLE_REFUSAL = 'this is a Python pickle, which can run code when it is read, so Foldwise never opens one'

export const looksPickled = (head: Uint8Array): boolean => head[0] === 0x80 && head[1] >= 2 && head[1] <= 5

/** UTF-16 without a mark shows in its first character, one of whose bytes is zero. No other text has such a byte. */
function utf16Of(head: Uint8Array): string | undefined {
  return getBOMEncoding(head) ?? ['utf-16be', 'utf-16le'][head.indexOf(0)]
}

/** Line by line, since a table that was joined from several may have both encodings. `raw` holds one byte a character. */
export function decodeBytes(raw: string): string {
  if (!/[\x80-\xff]/.test(raw)) return raw
  const bytes = Buffer.from(raw, 'latin1')
  return isUtf8(bytes) ? bytes.toString('utf8') : windows1252.decode(bytes)
}

/** Never holds more than a line and a chunk. */
export function* linesOf(path: string): Generator<Line> {
  const { descriptor, size } = openFile(path)
  try {
    const chunk = Buffer.alloc(Math.min(CHUNK_BYTES, size + 2))
    const head = chunk.subarray(0, readAt(descriptor, chunk.subarray(0, 2), 0))
    if (looksPickled(head)) throw new InputError(`${path}: ${PICKLE_REFUSAL}.`)
    const encoding = utf16Of(head)
    const wide = encoding && new TextDecoder(encoding)
    let number = 0
    let position = 0
    let pending = ''
    let afterReturn = false
    const finish = (raw: string): Line => ({
      number: ++number,
      text: (wide ? raw : decodeBytes(raw)).replace(/^\uFEFF+/, ''),
    })

    for (let count; (count = readAt(descriptor, chunk, position)) > 0; position += count) {
      const text: string = wide
        ? wide.decode(chunk.subarray(0, count), { stream: true })
        : chunk.toString('latin1', 0, count)
      if (text.includes('\0')) throw new InputError(`${path}: this is not a text file. Save it as CSV or plain text.`)
      const pieces = (afterReturn && text.startsWith('\n') ? text.slice(1) : text).split(/\r\n|\r|\n/)
      afterReturn = text.endsWith('\r')
      pieces[0] = pending + pieces[0]
      if (pieces[0].length > LIMITS.lineBytes) {
        throw new InputError(`${path}, line ${number + 1}: a line may be up to ${formatBytes(LIMITS.lineBytes)}.`)
      }
      pending = pieces.pop() ?? ''
      for (const piece of pieces) yield finish(piece)
    }
    if (pending !== '') yield finish(pending)
  } finally {
    closeSync(descriptor)
  }
}

export function checkSize(path: string, limit: number, what: string): void {
  if (statOf(path).size > limit) throw new InputError(`${path}: ${what} may be up to ${formatBytes(limit)}.`)
}

export function readText(path: string, limit: number, what: string): string {
  checkSize(path, limit, what)
  return Array.from(linesOf(path), ({ text }) => `${text}\n`).join('')
}
