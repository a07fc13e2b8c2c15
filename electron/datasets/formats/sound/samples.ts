// Reads a WAV file's values a block at a time. Whatever the coding, full scale is 1.
import { closeSync } from 'node:fs'
import type { Sound } from '#shared/samples/sound'
import { openFile, readAt } from '../../../files/disk'
import { viewOf } from './chunks'
import type { Wav } from './header'
import { LAWS, nearestLevel } from './laws'

const BLOCK_BYTES = 2 ** 18

/** Fills `row` with the value at the byte `at`, and with those at every `step` bytes from there. */
type Decoder = (view: DataView, at: number, step: number, row: Float32Array, isLittle: boolean) => void

// Each has a loop of its own, which the compiler then specialises.
const byTable =
  (table: Float32Array): Decoder =>
  (view, at, step, row) => {
    for (let i = 0; i < row.length; i++) row[i] = table[view.getUint8(at + i * step)]
  }
const unsigned8 = byTable(new Float32Array(256).map((_, byte) => (byte - 128) / 128))
const signed16: Decoder = (view, at, step, row, isLittle) => {
  for (let i = 0; i < row.length; i++) row[i] = view.getInt16(at + i * step, isLittle) * 2 ** -15
}
const signed24: Decoder = (view, at, step, row, isLittle) => {
  const high = isLittle ? at + 1 : at
  const low = isLittle ? at : at + 2
  for (let i = 0; i < row.length; i++) {
    row[i] = ((view.getInt16(high + i * step, isLittle) << 8) | view.getUint8(low + i * step)) * 2 ** -23
  }
}
const signed32: Decoder = (view, at, step, row, isLittle) => {
  for (let i = 0; i < row.length; i++) row[i] = view.getInt32(at + i * step, isLittle) * 2 ** -31
}
const float32: Decoder = (view, at, step, row, isLittle) => {
  for (let i = 0; i < row.length; i++) row[i] = view.getFloat32(at + i * step, isLittle)
}
const float64: Decoder = (view, at, step, row, isLittle) => {
  for (let i = 0; i < row.length; i++) row[i] = view.getFloat64(at + i * step, isLittle)
}

function decoderFor({ kind, bytes }: Wav): Decoder {
  if (kind === 'float') return bytes === 4 ? float32 : float64
  if (kind !== 'PCM') return byTable(LAWS[kind])
  if (bytes <= 4) return [unsigned8, signed16, signed24, signed32][bytes - 1]
  // Of wider values, the highest 32 bits.
  return (view, at, step, row, isLittle) => signed32(view, isLittle ? at + bytes - 4 : at, step, row, isLittle)
}

function roundTo(coarsest: NonNullable<Sound['coarsest']>, row: Float32Array): void {
  if (typeof coarsest === 'string') {
    for (let i = 0; i < row.length; i++) row[i] = nearestLevel(coarsest, row[i])
    return
  }
  const steps = 2 ** (coarsest - 1)
  for (let i = 0; i < row.length; i++) row[i] = Math.round(row[i] * steps) / steps
}

/** Fills a row for each of `channels`, from the point `from` on. The file must have that many points. */
export function readInto(
  rows: readonly Float32Array[],
  wav: Wav,
  channels: readonly number[],
  from: number,
  coarsest: Sound['coarsest'],
): void {
  const count = rows[0].length
  const frame = wav.bytes * wav.channels
  const perBlock = Math.ceil(BLOCK_BYTES / frame)
  const block = Buffer.allocUnsafe(Math.min(count, perBlock) * frame)
  const view = viewOf(block)
  const decode = decoderFor(wav)
  const { descriptor } = openFile(wav.path)
  try {
    for (let done = 0; done < count; done += perBlock) {
      // Zeros, should the file have shrunk since its header was read.
      block.fill(0, readAt(descriptor, block, wav.start + (from + done) * frame))
      channels.forEach((channel, row) =>
        decode(view, channel * wav.bytes, frame, rows[row].subarray(done, done + perBlock), wav.isLittle),
      )
    }
  } finally {
    closeSync(descriptor)
  }
  if (coarsest !== undefined && coarsest !== wav.kind) rows.forEach((row) => roundTo(coarsest, row))
}

/** As many of the points asked for as there are. */
export function readRows(
  wav: Wav,
  channels: readonly number[],
  from: number,
  count: number,
  coarsest: Sound['coarsest'],
): Float32Array[] {
  const rows = channels.map(() => new Float32Array(Math.max(0, Math.min(count, wav.points - from))))
  readInto(rows, wav, channels, from, coarsest)
  return rows
}
