// Opens the files of one case, and checks that they lie on one grid.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quote, quoterFor } from '#shared/format'
import type { PictureReading } from '#shared/samples/legend'
import { isFlat, threeOf, type Triple } from '#shared/samples/volumes'
import { arraysIn, isHdf5, openVolume } from './formats'
import type { VolumeFile } from './formats/format'
import { checkAgreement } from './grids/agreement'
import { placedLike, uncropped } from './grids/fitting'
import { inRegions } from './layouts/regions'
import type { Listed } from './listing'
import { orientationOf, turnedTo } from './orientation'

export interface OpenCase {
  images: VolumeFile[]
  mask: VolumeFile | undefined
  weights: VolumeFile | undefined
  spacing: Triple | null
}

const USUAL = {
  array: /(^|\/)(raw|images?|data|volume)$/i,
  label: /(^|\/)(labels?|masks?|segmentation|gt)$/i,
  weights: /(^|\/)weights?(_?map)?$/i,
}
const PARTS = { array: 'image', label: 'mask', weights: 'weights' } as const

/** `isAlone` says that the file is there for this part only. */
async function arraysFor(
  path: string,
  key: keyof typeof USUAL,
  source: DataSource,
  isAlone: boolean,
): Promise<string[]> {
  const all = await arraysIn(path)
  const given = source[key]
  const refuse = (cause: string): never => {
    throw new InputError(
      `${path}: ${cause}. Its volumes are ${listSome(all.map(quoterFor(all)), 10) || 'none'}. Choose with data.${key}.`,
    )
  }
  if (given !== undefined) {
    const names = String(given)
      .split(',')
      .map((name) => name.trim().replace(/^\//, ''))
    const absent = names.find((name) => !all.includes(name))
    if (absent === undefined) return names
    return source.unlabelled && !isAlone ? [] : refuse(`there is no array ${quote(absent)}`)
  }
  const usual = all.filter((name) => USUAL[key].test(name))
  if (usual.length > 1) refuse(`${listSome(usual.map(quoterFor(usual)))} could each be meant`)
  if (usual.length > 0 || !isAlone) return usual
  return all.length === 1 ? all : refuse(`no array is named ${key === 'array' ? 'raw' : key}`)
}

/** A flat image is only turned in its plane, so that it stays flat. */
function orientationFor(image: VolumeFile, wanted: string | null | undefined): string | null {
  const own = orientationOf(image)
  if (!own || !wanted) return own
  const isInPlane = 'RASLPI'.indexOf(own[0]) % 3 === 'RASLPI'.indexOf(wanted[0]) % 3
  return isFlat(image) && !isInPlane ? own : wanted
}

async function gridOf(mask: string, dataset: string): Promise<VolumeFile> {
  const file = await openVolume(mask, undefined, { part: 'mask', dataset })
  await file.close()
  return file
}

interface Reading {
  /** What the files are turned to; without one, to the image's own. */
  orientation: string | null | undefined
  /** A folder for that. */
  scratch: string
  pictures?: PictureReading
}

export async function withCase<Value>(
  listed: Listed,
  source: DataSource,
  { orientation, scratch, pictures }: Reading,
  use: (opened: OpenCase) => Promise<Value>,
): Promise<Value> {
  /** As they are stored. */
  const stored: VolumeFile[] = []
  const opened: VolumeFile[] = []
  const { files, mask, described, sidecar } = listed
  const ofImage = {
    files,
    series: source.series,
    gridOfMask: mask && !isHdf5(mask) ? () => gridOf(mask, source.path) : undefined,
  }
  function linedUp(file: VolumeFile): VolumeFile {
    const wanted = source.literal ? null : orientationFor(stored[0], orientation)
    const turned = turnedTo(placedLike(file, stored[0]), wanted, scratch)
    return opened.length > 0 ? uncropped(turned, opened[0]) : turned
  }
  async function open(path: string | undefined, key: keyof typeof USUAL): Promise<VolumeFile[]> {
    const holder = path ?? listed.images[0]
    if (path === undefined && !isHdf5(holder)) return []
    const from = opened.length
    for (const array of isHdf5(holder) ? await arraysFor(holder, key, source, path !== undefined) : [undefined]) {
      const opening = {
        ...(key === 'array' && ofImage),
        part: PARTS[key],
        dataset: source.path,
        pictures,
        image: stored.at(0),
      }
      const file = await openVolume(holder, array, opening)
      stored.push(file)
      opened.push(linedUp(file))
    }
    return opened.slice(from)
  }
  try {
    const images: VolumeFile[] = []
    for (const path of listed.images) images.push(...(await open(path, 'array')))
    const masks = (await open(mask, 'label')).map((file) => inRegions(file, described))
    const weights = await open(listed.weights, 'weights')
    if (masks.length > 1 || weights.length > 1) throw new InputError('data.label and data.weights each name one array.')
    if (weights.some(({ channels }) => channels > 1)) {
      throw new InputError(`${weights[0].place}: a weight map has one channel.`)
    }
    const spacing = checkAgreement(opened, source.voxelSize !== undefined)
    return await use({
      images,
      mask: masks.at(0),
      weights: weights.at(0),
      spacing: source.voxelSize ? threeOf(source.voxelSize) : (sidecar?.spacing ?? spacing),
    })
  } finally {
    for (const file of stored) await file.close()
  }
}
