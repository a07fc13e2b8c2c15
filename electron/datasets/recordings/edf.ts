// The European Data Format, with EDF+'s annotations and gaps, and BioSemi's 24-bit variant.
import { range } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Source } from '../formats/reader'
import { AS_STORED, laneReader } from '../formats/recordings/frames'
import { INT_24, plainCoding, storedValues } from '../formats/recordings/stored'
import { stretchReader, type Fill } from '../formats/recordings/stretches'
import { triggerEvents } from '../formats/recordings/triggers'
import { BLOCK, isAnnotations, readHeader, withFile, type Header, type Signal } from './edf-header'
import type { Annotation, Recording, Stretch } from './recording'

type Options = Partial<Pick<Source, 'scratch' | 'literal'>>

/** BioSemi keeps the state of its device in the bits above. */
const CODE_BITS = 0xffff

const dataOffsetOf = ({ signals }: Header): number => (signals.length + 1) * BLOCK

function eachRecord(path: string, header: Header, signal: Signal, see: (bytes: Buffer, record: number) => void): void {
  const start = dataOffsetOf(header) + signal.offset
  withFile(path, (read) => {
    for (let record = 0; record < header.records; record++) {
      see(read(start + record * header.recordBytes, signal.points * header.bytesAValue), record)
    }
  })
}

/** Also gives each record's onset, which its first, empty annotation states. */
function readAnnotations(path: string, header: Header): { annotations: Annotation[]; onsets: number[] } {
  const annotations: Annotation[] = []
  const onsets: number[] = []
  for (const signal of header.signals.filter(isAnnotations)) {
    eachRecord(path, header, signal, (bytes, record) => {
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

const isStatus = ({ bytesAValue }: Header, { name }: Signal): boolean => bytesAValue === 3 && /^status$/i.test(name)

/** The `stored` values of a channel are its own, and its `physical` ones are scaled, unless it is a BDF's Status. */
function fillersOf(
  path: string,
  header: Header,
  signals: readonly Signal[],
  { scratch, literal }: Options,
): Record<'stored' | 'physical', Fill> {
  const coding = header.bytesAValue === 3 ? INT_24 : plainCoding(Int16Array)
  const values = storedValues(path, dataOffsetOf(header), coding)
  const read = laneReader({ count: header.records, lanes: header.signals.map(({ points }) => points), values }, scratch)
  const lanes = signals.map((signal) => header.signals.indexOf(signal))
  const stored: Fill = (channel, from, target) => {
    read(lanes[channel], from, target, AS_STORED)
    if (!isStatus(header, signals[channel])) return
    for (let point = 0; point < target.length; point++) target[point] &= CODE_BITS
  }
  const physical: Fill = (channel, from, target) =>
    isStatus(header, signals[channel]) && !literal
      ? stored(channel, from, target)
      : read(lanes[channel], from, target, signals[channel].calibration())
  return { stored, physical }
}

/** A recorder stores the codes themselves. A converter may spread them over the digital range, which scaling undoes. */
function codesOf(header: Header, signal: Signal, levels: number[]): number[] {
  if (isStatus(header, signal)) return levels
  const { gain, shift } = signal.calibration()
  const scaled = levels.map((level) => gain * level + shift)
  const rounded = scaled.map((value) => Math.round(value))
  const areWhole =
    Math.abs(gain) <= 1 && scaled.every((value, place) => Math.abs(value - rounded[place]) <= Math.abs(gain))
  return areWhole && new Set(rounded).size === levels.length ? rounded : levels.map((level) => level & CODE_BITS)
}

export const hasOnlyAnnotations = (path: string): boolean => readHeader(path).signals.every(isAnnotations)

export function openEdf(path: string, options: Options = {}): Recording {
  const header = readHeader(path)
  const { records, recordSeconds, hasGaps, startsAt, notes } = header
  const { annotations, onsets } = readAnnotations(path, header)
  const signals = header.signals.filter((signal) => !isAnnotations(signal))
  const finest = recordSeconds / signals.reduce((most, { points }) => Math.max(most, points), 1)
  const firsts = hasGaps
    ? range(onsets.length).filter(
        (record) => record === 0 || Math.abs(onsets[record] - onsets[record - 1] - recordSeconds) > finest / 2,
      )
    : [0]
  const stretchesOf = (fill: Fill): Stretch[] =>
    firsts.map((first, index) => {
      const end = firsts.at(index + 1) ?? records
      return {
        start: (signals.length > 0 && onsets.at(first)) || 0,
        seconds: (end - first) * recordSeconds,
        read: stretchReader(path, fill, [first, end], (channel) => signals[channel].points),
      }
    })
  const { stored, physical } = fillersOf(path, header, signals, options)
  const channels = signals.map(({ name, unit, points }) => ({
    name,
    unit,
    rate: Number((points / recordSeconds).toPrecision(12)),
  }))
  const spareEvents = triggerEvents(path, { channels, stretches: stretchesOf(stored) }, (channel, levels) =>
    codesOf(header, signals[channel], levels),
  )
  return { channels, stretches: stretchesOf(physical), annotations, spareEvents, startsAt, notes }
}
