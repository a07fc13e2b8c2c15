// What a WAV file says of its samples. Its tags, which may name people, are never read.
import { closeSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { formatCount, plural } from '#shared/format'
import { openFile } from '../../../files/disk'
import { bytesAt, readRiff, viewOf, type Riff } from './chunks'
import { refuseCodec } from './refusals'

const MOST_CHANNELS = 1024
const HIGHEST_RATE = 100_000_000
const EXTENSIBLE = 0xfffe
const KINDS = new Map<number, Coding['kind']>([
  [1, 'PCM'],
  [3, 'float'],
  [6, 'A-law'],
  [7, 'mu-law'],
])
const SIZES = { PCM: [1, 2, 3, 4, 5, 6, 7, 8], float: [4, 8], 'A-law': [1], 'mu-law': [1] }

export interface Coding {
  kind: 'PCM' | 'float' | 'A-law' | 'mu-law'
  /** That a value takes up. */
  bytes: number
  /** Of those, the highest so many bits are in use. */
  bits: number
}

export interface Wav extends Riff, Coding {
  path: string
  rate: number
  channels: number
  points: number
  /** Where the samples begin. */
  start: number
}

function parseFormat(path: string, view: DataView, isLittle: boolean): Coding & Pick<Wav, 'rate' | 'channels'> {
  const short = (at: number): number => view.getUint16(at, isLittle)
  const isExtensible = view.byteLength >= 2 && short(0) === EXTENSIBLE
  if (view.byteLength < (isExtensible ? 28 : 16)) throw new InputError(`${path}: its fmt chunk is cut short.`)
  const tag = isExtensible ? view.getUint32(24, isLittle) : short(0)
  const kind = KINDS.get(tag) ?? refuseCodec(path, tag)
  const channels = short(2)
  const rate = view.getUint32(4, isLittle)
  if (channels < 1 || channels > MOST_CHANNELS) {
    throw new InputError(
      `${path}: its header gives ${plural(channels, 'channel')}. A WAV file may have 1 to ${formatCount(MOST_CHANNELS)}.`,
    )
  }
  if (rate < 1 || rate > HIGHEST_RATE) {
    throw new InputError(`${path}: its header gives a rate of ${rate} Hz. It may be 1 to ${formatCount(HIGHEST_RATE)}.`)
  }
  const stated = short(14)
  // Careless writers give the size of one value, or none, as that of a frame.
  const ofFrame = short(12) / channels
  const bytes = Number.isInteger(ofFrame) && 8 * ofFrame >= stated ? ofFrame : Math.ceil(stated / 8)
  if (!SIZES[kind].includes(bytes)) {
    throw new InputError(`${path}: its header gives ${kind} values of ${plural(bytes, 'byte')}, which do not exist.`)
  }
  const bits = Math.min(8 * bytes, (isExtensible && short(18)) || stated || Infinity)
  return { kind, bytes, bits, channels, rate }
}

export function readHeader(path: string): Wav {
  const { descriptor, size } = openFile(path)
  try {
    const riff = readRiff(path, descriptor, size)
    const format = riff.chunks.find(({ id }) => id === 'fmt ')
    const data = riff.chunks.find(({ id }) => id === 'data')
    if (!format) throw new InputError(`${path}: this WAV file is damaged. It has no fmt chunk to describe its samples.`)
    const view = viewOf(bytesAt(descriptor, format.start, Math.min(format.size, 40)))
    const found = parseFormat(path, view, riff.isLittle)
    if (!data) throw new InputError(`${path}: this WAV file is damaged. It has no data chunk with its samples.`)
    return { path, ...riff, ...found, start: data.start, points: Math.floor(data.size / found.bytes / found.channels) }
  } finally {
    closeSync(descriptor)
  }
}

export const codingName = ({ kind, bits }: Coding): string =>
  kind === 'PCM' || kind === 'float' ? `${bits}-bit ${kind}` : kind
