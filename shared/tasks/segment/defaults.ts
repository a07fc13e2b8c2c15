// The defaults of the task segment, which depend on the volumes and the machine.
import { argMax, product, range } from '../../arrays'
import type { Experiment } from '../../experiment/schema'
import type { Segment, TargetName } from '../../experiment/segmenting'
import type { Draft } from '../../experiment/settings'
import type { DatasetInfo } from '../../samples/dataset'
import {
  hasFlatPatch,
  kindOf,
  threeOf,
  triple,
  workingSize,
  type Triple,
  type VolumeFacts,
} from '../../samples/volumes'

/** What takes minutes a fold on a few cores, and what a card of 8 GiB holds. */
const BUDGETS = {
  cpu: { voxels: 32 ** 3, width: 16, depth: 3, steps: 600 },
  gpu: { voxels: 96 ** 3, width: 32, depth: 4, steps: 5000 },
}
const BUDGETS_IN_2D = {
  cpu: { pixels: 128 ** 2, batch: 4, width: 16, depth: 4, steps: 500 },
  gpu: { pixels: 256 ** 2, batch: 12, width: 32, depth: 5, steps: 5000 },
}
const SIDE_STEP = 8
const LONGEST_SIDE = 512
const VALIDATIONS = 10

/** As near to a cube in millimetres as the volumes allow. */
function patchFor(size: Triple, spacing: Triple, voxels: number): Triple {
  const patch = triple((axis) => SIDE_STEP * Math.max(1, Math.floor(Math.min(LONGEST_SIDE, size[axis]) / SIDE_STEP)))
  while (product(patch) > voxels) {
    patch[argMax(patch.map((side, axis) => (side > 2 * SIDE_STEP ? side * spacing[axis] : 0)))] -= SIDE_STEP
  }
  return patch
}

/** As near to a square as the images allow, with sides that halve evenly at every level. */
export function flatPatchFor(volumes: VolumeFacts, segment: Segment, levels: number, hasGpu: boolean): number[] {
  const { pixels } = BUDGETS_IN_2D[hasGpu ? 'gpu' : 'cpu']
  const step = Math.max(SIDE_STEP, 2 ** (levels - 1))
  const [, ...sides] = workingSize(volumes, segment)
  const patch = sides.map((side) => step * Math.max(2, Math.ceil(Math.min(LONGEST_SIDE, side) / step)))
  while (product(patch) > pixels && Math.max(...patch) > 2 * step) patch[argMax(patch)] -= step
  return patch
}

function usualTarget({ maskChannels, labels }: VolumeFacts): TargetName {
  if (maskChannels > 1) return 'channels'
  return labels === 'objects' || labels === 'many' ? 'foreground' : 'classes'
}

const USUAL_LOSSES = { one: ['cross-entropy', 'dice'], several: ['bce', 'dice'], values: ['mse'] }

export function widthsFor({ widths = [], depth }: Experiment['model'], hasGpu: boolean, isPlanar: boolean): number[] {
  const budget = (isPlanar ? BUDGETS_IN_2D : BUDGETS)[hasGpu ? 'gpu' : 'cpu']
  return widths.length > 1
    ? widths
    : range(depth ?? budget.depth).map((level) => (widths.at(0) ?? budget.width) * 2 ** level)
}

/** Mirrors and quarter turns could turn one class into another, such as the left lung into the right. */
function usualAugmentations(target: TargetName, { classes }: DatasetInfo): Segment['augment'] {
  if (target === 'values') return ['flip', 'rotate90']
  const hasSeveral = target === 'channels' || (target === 'classes' && classes.length > 2)
  return hasSeveral ? ['rotate', 'contrast'] : ['flip', 'rotate90', 'contrast']
}

export function volumeDefaults(
  { segment = {}, model, train }: Experiment,
  dataset: DatasetInfo,
  hasGpu: boolean,
): Draft {
  const { volumes } = dataset
  if (!volumes) return {}
  const budget = BUDGETS[hasGpu ? 'gpu' : 'cpu']
  const inPlanes = hasFlatPatch({ segment }) ? BUDGETS_IN_2D[hasGpu ? 'gpu' : 'cpu'] : undefined
  const usualSpacing = segment.unit === 'pixels' ? undefined : volumes.spacing?.slice(inPlanes ? 1 : 0)
  const spacing = segment.spacing ?? usualSpacing
  const patch =
    segment.patch ?? patchFor(workingSize(volumes, { ...segment, spacing }), threeOf(spacing ?? [1]), budget.voxels)
  const target = segment.target ?? usualTarget(volumes)
  const steps = train.steps ?? (train.epochs ? undefined : (inPlanes ?? budget).steps)
  return {
    'preprocess.normalize': 'z-score',
    // A batch of flat patches is large enough for batch norm, with which an answer does not depend on its tile.
    'model.order': `c${inPlanes ? 'b' : 'g'}${model.name?.startsWith('residual') ? 'e' : 'r'}`,
    'segment.target': target,
    'segment.ignore': volumes.ignore,
    'segment.patch': patch,
    'segment.loss': USUAL_LOSSES[kindOf(target)],
    'segment.augment': inPlanes && usualAugmentations(target, dataset),
    'segment.sampling': 'random',
    'segment.stride': patch.map((side) => Math.ceil(side / 2)),
    'segment.foreground': segment.sampling === 'grid' ? 0 : 0.33,
    'segment.halo': patch.map((side) => Math.floor(side / 8)),
    'segment.spacing': spacing,
    'segment.voxelSizes': 'resample',
    'train.batch': inPlanes?.batch ?? 2,
    'train.epochs': undefined,
    'train.steps': steps,
    'train.validateEvery':
      steps && train.select === 'validation' ? `${Math.ceil(steps / VALIDATIONS)} steps` : undefined,
  }
}
