// The European Data Format, with EDF+'s annotations and gaps, and BioSemi's 24-bit variant.
import { range } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { BLOCK, isAnnotations, readHeader, withFile, type Header, type Signal } from './edf-header'
import type { Annotation, Recording, Stretch } from './recording'

function eachRecord(
  path: string,
  header: Header,
  signal: Signal,
  [first, count]: number[],
  see: (bytes: Buffer, index: number) => void,
): void {
  const start = (header.signals.length + 1) * BLOCK + signal.offset
  withFile(path, (read) => {
    for (let index = 0; index < count; index++) {
      see(read(start + (first + index) * header.recordBytes, signal.points * header.bytesAValue), index)
    }
  })
}

/** Also gives each record's onset, which its first, empty annotation states. */
function readAnnotations(path: string, header: Header): { annotations: Annotation[]; onsets: number[] } {
  const annotations: Annotation[] = []
  const onsets: number[] = []
  for (const signal of header.signals.filter(isAnnotations)) {
    eachRecord(path, header, signal, [0, header.records], (bytes, record) => {
      for (const list of bytes.toString('utf8').split('\0').filter(Boolean)) {
        const [timing, ...texts] = list.split('\x14')
        const [onset, duration = '0'] = timing.split('\x15')
        if (![onset, duration].every((time) => isDecimal(time) && Math.abs(Number(time)) < 1e12)) {
          throw new InputError(
            `${path}, record ${record + 1}: an annotation starts with ${quote(timing)}, which is not a time.`,
          )
        }
        onsets[record] ??= Number(onset)
        for (const label of texts.filter((text) => text.trim() !== '')) {
          annotations.push({ onset: Number(onset), duration: Math.max(0, Number(duration)), label })
        }
        if (annotations.length > LIMITS.annotations) {
          throw new InputError(`${path}: a recording may have up to ${formatCount(LIMITS.annotations)} annotations.`)
        }
      }
    })
  }
  return { annotations, onsets }
}

function readSignal(path: string, header: Header, signal: Signal, records: number[]): Float32Array {
  if (records[1] * signal.points > LIMITS.recordingPoints) {
    throw new InputError(
      `${path}: a channel may have up to ${formatCount(LIMITS.recordingPoints)} points. Split the recording.`,
    )
  }
  const { gain, shift } = signal.calibration()
  const values = new Float32Array(records[1] * signal.points)
  const { bytesAValue } = header
  eachRecord(path, header, signal, records, (bytes, record) => {
    for (let point = 0; point < signal.points; point++) {
      values[record * signal.points + point] = gain * bytes.readIntLE(point * bytesAValue, bytesAValue) + shift
    }
  })
  return values
}

export const hasOnlyAnnotations = (path: string): boolean => readHeader(path).signals.every(isAnnotations)

export function openEdf(path: string): Recording {
  const header = readHeader(path)
  const { records, recordSeconds, hasGaps, startsAt } = header
  const { annotations, onsets } = readAnnotations(path, header)
  const signals = header.signals.filter((signal) => !isAnnotations(signal))
  const finest = recordSeconds / signals.reduce((most, { points }) => Math.max(most, points), 1)
  const firsts = hasGaps
    ? range(onsets.length).filter(
        (record) => record === 0 || Math.abs(onsets[record] - onsets[record - 1] - recordSeconds) > finest / 2,
      )
    : [0]
  const stretches = firsts.map((first, index): Stretch => {
    const count = (firsts.at(index + 1) ?? records) - first
    return {
      start: (signals.length > 0 && onsets.at(first)) || 0,
      seconds: count * recordSeconds,
      read: (channel) => readSignal(path, header, signals[channel], [first, count]),
    }
  })
  const channels = signals.map(({ name, unit, points }) => ({
    name,
    unit,
    rate: Number((points / recordSeconds).toPrecision(12)),
  }))
  return { channels, stretches, annotations, startsAt, notes: [] }
}
