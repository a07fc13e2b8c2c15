// The signals of a WFDB record of one segment, which may lie in several files.
import { groupBy, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { statOf } from '../../../../files/disk'
import { namedFile } from '../../../../files/named'
import { AS_STORED, laneReader, type ReadLane } from '../frames'
import { PIECE, storedValues } from '../stored'
import { CODINGS, DIFFERENCES, FLAC_FORMATS } from './codings'
import { ABSENT, type Header, type Signal } from './header'

/** Fills `target` with a signal's points, from the point `from` on. */
type ReadSignal = (from: number, target: Float32Array) => void

export interface Signals {
  /** Those that every file has. */
  frames: number
  /** Of the signals that are stored. */
  readers: Map<Signal, ReadSignal>
}

const byFile = ({ signals }: Header): Map<string, Signal[]> =>
  groupBy(
    signals.filter(({ file, format }) => file !== ABSENT && format !== 0),
    ({ file }) => file,
  )

export const signalFiles = (header: Header, dataset: string): string[] =>
  [...byFile(header).keys()].map((name) => namedFile(header.path, name, dataset))

function codingOf(
  { path }: Header,
  [{ format }, ...others]: readonly Signal[],
): NonNullable<ReturnType<typeof CODINGS.get>> {
  if (others.some((other) => other.format !== format)) {
    throw new InputError(`${path}: the header is damaged: the signals of one file have different formats.`)
  }
  const found = CODINGS.get(format)
  if (found) return found
  if (!FLAC_FORMATS.includes(format)) throw new InputError(`${path}: ${format} is not one of WFDB's signal formats.`)
  throw new InputError(
    `${path}: its signals are compressed with FLAC (format ${format}), which Foldwise does not read. Convert the record to format 16 or 24 with WFDB's xform, or in Python with wfdb.rdrecord and wfdb.wrsamp.`,
  )
}

/** Remembers its sum at the last place that it was asked for, since a long signal is read block after block. */
function differencesReader(read: ReadLane, lane: number, { initial, baseline, gain }: Signal): ReadSignal {
  let known = { point: 0, level: initial }
  return (from, target) => {
    let { point, level } = known.point <= from ? known : { point: 0, level: initial }
    for (; point < from; point += PIECE) {
      const steps = new Float32Array(Math.min(PIECE, from - point))
      read(lane, point, steps, AS_STORED)
      level += sum(steps)
    }
    known = { point: from, level }
    read(lane, from, target, AS_STORED)
    for (let index = 0; index < target.length; index++) {
      level += target[index]
      target[index] = (level - baseline) / gain
    }
  }
}

/** What a skew moves past the file's end is missing. */
function deskewed(read: ReadSignal, { skew, points }: Signal, frames: number): ReadSignal {
  return (from, target) => {
    const present = Math.max(0, Math.min(target.length, (frames - skew) * points - from))
    if (present > 0) read(from + skew * points, target.subarray(0, present))
    target.fill(NaN, present)
  }
}

export function openSignals(header: Header, dataset: string, scratch?: string): Signals {
  const readers = new Map<Signal, ReadSignal>()
  let least = header.frames || Infinity
  for (const [name, signals] of byFile(header)) {
    const { coding, bits } = codingOf(header, signals)
    const path = namedFile(header.path, name, dataset)
    const { byteOffset } = signals[0]
    const lanes = signals.map(({ points }) => points)
    const count = Math.floor(((statOf(path).size - byteOffset) * coding.values) / (coding.bytes * sum(lanes)))
    if (count <= 0) throw new InputError(`${path}: the file holds no data.`)
    least = Math.min(least, count)
    const read = laneReader({ count, lanes, values: storedValues(path, byteOffset, coding) }, scratch)
    signals.forEach((signal, lane) => {
      const calibration = { gain: 1 / signal.gain, zero: signal.baseline, invalid: -(2 ** (bits - 1)) }
      const own: ReadSignal =
        signal.format === DIFFERENCES
          ? differencesReader(read, lane, signal)
          : (from, target) => read(lane, from, target, calibration)
      readers.set(signal, deskewed(own, signal, Math.min(count, header.frames || Infinity)))
    })
  }
  return { frames: readers.size > 0 ? least : 0, readers }
}
