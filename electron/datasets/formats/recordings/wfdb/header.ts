// The .hea file of a WFDB record, after header(5) of the WFDB Applications Guide.
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import { checkSize, linesOf, type Line } from '../../../../files/text'
import { RECORDING_LIMITS } from '../limits'

/** In place of a file's or a segment's name: there is none. */
export const ABSENT = '~'

export interface Signal {
  file: string
  format: number
  /** In one frame. */
  points: number
  /** Its values lie this many frames late. */
  skew: number
  byteOffset: number
  /** Stored steps in one unit. */
  gain: number
  baseline: number
  unit: string
  /** What the first difference of format 8 is added to. */
  initial: number
  name: string
}

export interface Header {
  path: string
  /** Frames a second. */
  rate: number
  /** Zero if the header does not say. */
  frames: number
  startsAt: number | undefined
  signalCount: number
  /** A record has either signals, or segments that are records themselves. */
  signals: Signal[]
  segments: { name: string; frames: number }[]
  comments: string[]
}

const DEFAULT_RATE = 250
const DEFAULT_GAIN = 200
const MOST_POINTS_A_FRAME = 2 ** 20

const RECORD_LINE = /^[^\s/]+(?:\/(\d+))?\s+(\d+)(?:\s+([^\s/(]+)\S*(?:\s+(\d{1,15})(?:\s+(.*))?)?)?$/
const STORAGE = /^(\d{1,3})(?:x(\d{1,9}))?(?::(\d{1,9}))?(?:\+(\d{1,15}))?$/
const SCALE = /^([^(/]+)(?:\((-?\d{1,15}(?:\.\d*)?)\))?(?:\/(.*))?$/

type Match = (string | undefined)[]

/** The line is not shown, since it may be a comment that names the patient and has lost its mark. */
const damaged = (path: string, { number }: Line, cause: string): InputError =>
  new InputError(`${path}, line ${number}: this is not a WFDB header, or it is damaged: ${cause}.`)

function startOf(stamp: string): number | undefined {
  const [hour, minute, second, day, month, year] =
    /^(\d\d?):(\d\d?):(\d\d?(?:\.\d+)?)\s+(\d\d?)\/(\d\d?)\/([12]\d{3})$/.exec(stamp)?.slice(1).map(Number) ?? []
  return year ? Date.UTC(year, month - 1, day, hour, minute) / 1000 + second : undefined
}

function signalIn(path: string, line: Line, index: number): Signal {
  const [file, storage = '', scale = '0', , zero = '0', initial = zero, , , ...words] = line.text.split(/\s+/)
  const [, format, points = '1', skew = '0', byteOffset = '0']: Match = STORAGE.exec(storage) ?? []
  if (format === undefined || Number(points) > MOST_POINTS_A_FRAME) {
    throw damaged(path, line, "a signal's file must be followed by its format, such as 16 or 212")
  }
  const [, gain = '', baseline = zero, unit]: Match = SCALE.exec(scale) ?? []
  if (![gain, baseline, initial].every((text) => isDecimal(text) && Number.isFinite(Number(text)))) {
    throw damaged(path, line, "a signal's gain, baseline or first value is no number")
  }
  return {
    file,
    format: Number(format),
    points: Number(points) || 1,
    skew: Number(skew),
    byteOffset: Number(byteOffset),
    gain: Number(gain) || DEFAULT_GAIN,
    baseline: Number(baseline),
    unit: unit || 'mV',
    initial: Number(initial),
    name: words.join(' ') || `signal ${index + 1}`,
  }
}

function segmentIn(path: string, line: Line): Header['segments'][number] {
  const [, name, frames]: Match = /^(\S+)\s+(\d{1,15})(?:\s|$)/.exec(line.text) ?? []
  if (name === undefined) throw damaged(path, line, "expected a segment's name and length")
  return { name, frames: Number(frames) }
}

/** Two leads may both be called ECG, and a model finds its channels by their names. */
function namedApart(signals: readonly Signal[]): Signal[] {
  const seen = new Map<string, number>()
  return signals.map((signal) => {
    const count = (seen.get(signal.name) ?? 0) + 1
    seen.set(signal.name, count)
    return count > 1 ? { ...signal, name: `${signal.name} #${count}` } : signal
  })
}

export function readHeader(path: string): Header {
  checkSize(path, RECORDING_LIMITS.headerBytes, 'a header')
  const all = Array.from(linesOf(path), ({ number, text }) => ({ number, text: text.replace('\x1a', '').trim() }))
  const [first = { number: 1, text: '' }, ...rest] = all.filter(({ text }) => text !== '' && !text.startsWith('#'))
  const [, segments = '0', signals, rate = String(DEFAULT_RATE), frames = '0', stamp = '']: Match =
    RECORD_LINE.exec(first.text) ?? []
  if (signals === undefined) throw damaged(path, first, "expected a record's name, its number of signals and its rate")
  if (!(Number(rate) >= 1e-6 && Number(rate) <= 1e9)) throw damaged(path, first, 'the rate is no positive number')

  const isSegmented = Number(segments) > 0
  const [count, what, most] = isSegmented
    ? [Number(segments), 'segment', RECORDING_LIMITS.segments]
    : [Number(signals), 'signal', RECORDING_LIMITS.channels]
  if (count > most) throw new InputError(`${path}: a record may have up to ${formatCount(most)} ${what}s.`)
  if (count > rest.length) throw damaged(path, first, `it claims ${plural(count, what)}, and describes ${rest.length}`)
  const lines = rest.slice(0, count)
  return {
    path,
    rate: Number(rate),
    frames: Number(frames),
    startsAt: startOf(stamp),
    signalCount: Number(signals),
    signals: isSegmented ? [] : namedApart(lines.map((line, index) => signalIn(path, line, index))),
    segments: isSegmented ? lines.map((line) => segmentIn(path, line)) : [],
    comments: all.flatMap(({ text }) => (text.startsWith('#') ? text.slice(1).trim() : [])),
  }
}
