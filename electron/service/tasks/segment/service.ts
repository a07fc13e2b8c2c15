import { mean, sum } from '#shared/arrays'
import { applies } from '#shared/experiment/applies'
import type { TaskExperiment } from '#shared/experiment/schema'
import type { ScoredRun } from '#shared/runs/run'
import type { DatasetInfo } from '#shared/samples/dataset'
import type { Metrics } from '#shared/scores/metrics'
import { flatPatchFor, volumeDefaults, widthsFor } from '#shared/tasks/segment/defaults'
import { distanceIn } from '#shared/tasks/segment/spec'
import type { Planning, TaskService } from '../task-service'
import { hasPlanarModel, inTwoSides, refuseTwoSides, usualUnet } from './dimensions'
import { hasNoneToValidate, patchCounter, planVolumes } from './plan'

const targetOf = ({ settings: { segment } }: ScoredRun): string => [segment?.target, segment?.ignore].join()

/** Each class found everywhere. */
function chance({ settings, data, test }: Planning): Metrics | undefined {
  const { target, ignore } = settings.segment ?? {}
  const { classes, volumes } = test ?? data
  if (volumes?.labels === 'many' || (target !== 'classes' && target !== 'foreground')) return undefined
  const counted = classes.filter(({ name }) => name !== String(ignore))
  const total = sum(counted.map(({ count }) => count))
  const found = counted.filter(({ name }) => name !== '0').map(({ count }) => count / total)
  const shares = target === 'foreground' ? [sum(found)] : found
  return shares.length > 0
    ? { dice: mean(shares.map((share) => (2 * share) / (1 + share))), iou: mean(shares) }
    : undefined
}

function adjust(asked: TaskExperiment, dataset: DatasetInfo, hasGpu: boolean): TaskExperiment {
  const isPlanar = hasPlanarModel(asked, dataset)
  const widths = widthsFor(asked.model, hasGpu, isPlanar)
  const model = applies('model.widths', asked) ? { ...asked.model, widths } : asked.model
  const train = { ...asked.train }
  if (hasNoneToValidate(asked, dataset)) train.select = 'last'
  if (!isPlanar || !dataset.volumes) {
    refuseTwoSides(asked)
    return { ...asked, model, train }
  }
  const segment = inTwoSides(asked, dataset)
  segment.patch ??= flatPatchFor(dataset.volumes, segment, widths.length, hasGpu)
  if (train.metric === 'hausdorff95') train.metric = distanceIn(segment.unit)
  return { ...asked, model, train, segment }
}

export const segmentService: TaskService = {
  usualModel: usualUnet,
  adjust,
  defaults: volumeDefaults,
  outputs: planVolumes,
  patchCounter,
  chance,

  inputFacts: ({ volumes }) => ({ orientation: volumes?.orientation }),
  whyUnpaired: (a, b) => (targetOf(a) === targetOf(b) ? undefined : 'they are scored against different targets.'),
}
