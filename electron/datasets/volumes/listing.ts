// Which files make up a dataset of volumes.
import { basename, dirname } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { ReadOption } from '#shared/samples/dataset'
import { statOf } from '../../files/disk'
import { readHead, TABLE_EXTENSIONS } from '../../files/table'
import { holdsSignals } from '../formats/arrays/looking'
import { hasExtension, type Format } from '../formats/format'
import { isNamedManifest } from '../formats/tables/sheet'
import { companionsOf, FORMAT_NAMES, isDicom, isHdf5, isPicture } from './formats'
import { isPlainImage } from './formats/dicom/dicom'
import { listDecathlon } from './layouts/decathlon'
import { listDicom } from './layouts/dicom'
import type { Listed, Looking, VolumeListing } from './layouts/listed'
import { readManifest } from './layouts/manifest'
import { isVolume, pathsIn, stemOf } from './layouts/names'
import { listNested } from './layouts/nested'
import { listOne, pairedIn } from './layouts/pairing'

export type { Listed, VolumeListing } from './layouts/listed'

/** Such a file stands for its folder. */
export const isIndex = (path: string): boolean => /^(dicomdir|dataset\.json)$/i.test(basename(path))

const hasMask = ({ mask }: Listed): boolean => mask !== undefined

/** Volumes in files of their own may lie beside DICOM series, as their masks or as further cases. */
function withDicom(own: VolumeListing, dicom: VolumeListing | undefined): VolumeListing {
  if (!dicom) return own
  const masks = new Set(dicom.masks)
  const others = own.cases.filter(
    (listed) => !masks.has(listed.images[0]) && (hasMask(listed) || !isPicture(listed.images[0])),
  )
  if (!dicom.cases.some(hasMask)) return others.length > 0 ? own : dicom
  const cases = [...others.filter(hasMask), ...dicom.cases]
  const used = new Set(cases.flatMap(({ mask, weights }) => [mask, weights]))
  return { ...dicom, cases, strays: [...new Set([...own.strays, ...dicom.strays])].filter((path) => !used.has(path)) }
}

function listFolder(folder: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  const paths = pathsIn(folder)
  const manifest = paths.find(isNamedManifest)
  if (manifest) return readManifest(manifest, source, looking)
  const own = listDecathlon(folder) ?? pairedIn(folder, paths)
  const isComplete = own.cases.length > 0 && own.cases.every(hasMask) && own.strays.length === 0
  if (isComplete) return own
  const dicom = listDicom(folder, source, looking)
  if (dicom || own.cases.some(hasMask)) return withDicom(own, dicom)
  const asksForSamples = [source.label, source.imageSize, source.window, source.files].some((set) => set !== undefined)
  if (looking.isGlance && asksForSamples) return own
  const nested = listNested(folder, false)
  if (!nested && own.cases.length > 0) return own
  return source.unlabelled && !looking.isGlance ? listNested(folder, true) : nested
}

function listAny(path: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  if (statOf(path).isDirectory()) return listFolder(path, source, looking)
  if (isIndex(path)) return listFolder(dirname(path), source, looking)
  if (hasExtension(path, TABLE_EXTENSIONS)) return readManifest(path, source, looking)
  return isVolume(path) || isDicom(path) ? listOne(path) : undefined
}

/** Undefined if the path holds no volumes. */
export function listVolumes(
  path: string,
  source: DataSource,
  looking: Looking = { headOf: readHead, isGlance: false },
): VolumeListing | undefined {
  const listing = listAny(path, source, looking)
  if (listing && listing.cases.length > LIMITS.volumes) {
    throw new InputError(`${path}: a dataset may have up to ${formatCount(LIMITS.volumes)} volumes.`)
  }
  return listing?.cases.length ? listing : undefined
}

function filesOf({ images, files, mask, weights, sidecar, described }: Listed, dataset: string): string[] {
  const headers = [...(files ? [] : images), mask, weights].filter((path) => path !== undefined)
  const own = headers.flatMap((path) => [path, ...companionsOf(path, dataset)])
  return [...own, ...(files ?? []), ...[sidecar?.path, described?.path].filter((path) => path !== undefined)]
}

/** A model of signals takes a picture or a slice as a sample, whatever lies beside it. */
function isSample(image: string, hasMasks: boolean, isForModel: boolean): boolean {
  if (hasMasks && !isForModel) return false
  return isDicom(image) ? isForModel || isPlainImage(image) : isPicture(image)
}

function settingsFor({ cases, manifest }: VolumeListing): ReadOption[] {
  const images = cases.map((listed) => listed.images[0])
  const settings: ReadOption[] = ['label', 'subject', 'voxelSize']
  if (manifest) settings.push('group')
  if (images.some(isHdf5)) settings.push('array', 'weights')
  // To tell DICOM may take a look inside.
  if (cases.some(({ files }) => files) || isDicom(images[0])) settings.push('series')
  return settings
}

export const volumesFormat: Format = {
  name: 'volumes',
  kind: 'volumes',
  // Their own formats are in a table of their own.
  extensions: [],
  description: `volumes in ${FORMAT_NAMES}`,
  options: ['subject', 'weights', 'voxelSize', 'series'],
  recognise({ path, isFolder, source, headOf }) {
    const listing = listVolumes(path, source, { headOf, isGlance: true })
    if (!listing) return undefined
    const { cases, manifest } = listing
    const [image] = cases[0].images
    if (isSample(image, cases.some(hasMask), 'forModel' in source)) return undefined
    if (!hasMask(cases[0]) && isHdf5(image) && holdsSignals(image, source)) return undefined
    const files = new Set([...(manifest ? [manifest] : []), ...cases.flatMap((listed) => filesOf(listed, path))])
    const name = isFolder || manifest ? undefined : stemOf(isIndex(path) ? dirname(path) : path)
    return { files: [...files], name, settings: settingsFor(listing) }
  },
}
