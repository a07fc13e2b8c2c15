// Opens an HDF5 file and finds the volumes in it.
import { closeSync, realpathSync } from 'node:fs'
import type { Dataset, File, Metadata } from 'h5wasm/node'
import { openFile } from '#electron/files/disk'
import { product } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { formatBytes, formatCount } from '#shared/format'
import type { Element } from '../elements'
import { loadHdf5, OtherFileError, type Library } from './library'

const MOST_LINKS = 20_000
const CLASSES = { integer: 0, float: 1, enum: 8 }
const MOST_CHUNK_BYTES = 2 ** 29
/** gzip, shuffle, Fletcher32, szip, n-bit and scale-offset. */
const FILTERS = [1, 2, 3, 4, 5, 6]
const PLUGINS: Record<number, string | undefined> = {
  307: 'bzip2',
  32000: 'LZF',
  32001: 'Blosc',
  32004: 'LZ4',
  32008: 'Bitshuffle',
  32013: 'ZFP',
  32015: 'Zstandard',
  32026: 'Blosc2',
}

export interface Hdf5File {
  library: Library
  root: File
  close: () => void
}

/** h5wasm passes on HDF5's words but none of its codes, so the words choose between ours. */
function faultOf(error: unknown): string {
  if (error instanceof OtherFileError) return 'its values are in another file. Save them in this one'
  const said = messageOf(error)
  if (said.includes('signature not found')) return 'it is not an HDF5 file'
  if (said.includes('truncated file')) return 'the file ends early. Copy it again'
  return `it is damaged or cannot be read (HDF5 says: ${said})`
}

/** Turns a failure of HDF5 into a message about the user's file. */
export function blaming<Value>(place: string, work: () => Value): Value {
  try {
    return work()
  } catch (error) {
    if (error instanceof InputError) throw error
    throw new InputError(`${place}: ${faultOf(error)}.`, { cause: error })
  }
}

export async function openHdf5File(path: string): Promise<Hdf5File> {
  closeSync(openFile(path).descriptor)
  return openWith(await loadHdf5(), path)
}

export function openWith(library: Library, path: string): Hdf5File {
  const real = realpathSync(path)
  const root = blaming(path, () => library.run(() => new library.h5.File(real, 'r'), real))
  let isOpen = true
  return {
    library,
    root,
    close() {
      if (isOpen) root.close()
      isOpen = false
    },
  }
}

export function elementOf({ type, size, signed, enum_type }: Metadata): Element | undefined {
  if (type === CLASSES.float) return { kind: 'float', bytes: size }
  if (type === CLASSES.integer) return { kind: signed ? 'int' : 'uint', bytes: size }
  if (type !== CLASSES.enum || !enum_type) return undefined
  // h5py keeps a boolean as a signed enum, which would otherwise come as floats.
  const isSigned = signed && Object.values(enum_type.members).some((value) => value < 0)
  return { kind: isSigned ? 'int' : 'uint', bytes: size }
}

export function checkStorage(place: string, { metadata, filters }: Dataset): void {
  const { chunks, size, virtual_sources } = metadata
  if (virtual_sources) throw new InputError(`${place}: it is a virtual dataset. Save its values in the file itself.`)
  const lacking = filters.find(({ id }) => !FILTERS.includes(id))
  if (lacking) {
    const name = PLUGINS[lacking.id] ?? `filter ${lacking.id}`
    throw new InputError(`${place}: it is compressed with ${name}, which Foldwise cannot read. Save it with gzip.`)
  }
  if (chunks && product(chunks) * size > MOST_CHUNK_BYTES) {
    throw new InputError(`${place}: its chunks are larger than ${formatBytes(MOST_CHUNK_BYTES)}. Save smaller ones.`)
  }
}

export const hasVolumeAxes = ({ shape }: Metadata): boolean => shape?.length === 3 || shape?.length === 4

/** HDF5's own walk enters each group once and follows no soft or external link, so it cannot go round in circles. */
export function volumesIn(path: string, { library: { h5, run }, root }: Hdf5File): string[] {
  const names = blaming(path, () => run(() => root.paths()))
  if (names.length > MOST_LINKS) {
    throw new InputError(`${path}: it has over ${formatCount(MOST_LINKS)} entries, too many to search for volumes.`)
  }
  const isVolume = (name: string): boolean => {
    try {
      return run(() => {
        const found = root.get(name)
        return found instanceof h5.Dataset && hasVolumeAxes(found.metadata) && !!elementOf(found.metadata)
      })
    } catch (error) {
      // A link that leads out of the file, or nowhere, must not hide the arrays beside it.
      if (error instanceof OtherFileError || root.get_link(name)) return false
      throw error
    }
  }
  return names.filter((name) => blaming(`${path}, ${name}`, () => isVolume(name))).sort()
}
