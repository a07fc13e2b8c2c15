// The members of a blend: which suit the data, and whether the data is within their limits.
import { keysOf, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { MEMBER_MODELS } from '#shared/experiment/catalogue'
import { membersOf } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { describeShape, formatCount, plural } from '#shared/format'
import { isWithinLimits, MEMBER_LIMITS, membersFor, type Circumstances } from '#shared/members/choice'
import type { PlannedFold } from '#shared/runs/run'
import type { DatasetInfo, SampleShape } from '#shared/samples/dataset'
import { isPerSubject } from '#shared/samples/splits/designs'
import { HOLD_OUT_SHARE } from '#shared/samples/splits/layout'
import { inputShape } from '../../datasets/signals/preprocess'

type Machine = Partial<Record<'isNative' | 'hasKernels', boolean>>

/** With fewer, a network would have nothing to train on beside the part that scores it. */
const FEWEST_TRAINED = 2

/** Columns with names of their own have units of their own, and on one scale the largest would drown the rest. */
export function hasNamedFeatures({ conventions, channels, length, image }: DatasetInfo): boolean {
  const signal = conventions?.roles.filter(({ role }) => role === 'signal') ?? []
  return !image && channels === 1 && signal.length > 1 && sum(signal.map(({ count = 1 }) => count)) === length
}

function trainedShare({ split: { by, folds }, data }: Settings): number {
  if (folds > 1) return 1 - 1 / folds
  return by === 'none' || data.test !== undefined ? 1 : 1 - HOLD_OUT_SHARE
}

export const circumstancesOf = (
  settings: Settings,
  dataset: DatasetInfo,
  { isNative = true, hasKernels = true }: Machine,
): Circumstances => ({
  ...inputShape(settings, dataset),
  trained: (trainedShare(settings) * dataset.samples) / (isPerSubject(settings.split) ? dataset.groups.length : 1),
  isTable: settings.preprocess.normalize === 'per-feature' || hasNamedFeatures(dataset),
  hasTensorflow: isNative,
  hasKernels,
})

/** In the order in which they are fitted, whatever order they were given in. */
export function settleMembers(settings: Settings, dataset: DatasetInfo, machine: Machine): Settings {
  const chosen = settings.model.members ?? membersFor(circumstancesOf(settings, dataset, machine))
  return {
    ...settings,
    model: { ...settings.model, members: keysOf(MEMBER_MODELS).filter((name) => chosen.includes(name)) },
  }
}

export function checkMembers(settings: Settings, input: SampleShape, folds: readonly PlannedFold[]): void {
  if (input.image) {
    throw new InputError(`${settings.model.name} takes signals, and this dataset has images. Choose another model.`)
  }
  const small = folds.findIndex(({ sizes }) => sizes.train < FEWEST_TRAINED)
  if (small >= 0) {
    throw new InputError(
      `Fold ${small} has ${plural(folds[small].sizes.train, 'sample')} to train on, and ${settings.model.name} needs ${FEWEST_TRAINED}.`,
    )
  }
  const refused = membersOf(settings).find((member) => !isWithinLimits(member, input))
  if (!refused) return
  const { values = 0, channels } = MEMBER_LIMITS[refused] ?? {}
  throw new InputError(
    `Samples with ${describeShape(input)} are too large for ${refused}, which takes up to ${formatCount(values)} values${channels ? ` in ${channels} channels` : ''}. Cut them into windows, or choose another model.`,
  )
}
