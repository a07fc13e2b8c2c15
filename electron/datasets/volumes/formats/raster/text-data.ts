// Voxels that are written out as text.
import { bytesOf } from '#electron/files/disk'
import { InputError } from '#shared/errors'
import type { ByteStream } from '../byte-stream'

const CHUNK_BYTES = 2 ** 16
const LONGEST_NUMBER = 1024

/** `decode` gives the bytes of as much of the text as is whole, and the rest. */
function decoding(stream: ByteStream, decode: (text: string, isLast: boolean) => [Uint8Array, string]): ByteStream {
  const chunk = Buffer.alloc(CHUNK_BYTES)
  let pending: Uint8Array = new Uint8Array()
  let rest = ''
  let hasEnded = false
  return {
    ...stream,
    async take(count, target) {
      let taken = 0
      while (taken < count && (pending.length > 0 || !hasEnded)) {
        if (pending.length === 0) {
          const length = await stream.take(chunk.length, chunk)
          hasEnded = length < chunk.length
          ;[pending, rest] = decode(rest + chunk.toString('latin1', 0, length), hasEnded)
        }
        const part = pending.subarray(0, count - taken)
        target?.set(part, taken)
        taken += part.length
        pending = pending.subarray(part.length)
      }
      return taken
    },
  }
}

/** Gives up to `count` numbers as float64. What follows them is not looked at. */
export function fromDecimals(stream: ByteStream, path: string, count: number): ByteStream {
  let seen = 0
  function numberOf(word: string): number {
    const value = Number(word.replace(/^([+-]?)inf(inity)?$/i, '$1Infinity'))
    seen++
    if (Number.isNaN(value) && !/^[+-]?nan$/i.test(word)) throw new InputError(`${path}: value ${seen} is no number.`)
    return value
  }
  return decoding(stream, (text, isLast) => {
    const words = text.split(/[\s,]+/)
    const rest = isLast ? '' : (words.pop() ?? '')
    const values = Float64Array.from(words.filter(Boolean).slice(0, count - seen), numberOf)
    if (rest.length > LONGEST_NUMBER && seen < count) throw new InputError(`${path}: value ${seen + 1} is no number.`)
    return [bytesOf(values), rest]
  })
}

export const fromHex = (stream: ByteStream, path: string): ByteStream =>
  decoding(stream, (text) => {
    const digits = text.replace(/\s+/g, '')
    if (/[^\da-f]/i.test(digits)) throw new InputError(`${path}: its data is not all hexadecimal digits.`)
    return [Buffer.from(digits, 'hex'), digits.slice(digits.length - (digits.length % 2))]
  })
