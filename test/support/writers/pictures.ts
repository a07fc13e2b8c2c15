// Pictures for tests: those of the oracle, and plain ones of any size.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import CRC32 from 'crc-32'
import { encode as encodePng } from 'fast-png'
import { encode as encodeJpeg } from 'jpeg-js'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { ROOT } from '../setting'

interface Sized {
  height: number
  width: number
}

export interface OracleFile extends Sized {
  /** In base 64. */
  data: string
  white: number | null
  planes: number[][]
  alpha?: number[]
  indices?: number[]
  tolerance?: number
}

interface Oracle {
  files: Record<string, OracleFile>
  resizing: Sized & { values: number[]; resized: (Sized & { values: number[] })[] }
}

let oracle: Oracle | undefined
export const pictureOracle = (): Oracle =>
  (oracle ??= JSON.parse(
    gunzipSync(readFileSync(join(ROOT, 'test/oracles/formats/pictures.json.gz'))).toString(),
  ) as Oracle)

export const oraclePicture = (name: string): Buffer => Buffer.from(pictureOracle().files[name].data, 'base64')

interface Drawing extends Sized {
  channels?: number
  depth?: 8 | 16
  /** The value of a channel of a pixel. */
  at: (channel: number, row: number, column: number) => number
}

function valuesOf({ height, width, channels = 3, depth = 8, at }: Drawing): Uint8Array | Uint16Array {
  const values = new (depth === 16 ? Uint16Array : Uint8Array)(height * width * channels)
  for (let row = 0, to = 0; row < height; row++) {
    for (let column = 0; column < width; column++) {
      for (let channel = 0; channel < channels; channel++) values[to++] = at(channel, row, column)
    }
  }
  return values
}

export const png = (drawing: Drawing): Buffer =>
  Buffer.from(encodePng({ channels: 3, ...drawing, data: valuesOf(drawing) }))

export const jpeg = (drawing: Drawing, quality = 90): Buffer =>
  encodeJpeg({ ...drawing, data: valuesOf({ ...drawing, channels: 4 }) }, quality).data

/** Of one colour, or one grey, or with an alpha after those. */
export const plainPng = (height: number, width: number, values: number[], depth: 8 | 16 = 8): Buffer =>
  png({ height, width, channels: values.length, depth, at: (channel) => values[channel] })

type Chunk = [type: string, data: Uint8Array | string]

export function chunksOf(file: Buffer): [type: string, data: Buffer][] {
  const chunks: [string, Buffer][] = []
  for (let at = 8; at < file.length; at += file.readUInt32BE(at) + 12) {
    chunks.push([file.toString('latin1', at + 4, at + 8), file.subarray(at + 8, at + 8 + file.readUInt32BE(at))])
  }
  return chunks
}

export function pngOfChunks(chunks: Chunk[]): Buffer {
  const framed = [...chunks, ['IEND', ''] as Chunk].map(([type, data]) => {
    const chunk = Buffer.concat([Buffer.alloc(4), Buffer.from(type), Buffer.from(data), Buffer.alloc(4)])
    chunk.writeUInt32BE(chunk.length - 12)
    chunk.writeInt32BE(CRC32.buf(chunk.subarray(4, -4)), chunk.length - 4)
    return chunk
  })
  return Buffer.concat([Buffer.from('89504e470d0a1a0a', 'hex'), ...framed])
}

/** Noisy red and blue pictures of mixed sizes, by their paths in a folder for each class. */
export function redAndBlue(count: number): Record<string, Buffer> {
  const random = randomFor('red and blue', 0)
  const side = (): number => 12 + Math.floor(8 * random.uniform())
  return Object.fromEntries(
    range(count).map((index) => {
      const [label, strong] = index % 2 ? ['blue', 2] : ['red', 0]
      const at = (channel: number): number => (channel === strong ? 160 : 0) + 90 * random.uniform()
      return [`${label}/${index}.png`, png({ height: side(), width: side(), at })]
    }),
  )
}
