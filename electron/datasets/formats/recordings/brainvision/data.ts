// The values of a BrainVision recording, in binary or as text.
import { closeSync, openSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, plural, quote } from '#shared/format'
import { bytesOf, sha256Of, statOf } from '../../../../files/disk'
import { linesOf } from '../../../../files/text'
import { multiplexed, vectorized, type Frames } from '../frames'
import { plainCoding, storedValues } from '../stored'
import type { Header } from './header'

export interface Data {
  frames: Frames
  points: number
  notes: string[]
}

const BINARY_TYPES = new Map<string, Parameters<typeof plainCoding>[0]>([
  ['INT_16', Int16Array],
  ['UINT_16', Uint16Array],
  ['INT_32', Int32Array],
  ['IEEE_FLOAT_32', Float32Array],
  ['IEEE_FLOAT_64', Float64Array],
])

function refuse({ path }: Header, key: string, value: string | number): never {
  throw new InputError(
    `${path}: Foldwise does not read BrainVision data whose ${key} is ${quote(String(value))}. Export it from Analyzer as Generic Data: in the time domain, binary and multiplexed.`,
  )
}

function oneOf(header: Header, key: string, [usual, ...others]: string[]): string {
  const word = header.word(key) ?? usual
  return word === usual || others.includes(word) ? word : refuse(header, key, word)
}

const stoppedNote = (path: string, points: number): string =>
  `${basename(path)} is cut short, as when a recorder stops. Its ${plural(points, 'whole point')} are read.`

function openBinary(header: Header, channels: number, isVectorized: boolean): Data {
  const format = header.word('BinaryFormat') ?? 'INT_16'
  const coding = plainCoding(
    BINARY_TYPES.get(format) ?? refuse(header, 'BinaryFormat', format),
    header.word('UseBigEndianOrder') === 'YES',
  )
  for (const key of ['ChannelOffset', 'SegmentHeaderSize']) {
    if (header.count(key) > 0) refuse(header, key, header.count(key))
  }
  const path = header.dataFile()
  const offset = header.count('DataOffset')
  const present = Math.max(0, statOf(path).size - offset - header.count('TrailerSize')) / (channels * coding.bytes)
  const claimed = header.count('DataPoints')
  const values = storedValues(path, offset, coding)
  if (!isVectorized) {
    const points = Math.floor(present)
    const notes = points < Math.max(present, claimed) ? [stoppedNote(path, points)] : []
    return { frames: multiplexed(values, channels, points), points, notes }
  }
  const points = claimed || Math.ceil(present)
  if (points > present) {
    throw new InputError(
      `${path}: the file is cut short. It holds one channel after the other, so the last are missing.`,
    )
  }
  return { frames: vectorized(values, channels, points), points, notes: [] }
}

/** Each is one moment of every channel, or all of one channel. */
function* rowsOf(header: Header, path: string): Generator<{ line: number; values: Float32Array }> {
  const skippedLines = header.count('SkipLines')
  const skippedColumns = header.count('SkipColumns')
  const hasCommas = header.word('DecimalSymbol') === ','
  for (const { number, text } of linesOf(path)) {
    if (number <= skippedLines) continue
    const cells = (hasCommas ? text.replaceAll(',', '.') : text).match(/[^\s,;]+/g)?.slice(skippedColumns)
    if (!cells) continue
    const values = Float32Array.from(cells, Number)
    const wrong = cells.findIndex((cell, place) => Number.isNaN(values[place]) && !/^nan$/i.test(cell))
    if (wrong >= 0) throw new InputError(`${path}, line ${number}: ${quote(cells[wrong])} is not a number.`)
    yield { line: number, values }
  }
}

const ROWS_A_WRITE = 1024

/** Text is turned into binary in the scratch folder. */
function openText(header: Header, channels: number, isVectorized: boolean, scratch: string): Data {
  const path = header.dataFile()
  const binary = join(scratch, sha256Of([path]))
  const descriptor = openSync(binary, 'w')
  const pending: Uint8Array[] = []
  const flush = (): void => writeFileSync(descriptor, Buffer.concat(pending.splice(0)))
  let width = isVectorized ? undefined : channels
  let rows = 0
  let fault: InputError | undefined
  try {
    for (const { line, values } of rowsOf(header, path)) {
      if (fault) throw fault
      width ??= values.length
      if (values.length !== width) {
        fault = new InputError(`${path}, line ${line}: expected ${plural(width, 'value')}, and found ${values.length}.`)
        // Only the last moment may be incomplete.
        if (isVectorized || values.length > width) throw fault
        continue
      }
      rows++
      if (pending.push(bytesOf(values)) === ROWS_A_WRITE || isVectorized) flush()
    }
    flush()
  } finally {
    closeSync(descriptor)
  }
  const values = storedValues(binary, 0, plainCoding(Float32Array))
  if (!isVectorized) {
    const notes = fault || rows < header.count('DataPoints') ? [stoppedNote(path, rows)] : []
    return { frames: multiplexed(values, channels, rows), points: rows, notes }
  }
  if (rows !== channels) {
    throw new InputError(`${path}: it has ${plural(rows, 'row')} of values for ${formatCount(channels)} channels.`)
  }
  return { frames: vectorized(values, channels, width ?? 0), points: width ?? 0, notes: [] }
}

export function openData(header: Header, channels: number, scratch: string): Data {
  oneOf(header, 'DataType', ['TIMEDOMAIN'])
  const isVectorized = oneOf(header, 'DataOrientation', ['MULTIPLEXED', 'VECTORIZED']) === 'VECTORIZED'
  const data =
    oneOf(header, 'DataFormat', header.word('BinaryFormat') ? ['BINARY', 'ASCII'] : ['ASCII', 'BINARY']) === 'BINARY'
      ? openBinary(header, channels, isVectorized)
      : openText(header, channels, isVectorized, scratch)
  if (data.points === 0) throw new InputError(`${header.dataFile()}: the file holds no data.`)
  return data
}
