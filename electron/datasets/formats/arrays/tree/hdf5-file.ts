// Opens an HDF5 file with a library that is loaded, and checks how a dataset is stored.
import { realpathSync } from 'node:fs'
import type { Dataset } from 'h5wasm/node'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { blaming, type Hdf5File } from '../../../volumes/formats/hdf5/file'
import type { Library } from '../../../volumes/formats/hdf5/library'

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
