// The XML parts of a workbook, parsed piece by piece as they are unpacked.
import sax from 'sax'
import { InputError } from '#shared/errors'
import { formatBytes, formatCount, quote } from '#shared/format'
import { unzipped, type Member } from '../../zip'
import { TABLE_LIMITS } from '../limits'

export type Attributes = Partial<Record<string, string>>

/** Names come without their prefix, since some programs write x:row for row. */
export interface Handlers {
  open(name: string, attributes: Attributes): void
  close?(name: string): void
  text?(text: string): void
}

/** Small enough that a look at the first rows parses little more than those. */
const PIECE_BYTES = 2 ** 15

export const localName = (name: string): string => name.slice(name.indexOf(':') + 1)

export const damaged = (path: string, cause: string): InputError =>
  new InputError(`${path}: the workbook is damaged: ${cause}. Open it in a spreadsheet and save it again.`)

export function* textOf(path: string, member: Member, limit: number): Generator<string> {
  const { name, size, packedSize } = member
  const most = Math.min(limit, Math.max(TABLE_LIMITS.partBytes, TABLE_LIMITS.unpackingRatio * packedSize))
  if (size > most) {
    throw new InputError(
      `${path}: its part ${quote(name)} unpacks to ${formatBytes(size)}, and the limit is ${formatBytes(most)}. Save the table as CSV.`,
    )
  }
  const decoder = new TextDecoder()
  for (const bytes of unzipped(path, member)) {
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      yield decoder.decode(bytes.subarray(at, at + PIECE_BYTES), { stream: true })
    }
  }
}

/** Pauses after each piece, so that the caller can take what the handlers have gathered, or stop. */
export function* parsing(path: string, member: Member, limit: number, handlers: Handlers): Generator<void> {
  const parser = sax.parser(true)
  const fault = (cause: string): InputError => damaged(path, `${quote(member.name)} ${cause}`)
  let depth = 0
  parser.onerror = (error) => {
    throw fault(`is not valid XML (${error.message.split('\n')[0]})`)
  }
  parser.ondoctype = () => {
    throw fault('declares a document type or entities, which no spreadsheet does')
  }
  parser.onopentag = ({ name, attributes }) => {
    if (++depth > TABLE_LIMITS.xmlDepth) throw fault(`nests more than ${TABLE_LIMITS.xmlDepth} levels`)
    handlers.open(localName(name), attributes as Attributes)
  }
  parser.onclosetag = (name) => {
    depth--
    handlers.close?.(localName(name))
  }
  parser.ontext = parser.oncdata = (text) => handlers.text?.(text)
  for (const text of textOf(path, member, limit)) {
    parser.write(text)
    yield
  }
  parser.close()
}

export function parseWhole(path: string, member: Member, handlers: Handlers): void {
  const steps = parsing(path, member, TABLE_LIMITS.partBytes, handlers)
  while (!steps.next().done);
}

/** Gathers the text of a cell, which may come in runs of different fonts, without its phonetic guide. */
export class CellText {
  private text = ''
  private isInText = false
  private isInGuide = false

  constructor(private readonly path: string) {}

  open(name: string): void {
    if (name === 'rPh') this.isInGuide = true
    else this.isInText = (name === 't' || name === 'v') && !this.isInGuide
  }

  close(name: string): void {
    if (name === 'rPh') this.isInGuide = false
    this.isInText = false
  }

  add(text: string): void {
    if (this.isInText) this.text += text
    if (this.text.length > TABLE_LIMITS.cellCharacters) {
      throw damaged(this.path, `a cell has more than ${formatCount(TABLE_LIMITS.cellCharacters)} characters`)
    }
  }

  take(): string {
    const { text } = this
    this.text = ''
    // Characters that XML cannot hold are written as _x000D_.
    const plain = text.includes('_x')
      ? text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(parseInt(code, 16)))
      : text
    return plain.trim()
  }
}
