// Volumes, and what a run of the task segment makes of them. An image is a volume of depth 1.
import { product, range } from '../arrays'
import type { Settings } from '../experiment/schema'
import type { Segment, TargetName, VoxelLoss } from '../experiment/segmenting'
import type { CaseScores } from '../scores/scores'

/** Depth, height and width. */
export type Triple = [number, number, number]

export const triple = (each: (axis: number) => number): Triple => [each(0), each(1), each(2)]

/** From one number for all three, or from a height and a width, which get `depth`. */
export const threeOf = (values: readonly number[], depth = 1): Triple =>
  values.length === 2 ? [depth, values[0], values[1]] : triple((axis) => values[axis % values.length])

/** What a dataset of volumes has besides its channels. */
export interface VolumeFacts {
  /** These two are medians. */
  size: Triple
  spacing: Triple | null
  /** The commonest: where depth, height and width point, as in SAR. Only NIfTI has one. */
  orientation: string | null
  /** 0 without masks. */
  maskChannels: number
  /** `many` is more than can be classes; `fractions` cannot be labels at all, nor can the `shades` of a picture. */
  labels: 'classes' | 'objects' | 'many' | 'fractions' | 'shades'
  /** What a dataset.json or a segmentation's header calls the values of the masks. */
  labelNames?: Record<string, string>
  /** The value that a dataset.json marks as not annotated. */
  ignore?: number
}

export const isFlat = (grid: { size: readonly number[] } | undefined): boolean => grid?.size[0] === 1

/** In the singular: what the cases are called, and what they are made of. */
export const nounsFor = (isImage: boolean): Record<'whole' | 'point', string> =>
  isImage ? { whole: 'image', point: 'pixel' } : { whole: 'volume', point: 'voxel' }

/** As in "512 x 512", without an image's depth. */
export const describeSize = (size: readonly number[]): string => size.slice(Number(isFlat({ size }))).join(' x ')

/** As in "1 (liver)". */
export const classTitle = (value: string, names: VolumeFacts['labelNames'] = {}): string =>
  Object.hasOwn(names, value) ? `${value} (${names[value]})` : value

/** A 2D model has a patch of two sides. */
export const hasFlatPatch = ({ segment }: { segment?: Segment }): boolean => segment?.patch?.length === 2

export interface Grid {
  size: Triple
  spacing: Triple | null
}

/** The settings of a run, with every default filled in. */
export interface Segmentation extends Omit<Segment, 'patch' | 'halo' | 'stride'> {
  target: TargetName
  loss: VoxelLoss[]
  patch: Triple
  halo: Triple
  stride: Triple
  /** The model is 2D. Its patch is then one plane deep. */
  isPlanar: boolean
  /** A shift by this many voxels shifts the model's answer and changes nothing else. */
  step: number
  /** `one` class a voxel, `several`, or none. */
  kind: 'one' | 'several' | 'values'
  activation: 'softmax' | 'sigmoid' | 'none'
}

export function kindOf(target: TargetName): Segmentation['kind'] {
  if (target === 'values') return target
  return target === 'affinities' || target === 'channels' ? 'several' : 'one'
}

function activationFor(kind: Segmentation['kind'], loss: readonly VoxelLoss[]): Segmentation['activation'] {
  if (kind === 'values') return 'none'
  return kind === 'several' || loss.includes('bce') ? 'sigmoid' : 'softmax'
}

export function segmentationOf({
  segment = {},
  model,
}: {
  segment?: Segment
  model: Pick<Settings['model'], 'widths'>
}): Segmentation {
  const { target = 'classes', loss = [], patch = [1], halo = [0], stride = patch } = segment
  const isPlanar = hasFlatPatch({ segment })
  const own = (sides: number[], depth: number): Triple =>
    isPlanar ? threeOf(threeOf(sides).slice(1), depth) : threeOf(sides)
  const kind = kindOf(target)
  return {
    ...{ ...segment, target, loss, kind, isPlanar },
    ...{ patch: own(patch, 1), halo: own(halo, 0), stride: own(stride, 1) },
    step: 2 ** ((model.widths?.length ?? 1) - 1),
    activation: activationFor(kind, loss),
  }
}

/** The sides that the model has. */
export const sidesOf = (sides: Triple, { isPlanar }: Pick<Segmentation, 'isPlanar'>): number[] =>
  sides.slice(Number(isPlanar))

const SPACING_TOLERANCE = 0.05

export const spacingsDiffer = (a: readonly number[], b: readonly number[]): boolean =>
  range(3).some((axis) => Math.abs(a[axis] / b[axis] - 1) > SPACING_TOLERANCE)

/** In the run's unit. */
export const spacingIn = ({ spacing }: Grid, { unit }: Segment): Triple | null =>
  unit === 'pixels' ? [1, 1, 1] : spacing

/** A working voxel size of two sides leaves the depth as it is. */
export function hasOtherSpacing(grid: Grid, segment: Segment): boolean {
  const own = spacingIn(grid, segment)
  return Boolean(own && segment.spacing && spacingsDiffer(own, threeOf(segment.spacing, own[0])))
}

/** The size at which the model sees a volume. */
export function workingSize(grid: Grid, segment: Segment): Triple {
  const own = spacingIn(grid, segment)
  if (!own || !segment.spacing || segment.voxelSizes === 'keep' || !hasOtherSpacing(grid, segment)) return grid.size
  const wanted = threeOf(segment.spacing, own[0])
  return triple((axis) => Math.max(1, Math.round((grid.size[axis] * own[axis]) / wanted[axis])))
}

/** At 0, the stride and its multiples, and once more at the very end. */
export function gridStarts(size: number, patch: number, stride: number): number[] {
  const last = Math.max(0, size - patch)
  return range(Math.ceil(last / stride) + 1).map((index) => Math.min(last, index * stride))
}

/** On multiples of the step, and near enough that the tiles still overlap without their halos. */
export function tileStarts(size: number, axis: number, { patch, halo, step, isPlanar }: Segmentation): number[] {
  if (isPlanar && axis === 0) return range(size)
  const steps = Math.ceil(Math.max(0, size - patch[axis]) / step)
  const gaps = Math.ceil(steps / Math.max(1, Math.floor((patch[axis] - 3 * halo[axis]) / step)))
  return range(gaps + 1).map((index) => step * Math.round((index * steps) / Math.max(1, gaps)))
}

export const tileCount = (grid: Grid, plan: Segmentation): number =>
  product(workingSize(grid, plan).map((size, axis) => tileStarts(size, axis, plan).length))

/** In one epoch. */
export const patchCount = (grid: Grid, plan: Segmentation): number =>
  product(workingSize(grid, plan).map((size, axis) => gridStarts(size, plan.patch[axis], plan.stride[axis]).length))

export function describeSpacing(spacing: readonly number[]): string {
  const [factor, unit] = Math.max(...spacing) < 0.1 ? [1000, 'µm'] : [1, 'mm']
  return `${spacing.map((side) => Number((factor * side).toPrecision(3))).join(' x ')} ${unit}`
}

export const describeWorkingSpacing = ({ spacing = [1], unit }: Segment): string =>
  unit === 'pixels'
    ? `${spacing.join(' x ')} times the size in the files`
    : describeSpacing(spacing.length === 1 ? threeOf(spacing) : spacing)

export type ScoredCase = CaseScores & { fold: number; group: string }

export const UNMARKED = 255

/** Bytes in base64, row by row. A mask has 0 for none, then its classes, and `UNMARKED` where it is ignored. */
export interface Slice {
  rows: number
  columns: number
  /** Its real width over its real height. */
  aspect: number
  image: string
  /** Where the image has colours: `image` is then its red. */
  greenAndBlue?: [string, string]
  truth?: string
  predicted?: string
  /** Then `truth` and `predicted` are images too. */
  hasValues: boolean
}

export interface VolumeSlice extends Slice {
  name: string
  size: Triple
  spacing: Triple | null
  index: number
}

export interface SlicePreview {
  step: number
  slice: Slice
}

/** In a fold's folder. They show the data, so a pack leaves them out. */
export const SEGMENT_FILES = { previews: 'slices.json', masks: 'masks', canvas: 'answer.part' } as const

export const maskFile = (part: 'heldOut' | 'test', sample: number): string =>
  `${SEGMENT_FILES.masks}/${part === 'test' ? 'test' : 'held-out'}-${sample}.npy`
