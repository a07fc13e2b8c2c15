// A recording is read after its file has been closed, so it is copied to disk first, one channel after the other.
import { randomUUID } from 'node:crypto'
import { closeSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf, readAt, removeFile } from '../../../files/disk'
import type { Numbers } from './tree/node'
import { readInto } from './tree/values'

const BLOCK_VALUES = 1_000_000

export interface Matrix {
  node: Numbers
  channels: number
  points: number
  /** It has all the channels of one point after those of another. */
  isInterleaved: boolean
}

export type Copy = (channel: number, first: number, count: number) => Float32Array

/** Recordings are read in turn, so each copy takes the place of the one before. */
let latest: string | undefined

function copy(
  { node, channels, points, isInterleaved }: Matrix,
  write: (values: Float32Array, at: number) => void,
): void {
  const width = isInterleaved ? channels : 1
  const steps = (channels * points) / width
  const perBlock = Math.min(steps, Math.ceil(BLOCK_VALUES / width))
  const block = new Float32Array(perBlock * width)
  const run = new Float32Array(isInterleaved ? perBlock : 0)
  for (let first = 0; first < steps; first += perBlock) {
    const count = Math.min(perBlock, steps - first)
    const values = readInto(node, block.subarray(0, count * width), first * width)
    if (!isInterleaved) write(values, first)
    for (let channel = 0; isInterleaved && channel < channels; channel++) {
      for (let point = 0; point < count; point++) run[point] = block[point * channels + channel]
      write(run.subarray(0, count), channel * points + first)
    }
  }
}

function withFile<Value>(path: string, flags: string, use: (descriptor: number) => Value): Value {
  const descriptor = openSync(path, flags)
  try {
    return use(descriptor)
  } finally {
    closeSync(descriptor)
  }
}

export function copyChannels(matrices: readonly Matrix[], scratch: string): Copy[] {
  if (latest !== undefined) removeFile(latest)
  const path = join(scratch, `${randomUUID()}.bin`)
  latest = path
  let end = 0
  return withFile(path, 'w', (output) =>
    matrices.map((matrix): Copy => {
      const { channels, points } = matrix
      const start = end
      end += channels * points
      copy(matrix, (values, at) => {
        for (let done = 0; done < values.byteLength;) {
          done += writeSync(output, bytesOf(values), done, values.byteLength - done, 4 * (start + at) + done)
        }
      })
      return (channel, first, count) => {
        const values = new Float32Array(count)
        withFile(path, 'r', (input) => readAt(input, values, 4 * (start + channel * points + first)))
        return values
      }
    }),
  )
}
