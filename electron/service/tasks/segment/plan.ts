// What the planner has to know, and to refuse, for the task segment.
import { product, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { networkOf } from '#shared/experiment/network'
import type { Experiment, Settings } from '#shared/experiment/schema'
import { formatCount, listSome } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { DatasetInfo, Warning } from '#shared/samples/dataset'
import { samplesIn } from '#shared/samples/splits/roles'
import { isFlat, patchCount, segmentationOf, sidesOf, tileCount, workingSize } from '#shared/samples/volumes'
import type { FoldSizes } from '#shared/scheduling/work'
import { metricsFor } from '#shared/scores/metrics'
import { readCases, type Case } from '../../../datasets/volumes/cases'
import { classesFor } from '../../../datasets/volumes/targets'
import type { Workspace } from '../../../store/workspace'
import type { OpenDataset } from '../../data/open-data'
import type { Planning } from '../task-service'
import { warningsFor } from './warnings'

/** With fewer volumes than this, a training part has none to spare. */
const FEWEST_TO_VALIDATE = 3

export const hasNoneToValidate = ({ train, data }: Experiment, { samples }: DatasetInfo): boolean =>
  train.select === 'validation' && samples < FEWEST_TO_VALIDATE - Number(data.test !== undefined)

function checkMasks({ segment: { target } = {} }: Settings, dataset: OpenDataset, cases: readonly Case[]): void {
  const refuse = (cause: string): never => {
    throw new InputError(`${dataset.source.path}: ${cause}.`)
  }
  const { maskChannels = 1, labels } = dataset.volumes ?? {}
  const bare = cases.filter(({ mask }) => !mask)
  if (bare.length > 0) refuse(`training needs a mask for ${listSome(bare.map(({ name }) => name))}`)
  if (target === 'values') return
  if (labels === 'fractions') {
    refuse(
      `its masks hold fractions, or values beyond ${formatCount(LIMITS.largestLabel)}. Were they resampled linearly? To predict such values, set segment.target to values`,
    )
  }
  if (labels === 'shades') {
    refuse(
      'its masks have many shades that do not come down to a few classes, as after blurring or saving as JPEG. Save them as PNG with one value for each class. To predict such values, set segment.target to values',
    )
  }
  if (maskChannels > 1 && target !== 'channels') {
    refuse(`its masks have ${maskChannels} channels, so segment.target is channels or values`)
  }
  if (labels === 'many' && target === 'classes') {
    refuse(
      `its masks have over ${LIMITS.voxelClasses} values. If they number objects, set segment.target to foreground`,
    )
  }
}

function checkSettings(settings: Settings, classes: readonly string[], cases: readonly Case[]): void {
  const plan = segmentationOf(settings)
  const { target, kind, loss, classWeights, step } = plan
  const [patch, halo, stride] = [plan.patch, plan.halo, plan.stride].map((sides) => sidesOf(sides, plan))
  const { train, preprocess } = settings
  const unfit = loss.find((name) =>
    kind === 'values' ? name !== 'mse' && name !== 'l1' : kind === 'several' && name === 'cross-entropy',
  )
  const cause = [
    loss.length === 0 && 'segment.loss needs at least one loss.',
    unfit && `The loss ${unfit} does not suit segment.target: ${target}.`,
    loss.includes('bce') &&
      loss.includes('cross-entropy') &&
      'cross-entropy takes a softmax and bce a sigmoid, so segment.loss can have only one of them.',
    plan.isPlanar &&
      (target === 'boundaries' || target === 'affinities') &&
      !cases.every(isFlat) &&
      `A 2D model cannot learn ${target} between the planes of a volume. Choose unet3d, or segment.target: foreground.`,
    kind === 'one' && classes.length < 2 && 'The masks have only one value, so there is nothing to learn.',
    kind !== 'one' &&
      (classWeights ?? train.classWeights) &&
      `There are no class weights with segment.target: ${target}.`,
    classWeights && train.classWeights && 'Give either segment.classWeights or train.classWeights.',
    classWeights &&
      classWeights.length !== classes.length &&
      `segment.classWeights needs one weight for each of the classes ${listSome(classes, 12)}.`,
    (classWeights ?? train.classWeights) &&
      loss.every((name) => name.endsWith('dice')) &&
      'Class weights do not apply to a Dice loss. Add cross-entropy to segment.loss.',
    !metricsFor(settings).includes(networkOf(settings).train.metric) &&
      `With segment.target: ${target}, train.metric is one of ${metricsFor(settings).join(', ')}.`,
    (preprocess.normalize === 'standardize' || preprocess.normalize === 'per-feature') &&
      'Images and volumes are normalised one by one for a segmentation. Set preprocess.normalize to z-score, maxmin, 5_95 or none.',
    patch.some((side, axis) => side - 2 * halo[axis] < step) &&
      `Each side of segment.patch (${patch.join(', ')}), less twice segment.halo (${halo.join(', ')}), must be ${step} or more for a model of this depth.`,
    stride.some((own, axis) => own > patch[axis]) &&
      'segment.stride is larger than segment.patch, so some voxels would never be seen.',
  ].find((text) => typeof text === 'string')
  if (cause) throw new InputError(cause)
}

const casesOf = (workspace: Workspace, dataset: { fingerprint: string } | null): Case[] =>
  dataset ? readCases(workspace.datasetFolder(dataset.fingerprint)) : []

export function planVolumes(planning: Planning): { names: string[]; warnings: Warning[] } {
  const { workspace, asked, settings, data, test } = planning
  const datasets = test ? [data, test] : [data]
  const cases = datasets.map((dataset) => casesOf(workspace, dataset))
  datasets.forEach((dataset, index) => checkMasks(settings, dataset, cases[index]))
  const classes = classesFor(settings.segment ?? {}, datasets)
  checkSettings(settings, classes, cases.flat())
  const huge = cases.flat().find((own) => product(workingSize(own, settings.segment ?? {})) > LIMITS.voxels)
  if (huge) {
    throw new InputError(
      `At the voxel size of segment.spacing, ${huge.name} would have over ${formatCount(LIMITS.voxels)} voxels. Is that size in mm?`,
    )
  }
  return {
    names: classes,
    warnings: [...warningsFor(asked, settings, data, cases.flat(), classes)],
  }
}

/** Returns a way to count a fold's patches from its roles.  */
export function patchCounter(
  workspace: Workspace,
  settings: Settings,
  ...datasets: [data: { fingerprint: string }, test: { fingerprint: string } | null]
): (roles: Uint8Array) => FoldSizes['patches'] {
  const plan = segmentationOf(settings)
  const [cases, ofTest] = datasets.map((dataset) => casesOf(workspace, dataset))
  const [patches, tiles] = [patchCount, tileCount].map((count) => cases.map((own) => count(own, plan)))
  if (sum(patches) > LIMITS.patches) {
    throw new InputError(
      `An epoch may have up to ${formatCount(LIMITS.patches)} patches. Raise segment.patch or segment.stride.`,
    )
  }
  return (roles) => {
    const over = (counts: number[], role: Parameters<typeof samplesIn>[1]): number =>
      sum(samplesIn(roles, role).map((sample) => counts[sample]))
    const test = sum(ofTest.map((own) => tileCount(own, plan)))
    return { train: over(patches, 'train'), validation: over(tiles, 'validation'), heldOut: over(tiles, 'test'), test }
  }
}
