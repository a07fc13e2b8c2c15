// Settles whether a segmentation is in 2D or in 3D. From then on, the number of the patch's sides says which.
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { PLANE_MODELS } from '#shared/experiment/catalogue'
import type { Experiment } from '#shared/experiment/schema'
import type { Segment } from '#shared/experiment/segmenting'
import type { DatasetInfo } from '#shared/samples/dataset'
import { hasFlatPatch, isFlat, threeOf } from '#shared/samples/volumes'

const WITH_SIDES = ['patch', 'halo', 'stride', 'spacing'] as const
/** A shrunk photograph has at least the pixels of a square of this side. */
const SHRUNK_SIDE = 512

function asksForPlanes({ segment }: Experiment, { volumes }: DatasetInfo): boolean {
  const hasDeepPatch = segment?.patch?.length === 3 && segment.patch[0] > 1
  return hasFlatPatch({ segment }) || (isFlat(volumes) && !hasDeepPatch)
}

export const usualUnet = (asked: Experiment, dataset: DatasetInfo): 'unet2d' | 'unet3d' =>
  asksForPlanes(asked, dataset) ? 'unet2d' : 'unet3d'

export const hasPlanarModel = (asked: Experiment, dataset: DatasetInfo): boolean =>
  asked.model.name === 'custom' ? asksForPlanes(asked, dataset) : String(asked.model.name) in PLANE_MODELS

export function refuseTwoSides({ segment = {}, model }: Experiment): void {
  const key = WITH_SIDES.find((own) => segment[own]?.length === 2)
  if (key) {
    throw new InputError(`segment.${key} has two numbers, but ${model.name} is 3D. Give three, or choose unet2d.`)
  }
}

/** What a large photograph shows is seldom within one patch. Grey images and numbered objects have fine detail, and are left alone. */
function usualShrinking({ volumes, conventions }: DatasetInfo): number {
  if (!conventions?.isColour || volumes?.labels !== 'classes') return 1
  return Math.max(1, Math.floor(Math.sqrt(product(volumes.size)) / SHRUNK_SIDE))
}

/** With a height and a width wherever sides are given. */
export function inTwoSides({ segment = {}, model }: Experiment, dataset: DatasetInfo): Segment {
  const { volumes } = dataset
  if (segment.patch?.length === 3 && segment.patch[0] > 1) {
    throw new InputError(
      `segment.patch is ${segment.patch[0]} deep, but ${model.name} is 2D. Give a height and a width.`,
    )
  }
  const flat = { ...segment }
  for (const key of WITH_SIDES) if (segment[key]) flat[key] = threeOf(segment[key]).slice(1)
  if (isFlat(volumes) && !volumes?.spacing) flat.unit ??= 'pixels'
  const isOpen = flat.unit === 'pixels' && !segment.spacing && !segment.patch && segment.voxelSizes !== 'keep'
  const factor = isOpen ? usualShrinking(dataset) : 1
  if (factor > 1) flat.spacing = [factor, factor]
  return flat
}
