// Which files make up a dataset of volumes.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { statOf } from '../../files/disk'
import { readHead, TABLE_EXTENSIONS } from '../../files/table'
import { hasExtension, type Format } from '../formats/format'
import { isNamedManifest } from '../formats/tables/sheet'
import { companionsOf, FORMAT_NAMES, isPicture } from './formats'
import type { Looking, VolumeListing } from './layouts/listed'
import { readManifest } from './layouts/manifest'
import { isVolume, pathsIn, stemOf } from './layouts/names'
import { listOne, pairedIn } from './layouts/pairing'

export type { Listed, VolumeListing } from './layouts/listed'

function listFolder(folder: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  const paths = pathsIn(folder)
  const manifest = paths.find(isNamedManifest)
  if (manifest) return readManifest(manifest, source, looking)
  return pairedIn(folder, paths)
}

function listAny(path: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  if (statOf(path).isDirectory()) return listFolder(path, source, looking)
  if (isVolume(path)) return listOne(path)
  return hasExtension(path, TABLE_EXTENSIONS) ? readManifest(path, source, looking) : undefined
}

/** Undefined if the path holds no volumes. */
export function listVolumes(
  path: string,
  source: DataSource,
  looking: Looking = { headOf: readHead, takesPictures: true },
): VolumeListing | undefined {
  const listing = listAny(path, source, looking)
  if (listing && listing.cases.length > LIMITS.volumes) {
    throw new InputError(`${path}: a dataset may have up to ${formatCount(LIMITS.volumes)} volumes.`)
  }
  if (!listing?.cases.length) return undefined
  const { cases } = listing
  return looking.takesPictures || cases.some(({ mask }) => mask) || !isPicture(cases[0].images[0]) ? listing : undefined
}

export const volumesFormat: Format = {
  name: 'volumes',
  kind: 'volumes',
  // Their own formats are in a table of their own.
  extensions: [],
  description: `volumes in ${FORMAT_NAMES}`,
  options: ['subject', 'weights', 'voxelSize'],
  recognise({ path, source, headOf }) {
    const listing = listVolumes(path, source, { headOf, takesPictures: false })
    // A model of signals is given a picture, whatever lies beside it.
    if (!listing || ('forModel' in source && isPicture(listing.cases[0].images[0]))) return undefined
    const files = [
      listing.manifest,
      ...listing.cases.flatMap(({ images, mask, weights }) => [...images, mask, weights]),
    ]
    return {
      files: files.flatMap((file) => (file ? [file, ...companionsOf(file, path)] : [])),
      name: isVolume(path) ? stemOf(path) : undefined,
    }
  },
}
