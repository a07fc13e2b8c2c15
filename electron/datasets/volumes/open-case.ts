// Opens the files of one case, and checks that they lie on one grid.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome, quote } from '#shared/format'
import { describeSpacing, threeOf, type Triple } from '#shared/samples/volumes'
import { arraysIn, isHdf5, openVolume } from './formats'
import type { VolumeFile } from './formats/format'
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
/** Of a voxel's size: what rounding in a header can explain. */
const TOLERANCE = 0.01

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
      `${path}: ${cause}. Its volumes are ${listSome(all.map(quote), 10) || 'none'}. Choose with data.${key}.`,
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
  if (usual.length > 1) refuse(`${listSome(usual.map(quote))} could each be meant`)
  if (usual.length > 0 || !isAlone) return usual
  return all.length === 1 ? all : refuse(`no array is named ${key === 'array' ? 'raw' : key}`)
}

/** A file that does not say its voxel size or place takes those of the others. */
function checkAgreement(files: readonly VolumeFile[], isOverruled: boolean): Triple | null {
  const sized = files.find(({ spacing }) => spacing)
  const placed = files.find(({ affine }) => affine)
  for (const { place, size, spacing, affine } of files) {
    const refuse = (own: string, other: VolumeFile | undefined, others: string): never => {
      throw new InputError(`${place} ${own}, but ${other?.place} ${others}. The files of a case must lie on one grid.`)
    }
    if (size.join() !== files[0].size.join()) {
      refuse(`has ${size.join(' x ')} voxels`, files[0], `has ${files[0].size.join(' x ')}`)
    }
    const shared = sized?.spacing
    if (!isOverruled && spacing && shared?.some((side, axis) => Math.abs(side / spacing[axis] - 1) > TOLERANCE)) {
      refuse(`has voxels of ${describeSpacing(spacing)}`, sized, `of ${describeSpacing(shared)}`)
    }
    const slack = (at: number): number => Math.min(...(spacing ?? [1])) * (at % 4 === 3 ? 0.25 : TOLERANCE)
    if (affine && placed?.affine?.some((value, at) => Math.abs(value - affine[at]) > slack(at))) {
      const shown = (values: readonly number[]): string =>
        `[${values.map((value) => Number(value.toFixed(3))).join(', ')}]`
      refuse(`has the affine ${shown(affine)}`, placed, shown(placed.affine))
    }
  }
  return sized?.spacing ?? null
}

/** `orientation` is what the files are turned to; without one, to the image's own. `scratch` is a folder for that. */
export async function withCase<Value>(
  listed: Listed,
  source: DataSource,
  { orientation, scratch }: { orientation: string | null | undefined; scratch: string },
  use: (opened: OpenCase) => Promise<Value>,
): Promise<Value> {
  const opened: VolumeFile[] = []
  async function open(path: string | undefined, key: keyof typeof USUAL): Promise<VolumeFile[]> {
    const holder = path ?? listed.images[0]
    const from = opened.length
    if (isHdf5(holder)) {
      for (const array of await arraysFor(holder, key, source, path !== undefined)) {
        opened.push(await openVolume(holder, array))
      }
    } else if (path !== undefined) {
      const file = await openVolume(path, undefined, { part: PARTS[key], dataset: source.path })
      const wanted = source.literal ? null : (orientation ?? orientationOf(opened.at(0) ?? file))
      opened.push(turnedTo(file, wanted, scratch))
    }
    return opened.slice(from)
  }
  try {
    const images: VolumeFile[] = []
    for (const path of listed.images) images.push(...(await open(path, 'array')))
    const masks = await open(listed.mask, 'label')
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
      spacing: source.voxelSize ? threeOf(source.voxelSize) : spacing,
    })
  } finally {
    for (const file of opened) await file.close()
  }
}
