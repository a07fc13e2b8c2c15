// The defaults of the task segment, which depend on the volumes and the machine.
import { argMax, product, range } from '../../arrays'
import type { Experiment } from '../../experiment/schema'
import type { TargetName } from '../../experiment/segmenting'
import type { Draft } from '../../experiment/settings'
import type { DatasetInfo } from '../../samples/dataset'
import { kindOf, threeOf, triple, workingSize, type Triple, type VolumeFacts } from '../../samples/volumes'

/** What takes minutes a fold on a few cores, and what a card of 8 GiB holds. */
const BUDGETS = {
  cpu: { voxels: 32 ** 3, width: 16, depth: 3, steps: 600 },
  gpu: { voxels: 96 ** 3, width: 32, depth: 4, steps: 5000 },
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

function usualTarget({ maskChannels, labels }: VolumeFacts): TargetName {
  if (maskChannels > 1) return 'channels'
  return labels === 'objects' || labels === 'many' ? 'foreground' : 'classes'
}

const USUAL_LOSSES = { one: ['cross-entropy', 'dice'], several: ['bce', 'dice'], values: ['mse'] }

export function widthsFor({ widths = [], depth }: Experiment['model'], hasGpu: boolean): number[] {
  const budget = BUDGETS[hasGpu ? 'gpu' : 'cpu']
  return widths.length > 1
    ? widths
    : range(depth ?? budget.depth).map((level) => (widths.at(0) ?? budget.width) * 2 ** level)
}

export function volumeDefaults(
  { segment = {}, model, train }: Experiment,
  { volumes }: DatasetInfo,
  hasGpu: boolean,
): Draft {
  if (!volumes) return {}
  const budget = BUDGETS[hasGpu ? 'gpu' : 'cpu']
  const spacing = segment.spacing ?? volumes.spacing ?? undefined
  const patch =
    segment.patch ?? patchFor(workingSize(volumes, { ...segment, spacing }), threeOf(spacing ?? [1]), budget.voxels)
  const target = segment.target ?? usualTarget(volumes)
  const steps = train.steps ?? (train.epochs ? undefined : budget.steps)
  return {
    'preprocess.normalize': 'z-score',
    'model.order': model.name === 'residual_unet3d' ? 'cge' : 'cgr',
    'segment.target': target,
    'segment.patch': patch,
    'segment.loss': USUAL_LOSSES[kindOf(target)],
    'segment.sampling': 'random',
    'segment.stride': patch.map((side) => Math.ceil(side / 2)),
    'segment.foreground': segment.sampling === 'grid' ? 0 : 0.33,
    'segment.halo': patch.map((side) => Math.floor(side / 8)),
    'segment.spacing': spacing,
    'segment.voxelSizes': 'resample',
    'train.batch': 2,
    'train.epochs': undefined,
    'train.steps': steps,
    'train.validateEvery':
      steps && train.select === 'validation' ? `${Math.ceil(steps / VALIDATIONS)} steps` : undefined,
  }
}
