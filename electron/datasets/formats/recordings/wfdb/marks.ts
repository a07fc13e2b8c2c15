// A WFDB file of annotations, in the MIT format of annot(5) in the WFDB Applications Guide.
import { readFileSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { reading, statOf } from '../../../../files/disk'
import { checkSize } from '../../../../files/text'
import { checkEventCount } from '../events'
import { RECORDING_LIMITS } from '../limits'

export interface Mark {
  /** In frames, or at the file's own `rate`. */
  time: number
  code: number
  text?: string
}

export interface Marks {
  marks: Mark[]
  rate: number | undefined
  /** The symbols that the file defines itself, by their codes. */
  symbols: Map<number, string>
}

export const NOTE = 22
const LAST_CODE = 49
const SKIP = 59
const AUX = 63

/** Each word has a code in its top six bits, and in the others the time since the last mark, or a field of that mark. */
function marksIn(bytes: Buffer, path: string): Mark[] {
  const marks: Mark[] = []
  let time = 0
  let at = 0
  function take(count: number): number {
    if (at + count > bytes.length) throw new InputError(`${path}: the file is cut short, or holds no WFDB annotations.`)
    at += count
    return at - count
  }
  // A word of zeros ends the marks, unless their writer stopped before that.
  for (let word; at < bytes.length && (word = bytes.readUInt16LE(take(2))) !== 0;) {
    const code = word >> 10
    const value = word & 1023
    if (code <= LAST_CODE) {
      time += value
      checkEventCount(marks.push({ time, code }), path)
    } else if (code === SKIP) {
      time += 65_536 * bytes.readInt16LE(take(2)) + bytes.readUInt16LE(take(2))
    } else if (code === AUX) {
      const length = value & 255
      const start = take(length + (length % 2))
      const last = marks.at(-1)
      if (last) {
        last.text = bytes
          .toString('utf8', start, start + length)
          .split('\0')[0]
          .trim()
      }
    } else if (code < SKIP) {
      throw new InputError(`${path}, byte ${at - 2}: this is not a WFDB file of annotations, or it is damaged.`)
    }
  }
  return marks
}

/** Notes at time 0 may give the unit of time, and define symbols. */
export function readMarks(path: string): Marks {
  if (!statOf(path).isFile()) throw new InputError(`${path}: expected a file.`)
  checkSize(path, RECORDING_LIMITS.annotationBytes, 'a file of annotations')
  const bytes = reading(path, () => readFileSync(path))
  const found: Marks = { marks: [], rate: undefined, symbols: new Map() }
  let isDefining = false
  for (const mark of marksIn(bytes, path)) {
    const text = mark.time === 0 && mark.code === NOTE ? (mark.text ?? '') : ''
    const definition = /^(\d+)\s+(\S+)/.exec(text)
    if (text.startsWith('## ')) {
      isDefining = text.startsWith('## annotation type definitions')
      const rate = Number(/^## time resolution:?\s*(\S+)/.exec(text)?.[1])
      if (rate >= 1e-6 && rate <= 1e12) found.rate ??= rate
    } else if (isDefining && definition) found.symbols.set(Number(definition[1]), definition[2])
    else if (mark.code !== 0) found.marks.push(mark)
  }
  return found
}
