// The lines of text that NRRD and MetaImage files start with.
import { closeSync } from 'node:fs'
import { openFile, readAt } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'

const CHUNK_BYTES = 2 ** 14
const HEADER_BYTES = 2 ** 23

export interface HeaderLine {
  /** From 1. */
  number: number
  text: string
  /** The place in the file after its line break. */
  end: number
}

/** Binary data may follow any line, so the caller stops where the header ends. */
export function* headerLines(path: string, start = 0): Generator<HeaderLine, void> {
  const { descriptor } = openFile(path)
  try {
    let parts: Buffer[] = []
    let number = 0
    const finish = (end: number): HeaderLine => {
      const text = Buffer.concat(parts).toString('utf8')
      parts = []
      return { number: ++number, text: text.replace(/^\uFEFF|\r$/g, ''), end }
    }
    for (let position = start; position - start < HEADER_BYTES;) {
      const buffer = Buffer.alloc(CHUNK_BYTES)
      const chunk = buffer.subarray(0, readAt(descriptor, buffer, position))
      if (chunk.length === 0) {
        if (parts.some(({ length }) => length > 0)) yield finish(position)
        return
      }
      let from = 0
      for (let at; (at = chunk.indexOf('\n', from)) >= 0; from = at + 1) {
        parts.push(chunk.subarray(from, at))
        yield finish(position + at + 1)
      }
      parts.push(chunk.subarray(from))
      position += chunk.length
    }
    throw new InputError(`${path}: a header may be up to ${formatBytes(HEADER_BYTES)}.`)
  } finally {
    closeSync(descriptor)
  }
}

export const wordsOf = (text = ''): string[] => text.split(/\s+/).filter(Boolean)

export const numbersOf = (text = ''): number[] => wordsOf(text).map(Number)
