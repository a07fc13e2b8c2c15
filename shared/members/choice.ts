// Which models suit which data.
import type { MemberName, ModelName } from '../experiment/catalogue'
import type { Workload } from './cost'

export interface Circumstances extends Omit<Workload, 'scored'> {
  /** Its columns are features of their own, in no order. */
  isTable: boolean
  /** Whether native TensorFlow is there for a network, and the compiled kernels for the larger models. */
  hasTensorflow: boolean
  hasKernels: boolean
}

/** A kernel holds eight samples on each thread, a tree names its features in float32, and eigenvalues take cubic time. */
export const MEMBER_LIMITS: Partial<Record<MemberName, { values: number; channels?: number }>> = {
  minirocket: { values: 2 ** 22 },
  multirocket_hydra: { values: 2 ** 22 },
  shapelets: { values: 2 ** 22 },
  quant: { values: 2 ** 20 },
  tangent: { values: 2 ** 22, channels: 400 },
  ridge: { values: 2 ** 20 },
  extra_trees: { values: 2 ** 20 },
}

/** With fewer samples to train on, a network seldom beats the others, and takes longer than all of them. */
const NETWORK_PAYS_FROM = 5000
/** A shorter row has too little of a course in time for convolutions. */
const SHORTEST_SIGNAL = 16
/** Up to here, a row of numbered columns may as well be a table of features as a signal. */
const LONGEST_ROW = 64
const MOST_TANGENT_CHANNELS = 128

export function isWithinLimits(
  member: MemberName,
  { channels, length }: Pick<Workload, 'channels' | 'length'>,
): boolean {
  const { values = Infinity, channels: most = Infinity } = MEMBER_LIMITS[member] ?? {}
  return channels * length <= values && channels <= most
}

/** The quickest first, so that there is soon a score. */
export function membersFor(data: Circumstances): MemberName[] {
  const { trained, channels, length, isTable, hasTensorflow, hasKernels } = data
  const isSignal = !isTable && length >= SHORTEST_SIGNAL
  const mayBeTable = !isSignal || (channels === 1 && length <= LONGEST_ROW)
  const networkPays = hasTensorflow && trained >= NETWORK_PAYS_FROM
  const suits: [MemberName, boolean][] = [
    ['ridge', mayBeTable],
    ['extra_trees', mayBeTable],
    ['features', isSignal],
    ['minirocket', isSignal],
    ['tangent', isSignal && channels > 1 && channels <= MOST_TANGENT_CHANNELS],
    ['quant', isSignal && hasKernels],
    ['shapelets', isSignal && hasKernels],
    ['multirocket_hydra', isSignal && hasKernels],
    [isSignal ? 'compact_cnn' : 'mlp', networkPays],
  ]
  const members = suits.flatMap(([member, holds]) => (holds && isWithinLimits(member, data) ? [member] : []))
  return members.length > 0 ? members : ['features']
}

/** For "Try them all": the blend, each of its members, and the networks that a reviewer would ask for. */
export function contendersFor(data: Circumstances): ModelName[] {
  const { channels, length, isTable, hasTensorflow } = data
  const isSignal = hasTensorflow && !isTable && length >= SHORTEST_SIGNAL
  const networks: [ModelName, boolean][] = [
    ['mlp', !isSignal],
    ['fcn', isSignal],
    ['inception_time', isSignal],
    ['eegnet', isSignal && channels > 1 && length >= 32],
    ['shallow_convnet', isSignal && channels > 1 && length >= 99],
  ]
  return [
    ...new Set<ModelName>(['auto', ...membersFor(data), ...networks.flatMap(([name, holds]) => (holds ? [name] : []))]),
  ]
}
