// What the writers of all formats share.
import { createWriteStream } from 'node:fs'
import { pipeline } from 'node:stream/promises'
import type { Transform } from 'node:stream'
import { bytesOf, putInPlace, removeFile } from '#electron/files/disk'
import type { Triple } from '#shared/samples/volumes'
import type { Written } from './format'

export const ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, float32: Float32Array }

/** Channel by channel. The source may reuse its array, so each must be used up before the next is asked for. */
export function* planeBytes(volume: Written, [depth, height, width]: Triple): Generator<Uint8Array, void> {
  for (let channel = 0; channel < volume.channels; channel++) {
    for (let z = 0; z < depth; z++) {
      const plane = volume.plane(channel, z)
      if (!(plane instanceof ARRAYS[volume.type]) || plane.length !== height * width) {
        throw new Error(`Plane ${z} of channel ${channel} is not ${height} × ${width} values of ${volume.type}.`)
      }
      yield bytesOf(plane)
    }
  }
}

/** Lets `write` make the file under another name, so that a failure leaves no half of one. */
export async function writeAside(path: string, write: (aside: string) => Promise<void>): Promise<void> {
  const aside = `${path}.${process.pid}.part`
  try {
    await write(aside)
    putInPlace(aside, path)
  } catch (error) {
    removeFile(aside)
    throw error
  }
}

/** Writes `header` as it is, and then `parts`, through `packer` if there is one. */
export async function writeParts(
  path: string,
  header: Uint8Array,
  parts: Iterable<Uint8Array>,
  packer?: Transform,
): Promise<void> {
  // Copied, since a stream holds on to what it is given.
  function* copies(): Generator<Uint8Array> {
    for (const part of parts) yield new Uint8Array(part)
  }
  const file = createWriteStream(path)
  const closed = new Promise<void>((resolve) => file.once('close', () => resolve()))
  try {
    file.write(header)
    await (packer ? pipeline(copies, packer, file) : pipeline(copies, file))
  } finally {
    await closed
  }
}
