// The header of an EDF or BDF file.
import { closeSync } from 'node:fs'
import { basename } from 'node:path'
import { range, sum } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, plural, quote } from '#shared/format'
import { openFile, readAt } from '../../files/disk'

export const BLOCK = 256
/** Each field of the signals' header holds that field for every signal in turn. */
const SIGNAL_FIELDS = {
  label: 16,
  transducer: 80,
  unit: 8,
  low: 8,
  high: 8,
  digitalLow: 8,
  digitalHigh: 8,
  filter: 80,
  points: 8,
}

export interface Signal {
  name: string
  unit: string
  /** In one record. */
  points: number
  offset: number
  /** From a stored number to a physical value. Only asked for a channel that is used. */
  calibration: () => { gain: number; shift: number }
}

export interface Header {
  bytesAValue: number
  recordBytes: number
  records: number
  recordSeconds: number
  hasGaps: boolean
  startsAt: number | undefined
  signals: Signal[]
  notes: string[]
}

export function withFile<Value>(
  path: string,
  use: (read: (position: number, length: number) => Buffer, size: number) => Value,
): Value {
  const { descriptor, size } = openFile(path)
  try {
    return use((position, length) => {
      const bytes = Buffer.alloc(position + length <= size ? length : 0)
      if (readAt(descriptor, bytes, position) < length) throw new InputError(`${path}: the file is cut short.`)
      return bytes
    }, size)
  } finally {
    closeSync(descriptor)
  }
}

function startOf(stamp: string): number | undefined {
  const [day, month, year, ...time] =
    /^(\d\d)\D(\d\d)\D(\d\d)(\d\d)\D(\d\d)\D(\d\d)$/.exec(stamp)?.slice(1).map(Number) ?? []
  return time.length > 0 ? Date.UTC(year + (year < 85 ? 2000 : 1900), month - 1, day, ...time) / 1000 : undefined
}

/** A file with less than this share of what its header claims is damaged, and no recording that stopped early. */
const LEAST_PRESENT = 0.01

/** A recorder writes the count when it is closed. One that stopped leaves −1, 0, or what it had planned. */
function recordsOf(path: string, claimed: number, present: number): Pick<Header, 'records' | 'notes'> {
  if ((claimed > 0 || present === 0) && claimed <= present) return { records: Math.max(0, claimed), notes: [] }
  const claim = claimed > 0 ? `claims ${plural(claimed, 'record')}` : 'does not count its records'
  if (present < LEAST_PRESENT * claimed) {
    throw new InputError(`${path}: the file is cut short. Its header ${claim}, and it has ${formatCount(present)}.`)
  }
  const note = `${basename(path)} is cut short or was never closed, as when a recorder stops: its header ${claim}. ${plural(present, 'whole record is', 'whole records are')} read.`
  return { records: present, notes: [note] }
}

export const readHeader = (path: string): Header =>
  withFile(path, (read, size) => {
    const fixed = read(0, Math.min(size, BLOCK)).toString('latin1')
    const isBioSemi = fixed.startsWith('\xffBIOSEMI')
    if (size < BLOCK || !(isBioSemi || /^0 {7}/.test(fixed))) throw new InputError(`${path}: this is not an EDF file.`)
    function numberIn(field: string, what: string, fits: (value: number) => boolean = () => true): number {
      const text = field.replaceAll('\0', ' ').trim().replace(',', '.')
      if (isDecimal(text) && Number.isFinite(Number(text)) && fits(Number(text))) return Number(text)
      throw new InputError(`${path}: the header is damaged: ${what} is ${quote(text)}.`)
    }
    const isCount = (value: number): boolean => Number.isInteger(value) && value > 0
    const count = numberIn(fixed.slice(252, 256), 'the number of signals', (value) => isCount(value) && value < 10_000)
    const text = read(BLOCK, count * BLOCK).toString('latin1')
    const bytesAValue = isBioSemi ? 3 : 2
    function field(name: keyof typeof SIGNAL_FIELDS, signal: number): string {
      const before = sum(Object.values(SIGNAL_FIELDS).slice(0, Object.keys(SIGNAL_FIELDS).indexOf(name)))
      return text.slice(count * before + signal * SIGNAL_FIELDS[name]).slice(0, SIGNAL_FIELDS[name])
    }

    let recordBytes = 0
    const signals = range(count).map((signal): Signal => {
      const name = field('label', signal).replaceAll('\0', ' ').trim()
      const points = numberIn(field('points', signal), `the points of ${quote(name)}`, isCount)
      const offset = recordBytes
      recordBytes += points * bytesAValue
      function calibration(): ReturnType<Signal['calibration']> {
        const limit = (key: keyof typeof SIGNAL_FIELDS, fits?: (value: number) => boolean): number =>
          numberIn(field(key, signal), `a limit of ${quote(name)}`, fits)
        const low = limit('low')
        const digitalLow = limit('digitalLow')
        const gain = (limit('high') - low) / (limit('digitalHigh', (value) => value > digitalLow) - digitalLow)
        return { gain, shift: low - gain * digitalLow }
      }
      return { name, unit: field('unit', signal).replaceAll('\0', ' ').trim(), points, offset, calibration }
    })
    const present = Math.floor((size - (count + 1) * BLOCK) / recordBytes)
    const claimed = numberIn(
      fixed.slice(236, 244),
      'the number of records',
      (value) => Number.isInteger(value) && value >= -1,
    )
    const hasSignals = !signals.every(isAnnotations)
    const recordSeconds = numberIn(
      fixed.slice(244, 252),
      "a record's duration",
      (value) => !hasSignals || value >= 1e-7,
    )
    const hasGaps = /^.DF\+D/.test(fixed.slice(192))
    const startsAt = startOf(fixed.slice(168, 184))
    return {
      bytesAValue,
      recordBytes,
      ...recordsOf(path, claimed, present),
      recordSeconds,
      hasGaps,
      startsAt,
      signals,
    }
  })

export const isAnnotations = ({ name }: Signal): boolean => /^[EB]DF Annotations$/i.test(name)
