// A dataset of an HDF5 file as a volume: [depth, height, width] or [channels, depth, height, width].
import { setImmediate } from 'node:timers/promises'
import type { Dataset } from 'h5wasm/node'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import type { Triple } from '#shared/samples/volumes'
import { isReadable, swapBytes, toVoxels, type Element } from '../elements'
import type { VolumeFile, Voxels } from '../format'
import { checkSize } from '../geometry'
import { blaming, checkStorage, elementOf, hasVolumeAxes, openHdf5File, volumesIn, type Hdf5File } from './file'
import { allocateSlab } from './library'
import { spacingOf } from './spacing'
import { writeHdf5 } from './writer'

const SLAB_BYTES = { wanted: 2 ** 24, most: 2 ** 27 }
/** HDF5 keeps some kilobytes for each chunk that one read touches. */
const SLAB_CHUNKS = 4096

/** Whole layers of chunks if they fit, since a chunk is unpacked again for each slab that touches it. */
function planesPerSlab([depth, height, width]: Triple, chunks: number[] | null, planeBytes: number): number {
  const [deep, high, wide] = chunks?.slice(-3) ?? [1, height, width]
  const layer = Math.min(deep, depth)
  const fitting = Math.max(1, Math.floor(SLAB_BYTES.most / planeBytes))
  if (layer > fitting) return Math.ceil(layer / Math.ceil(layer / fitting))
  const chunksPerLayer = Math.ceil(height / high) * Math.ceil(width / wide)
  const layers = Math.floor(Math.min(SLAB_BYTES.wanted / (layer * planeBytes), SLAB_CHUNKS / chunksPerLayer))
  return Math.min(depth, layer * Math.max(1, layers))
}

function findDataset(path: string, file: Hdf5File, array: string | undefined): Dataset {
  const { h5, run } = file.library
  const held = (names: string[]): string =>
    names.length > 0 ? `Its volumes are ${listSome(names)}.` : 'It has no numeric array of 3 or 4 axes.'
  if (array === undefined) {
    const names = volumesIn(path, file)
    if (names.length === 1) return findDataset(path, file, names[0])
    throw new InputError(
      `${path}: ${names.length > 0 ? 'name the array to read' : 'expected a volume'}. ${held(names)}`,
    )
  }
  const found = blaming(`${path}, ${array}`, () => run(() => file.root.get(array)))
  if (found instanceof h5.Dataset) return found
  if (found instanceof h5.ExternalLink) throw new InputError(`${path}, ${array}: it is a link to another file.`)
  throw new InputError(`${path}: there is no array ${quote(array)}. ${held(volumesIn(path, file))}`)
}

function checkVolume(place: string, dataset: Dataset): Element {
  const { metadata, shape } = dataset
  const element = elementOf(metadata)
  if (!element || !isReadable(element)) {
    throw new InputError(`${place}: expected integers, booleans or floats of up to 64 bits.`)
  }
  if (!hasVolumeAxes(metadata)) {
    throw new InputError(`${place}: its shape is [${shape?.join(', ') ?? ''}]. Expected [D, H, W] or [C, D, H, W].`)
  }
  checkStorage(place, dataset)
  return element
}

function volumeOf(path: string, file: Hdf5File, dataset: Dataset): VolumeFile {
  const { library } = file
  const place = `${path}, ${dataset.path.replace(/^\//, '')}`
  const element = blaming(place, () => library.run(() => checkVolume(place, dataset)))
  const { chunks, enum_type, littleEndian } = dataset.metadata
  const shape = dataset.shape ?? []
  const [channels, depth, height, width] = [1, ...shape].slice(-4)
  const size: Triple = [depth, height, width]
  checkSize(place, channels, size)
  const { spacing, notes } = blaming(place, () => library.run(() => spacingOf([dataset, dataset.parent, file.root])))
  if (width <= 4 && channels > 4) notes.push('The first axis is taken as channels, though the last is much shorter.')
  const length = height * width * element.bytes
  const axes = (...all: number[]): number[] => all.slice(-shape.length)

  // Storage in other files shows only when a value is read.
  const probe = allocateSlab(library, element.bytes)
  try {
    blaming(place, () => probe.transfer('get', dataset, axes(0, 0, 0, 0), axes(1, 1, 1, 1)))
  } finally {
    probe.free()
  }

  async function* planes(): AsyncGenerator<Voxels> {
    const step = planesPerSlab(size, chunks, length)
    const slab = blaming(place, () => allocateSlab(library, step * length))
    try {
      for (let channel = 0; channel < channels; channel++) {
        for (let z = 0; z < depth; z += step) {
          const count = Math.min(step, depth - z)
          // Where nothing was ever written, HDF5 may leave the memory as it is.
          slab.bytes(0, count * length).fill(0)
          blaming(`${place}, planes ${z + 1} to ${z + count}`, () =>
            slab.transfer('get', dataset, axes(channel, z, 0, 0), axes(1, count, height, width)),
          )
          for (let at = 0; at < count; at++) {
            const stored = slab.bytes(at * length, length).slice()
            // h5wasm puts every other type in our byte order.
            if (enum_type && !littleEndian) swapBytes(stored, element)
            yield toVoxels(stored, element)
          }
          await setImmediate()
        }
      }
    } finally {
      slab.free()
    }
  }

  const writeLike: VolumeFile['writeLike'] = (target, volume) => writeHdf5(target, size, spacing, volume)
  return { place, channels, size, spacing, affine: null, notes, planes, writeLike, close: file.close }
}

export async function openHdf5(path: string, array?: string): Promise<VolumeFile> {
  const file = await openHdf5File(path)
  try {
    return volumeOf(path, file, findDataset(path, file, array))
  } catch (error) {
    file.close()
    throw error
  }
}

export async function arraysInHdf5(path: string): Promise<string[]> {
  const file = await openHdf5File(path)
  try {
    return volumesIn(path, file)
  } finally {
    file.close()
  }
}
