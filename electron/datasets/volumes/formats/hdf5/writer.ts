// Writes predictions as a gzipped HDF5 dataset, a few planes at a time.
import { writeFileSync } from 'node:fs'
import { resolve } from 'node:path'
import { setImmediate } from 'node:timers/promises'
import type { File } from 'h5wasm/node'
import type { Triple } from '#shared/samples/volumes'
import type { Written } from '../format'
import { allocateSlab, loadHdf5, type Library } from './library'
import { ARRAYS, planeBytes, writeAside } from '../writing'

const SLAB_BYTES = 2 ** 25
const CHUNK: Triple = [16, 128, 128]

async function fill(
  library: Library,
  file: File,
  size: Triple,
  spacing: Triple | null,
  volume: Written,
): Promise<void> {
  const [depth, height, width] = size
  const length = height * width * ARRAYS[volume.type].BYTES_PER_ELEMENT
  // A slab is one layer of chunks, so each chunk is compressed once.
  const step = Math.max(1, Math.min(CHUNK[0], depth, Math.floor(SLAB_BYTES / length)))
  const axes = (channel: number, ...rest: number[]): number[] => (volume.channels > 1 ? [channel, ...rest] : rest)
  const shape = axes(volume.channels, ...size)
  const dataset = library.run(() => {
    // h5wasm wants all the values of a new dataset at once, so it starts empty and grows.
    const made = file.create_dataset({
      name: 'predictions',
      data: new ARRAYS[volume.type](0),
      shape: axes(volume.channels, 0, height, width),
      maxshape: shape,
      chunks: axes(1, step, Math.min(height, CHUNK[1]), Math.min(width, CHUNK[2])),
      compression: 'gzip',
    })
    made.resize(shape)
    if (spacing) made.create_attribute('element_size_um', new Float64Array(spacing.map((mm) => mm * 1000)))
    return made
  })
  const slab = allocateSlab(library, step * length)
  try {
    let index = 0
    for (const plane of planeBytes(volume, size)) {
      const channel = Math.floor(index / depth)
      const z = index++ % depth
      const filled = (z % step) + 1
      slab.bytes((filled - 1) * length, length).set(plane)
      if (filled < step && z < depth - 1) continue
      slab.transfer('set', dataset, axes(channel, z + 1 - filled, 0, 0), axes(1, filled, height, width))
      await setImmediate()
    }
  } finally {
    slab.free()
  }
}

export async function writeHdf5(path: string, size: Triple, spacing: Triple | null, volume: Written): Promise<void> {
  const library = await loadHdf5()
  await writeAside(resolve(path), async (aside) => {
    // Node says better than HDF5 why a file cannot be made.
    writeFileSync(aside, '')
    const file = library.run(() => new library.h5.File(aside, 'w'), aside)
    try {
      await fill(library, file, size, spacing, volume)
    } catch (error) {
      file.close()
      throw error
    }
    library.run(() => file.close())
  })
}
