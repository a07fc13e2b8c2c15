// A stretch's channels in one unit and at one rate, mended and filtered, for windows to be cut from.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { bytesOf, readAt } from '../../files/disk'
import { checkFilter, filterFor } from '../dsp/filters'
import { withLength } from '../dsp/resample'
import type { Source } from '../formats/reader'
import type { ChannelWatch } from '../roles/channel-watch'
import { fillGaps } from '../signals/missing'
import { EXCERPT_POINTS, intoBand, type RateSurvey } from './band'
import type { CutCounts } from './cut-report'
import { LongChannel } from './long-channel'
import type { Annotation, Channel, Stretch } from './recording'
import { scaled } from './units'

export interface Preparing {
  path: string
  source: Source
  stretch: Stretch
  annotations: readonly Annotation[]
  /** Those that are cut, each with its place in the file and what brings it to the common unit. */
  rows: (Channel & { channel: number; factor: number })[]
  rate: number
  /** At that rate. */
  length: number
  /** What is told of each channel as it goes by. */
  seen: { rates: RateSurvey; watch: ChannelWatch; counts: CutCounts }
}

export interface Prepared {
  /** A window, one channel after the other. It is fastest to ask for them in order. */
  valuesFrom(first: number, points: number): Float32Array
  close(): void
}

/** Of all channels together: how much of a stretch is in memory at once, unless a window needs more. */
const BLOCK_VALUES = 2 ** 20

function windowOf(rows: readonly Float32Array[], first: number, points: number): Float32Array {
  const values = new Float32Array(rows.length * points)
  rows.forEach((own, row) => values.set(own.subarray(first, first + points), row * points))
  return values
}

function wholeChannel(
  { path, source, stretch, annotations, rows, rate, length, seen }: Preparing,
  row: number,
): Float32Array {
  const { name, channel, factor, rate: own } = rows[row]
  const raw = scaled(stretch.read(channel), factor)
  const gaps = source.missing === 'drop' ? raw.slice() : undefined
  const filled = fillGaps(raw, source.missing, `${path}, channel ${name}`)
  if (!gaps) seen.counts.missing += filled
  seen.rates.see(row, own, raw)
  const read = (from: number, count: number): Float32Array => raw.subarray(from, from + count)
  seen.watch.see(row, { read, points: raw.length, rate: own, start: stretch.start }, annotations)
  let values = withLength(intoBand(raw, own, rate, source.band, row), length)
  if (source.filter) {
    checkFilter(source.filter, rate, length)
    values = filterFor(source.filter, rate)(values)
  }
  // Marked again, so that the windows that touch them are dropped.
  gaps?.forEach((value, point) => {
    if (Number.isNaN(value)) values.fill(NaN, Math.floor((point * rate) / own), Math.ceil(((point + 1) * rate) / own))
  })
  return values
}

function inMemory(preparing: Preparing): Prepared {
  const rows = preparing.rows.map((_, row) => wholeChannel(preparing, row))
  return { valuesFrom: (first, points) => windowOf(rows, first, points), close: () => undefined }
}

/** Only one channel is in memory at a time. */
function onDisk(preparing: Preparing): Prepared {
  const { source, rows, length } = preparing
  const descriptor = openSync(join(source.scratch, 'channels'), 'w+')
  try {
    for (const row of rows.keys()) writeFileSync(descriptor, bytesOf(wholeChannel(preparing, row)))
  } catch (error) {
    closeSync(descriptor)
    throw error
  }
  function valuesFrom(first: number, points: number): Float32Array {
    const values = new Float32Array(rows.length * points)
    for (const row of rows.keys()) {
      readAt(descriptor, values.subarray(row * points, (row + 1) * points), 4 * (row * length + first))
    }
    return values
  }
  return { valuesFrom, close: () => closeSync(descriptor) }
}

function longChannel({ path, source, stretch, annotations, rows, rate, seen }: Preparing, row: number): LongChannel {
  const { name, channel, factor, rate: ownRate } = rows[row]
  const points = Math.round(stretch.seconds * ownRate)
  const long = new LongChannel({
    read: (from, count) => withLength(scaled(stretch.read(channel, from, count), factor), count),
    place: `${path}, channel ${name}`,
    missing: source.missing,
    points,
    ownRate,
    rate,
  })
  seen.rates.see(row, ownRate, long.filled(0, Math.min(points, EXCERPT_POINTS)))
  seen.watch.see(row, { read: long.filled, points, rate: ownRate, start: stretch.start }, annotations)
  return long
}

function inBlocks(preparing: Preparing): Prepared {
  const { length, seen } = preparing
  const channels = preparing.rows.map((_, row) => longChannel(preparing, row))
  let block = { first: 0, end: 0, rows: [] as Float32Array[] }
  return {
    valuesFrom(first, points) {
      if (first < block.first || first + points > block.end) {
        const windows = Math.max(2, Math.floor(BLOCK_VALUES / channels.length / points))
        const end = Math.min(length, first + windows * points)
        block = { first, end, rows: channels.map((channel) => channel.resampled(first, end - first)) }
      }
      return windowOf(block.rows, first - block.first, points)
    },
    close() {
      for (const { missing } of channels) seen.counts.missing += missing
    },
  }
}

export function prepare(preparing: Preparing): Prepared {
  const { path, source, stretch, rows, rate, length, seen } = preparing
  for (const { name, rate: own } of rows) {
    if (length > LIMITS.recordingPoints || Math.max(own / rate, rate / own) > 20_000) {
      throw new InputError(
        `${path}: ${name}, at ${own} Hz, cannot be brought to ${rate} Hz. A channel may have up to ${formatCount(LIMITS.recordingPoints)} points.`,
      )
    }
    if (own !== rate) seen.counts.resampled.add(`${name} from ${own} Hz`)
  }
  if (rows.length * length <= BLOCK_VALUES) return inMemory(preparing)
  // A filter runs over a whole channel, forward and back.
  const needsWhole = source.filter ?? source.band ?? (source.missing === 'drop' || source.missing === 'refuse')
  return needsWhole || stretch.isInMemory ? onDisk(preparing) : inBlocks(preparing)
}
