// What is done to the samples that are handed to another program: everything that no fold has to be known for.
import { alignmentTitle } from '#shared/alignment/words'
import type { Windows } from '#shared/exchange/windows'
import type { Settings } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import { samplesIn } from '#shared/samples/splits/roles'
import { describeFilter } from '#shared/tasks/signal-report'
import { Signals, signalsPath } from '../../datasets/cache'
import {
  filterOf,
  fitStandardize,
  fixedSteps,
  isFitted,
  type PreprocessStep,
  type Standardize,
} from '../../datasets/signals/preprocess'
import type { Workspace } from '../../store/workspace'
import type { Prepared } from '../planning/planner'

export interface Preparation extends Pick<Windows, 'applied' | 'notApplied'> {
  steps: PreprocessStep[]
}

function describeStep(step: PreprocessStep): string {
  switch (step.kind) {
    case 'standardize':
      return `standardising each ${step.isPerFeature ? 'feature' : 'channel'} by this fold's training samples`
    case 'z-score':
    case 'maxmin':
    case '5_95':
      return `normalising each sample (${step.kind})`
    case 'filter':
      return describeFilter(step)
    case 'wavelet':
      return `the ${step.name} wavelet filter`
    case 'crop':
      return `cropping to the middle ${plural(step.length, 'point')}`
    case 'decimate':
      return `keeping one point in ${step.every}`
    case 'mel':
      return `the log-mel spectrum, in ${step.bands} bands`
    case 'stft':
    case 'cwt':
      return `the ${step.kind.toUpperCase()}`
  }
}

/** What the converted copy has been through already. */
function describeCopy({ data, preprocess }: Settings, { alignment, unfiltered }: Prepared['data']): string[] {
  const filter = unfiltered === undefined ? undefined : filterOf(preprocess)
  return [
    filter && `${describeFilter(filter)}${data.window === undefined ? '' : ', on whole recordings'}`,
    data.window !== undefined && `cutting windows of ${data.window} s`,
    alignment && `${alignmentTitle(alignment)} of each ${alignment.by}`,
  ].filter((step) => typeof step === 'string')
}

function fitOn(workspace: Workspace, { data, plan }: Prepared, roles: Uint8Array): Standardize {
  const signals = new Signals(signalsPath(workspace.datasetFolder(data.fingerprint)))
  try {
    return fitStandardize(signals, samplesIn(roles, 'train'), plan.settings.preprocess.normalize)
  } finally {
    signals.close()
  }
}

/** `roles` are those of the one fold that the samples are for, if there is one. */
export function preparationFor(workspace: Workspace, prepared: Prepared, roles?: Uint8Array): Preparation {
  const { data } = prepared
  const { settings } = prepared.plan
  const { normalize } = settings.preprocess
  const needsFold = isFitted(normalize) && !roles
  const fitted = isFitted(normalize) && roles ? [fitOn(workspace, prepared, roles)] : []
  const ofEachSample = isFitted(normalize) || normalize === 'none' ? [] : [{ kind: normalize }]
  const steps = [...fitted, ...ofEachSample, ...fixedSteps(settings, data)]
  const notApplied = [
    needsFold && `the normalisation (${normalize}), which is fitted on each fold's training samples`,
    Boolean(settings.augment?.methods?.length || settings.augment?.images?.length) &&
      'augmentation, which is drawn anew for each batch',
  ].filter((step) => typeof step === 'string')
  return { steps, applied: [...describeCopy(settings, data), ...steps.map(describeStep)], notApplied }
}
