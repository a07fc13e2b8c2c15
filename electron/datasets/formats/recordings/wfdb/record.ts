// A WFDB record as channels and stretches, whether it has one segment or many.
import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { namedFile } from '../../../../files/named'
import type { Channel, Recording, Stretch } from '../../../recordings/recording'
import { Units } from '../../../recordings/units'
import { stretchReader, type Fill } from '../stretches'
import { ABSENT, readHeader, type Header, type Signal } from './header'
import { openSignals, signalFiles, type Signals } from './signals'

interface Segment extends Signals {
  header: Header
  /** Its first frame in the record. */
  first: number
}

/** By their names. */
function segmentHeaders({ path, segments, rate }: Header, dataset: string): Map<string, Header> {
  const names = new Set(segments.flatMap(({ name }) => (name === ABSENT ? [] : name)))
  return new Map(
    Array.from(names, (name) => {
      const header = readHeader(namedFile(path, `${name}.hea`, dataset))
      if (header.segments.length > 0) throw new InputError(`${header.path}: a segment may not have segments itself.`)
      if (Math.abs(header.rate - rate) > 1e-6 * rate) {
        throw new InputError(`${header.path}: this segment is at ${header.rate} Hz, and its record at ${rate} Hz.`)
      }
      return [name, header]
    }),
  )
}

/** All that the signals are read from, besides the header. */
export const recordFiles = (header: Header, dataset: string): string[] => [
  ...signalFiles(header, dataset),
  ...[...segmentHeaders(header, dataset).values()].flatMap((own) => [own.path, ...signalFiles(own, dataset)]),
]

export function signalNames(header: Header, dataset: string): string[] {
  const first = header.segments.find(({ name }) => name !== ABSENT)
  const naming = first ? readHeader(namedFile(header.path, `${first.name}.hea`, dataset)) : header
  return naming.signals.map(({ name }) => name)
}

/** The first segment names the record's signals. If it has no frames, it is a layout, and the others have any of them. */
function openSegments(record: Header, dataset: string): { signals: Signal[]; segments: Segment[] } {
  const headers = segmentHeaders(record, dataset)
  const opened = new Map<Header, Signals>()
  const segments: Segment[] = []
  let first = 0
  for (const { name, frames } of record.segments) {
    const header = headers.get(name)
    if (header && frames > 0) {
      const own = opened.get(header) ?? openSignals(header, dataset)
      opened.set(header, own)
      segments.push({ ...own, header, first, frames: Math.min(frames, own.frames) })
    }
    first += frames
  }
  return { signals: [...headers.values()].at(0)?.signals ?? [], segments }
}

/** Segments that follow one another without a gap. */
function runsOf(segments: readonly Segment[]): Segment[][] {
  const runs: Segment[][] = []
  let end: number | undefined
  for (const segment of segments) {
    if (segment.first === end) runs[runs.length - 1].push(segment)
    else runs.push([segment])
    end = segment.first + segment.frames
  }
  return runs
}

/** What a segment lacks is missing. */
function filler(signals: readonly Signal[], segments: readonly Segment[], hasLayout: boolean): Fill {
  const units = new Units(signals.map(({ unit }) => unit))
  return (channel, from, target) => {
    const { name, points } = signals[channel]
    for (const { header, first, frames, readers } of segments) {
      const start = Math.max(from, first * points)
      const end = Math.min(from + target.length, (first + frames) * points)
      if (start >= end) continue
      const part = target.subarray(start - from, end - from)
      const own = hasLayout ? header.signals.find((signal) => signal.name === name) : header.signals.at(channel)
      const read = own && readers.get(own)
      if (!own || !read) {
        part.fill(NaN)
        continue
      }
      if (own.points !== points) {
        throw new InputError(`${header.path}: ${quote(name)} has another rate than in its record.`)
      }
      read(start - first * points, part)
      const factor = units.factorFor(channel, own.unit, `${header.path}: ${name}`)
      if (factor !== 1) part.forEach((value, point) => (part[point] = factor * value))
    }
  }
}

export function openRecord(
  header: Header,
  dataset: string,
  scratch?: string,
): Pick<Recording, 'channels' | 'stretches' | 'notes' | 'startsAt'> & { seconds: number } {
  const { path, rate, startsAt } = header
  const { signals, segments: all } =
    header.segments.length > 0
      ? openSegments(header, dataset)
      : { signals: header.signals, segments: [{ ...openSignals(header, dataset, scratch), header, first: 0 }] }
  const segments = all.filter(({ frames }) => frames > 0)
  if (segments.length === 0) throw new InputError(`${path}: this record has no signals.`)
  const hasLayout = header.segments.at(0)?.frames === 0
  const stretches = runsOf(segments).map((run): Stretch => {
    const { first } = run[0]
    const last = run[run.length - 1]
    const end = last.first + last.frames
    const read = stretchReader(
      path,
      filler(signals, run, hasLayout),
      [first, end],
      (channel) => signals[channel].points,
    )
    return { start: first / rate, seconds: (end - first) / rate, read }
  })
  const stored = new Set(segments.flatMap(({ readers }) => Array.from(readers.keys(), ({ name }) => name)))
  const channels = signals.map(({ name, unit, points }): Channel => ({
    name,
    unit,
    rate: rate * points,
    whyIgnored: stored.has(name) ? undefined : 'The record has no values for it.',
  }))
  const short = segments.find((own) => own.frames < own.header.frames)
  const notes = short
    ? [
        `${basename(short.header.path)} claims ${formatCount(short.header.frames)} points, and its data is cut short. The ${formatCount(short.frames)} whole ones are read.`,
      ]
    : []
  const { start, seconds } = stretches[stretches.length - 1]
  return { channels, stretches, notes, startsAt, seconds: start + seconds }
}
