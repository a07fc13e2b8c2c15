// Whether a run's networks train on TensorFlow or on WebGPU.
import { isSameAdapter, NO_ADAPTER, verdictOf, type Adapter, type AdapterKind } from '#shared/api/adapters'
import type { TrialModel } from '#shared/api/self-test'
import { sum } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { isOnSlurm, NUMBERED_FOR_CUDA, towersOf } from '#shared/experiment/machine'
import { isNetwork } from '#shared/experiment/network'
import type { NetworkSettings, Settings } from '#shared/experiment/schema'
import type { ModelCost } from '#shared/runs/model'
import type { Runtime } from '#shared/runs/record'
import { kindFactsOf } from '#shared/tasks/index'
import type { ServiceContext } from '../context'
import { NO_HARDWARE } from '../system/adapters'
import { makeTrial, recallTrial, type TrialRequest } from '../system/trials'
import { guessSecondsPerSample, planRuntime, type Demand, type Placement } from './resources'

/** A shorter run would spend on the trial most of what a GPU could save. */
const SECONDS_WORTH_A_TRIAL = 60
/** The CPU's part of a trial has a smaller batch where a step would take longer than this. */
const LONGEST_TRIAL_STEP_SECONDS = 0.5
const SMALLEST_TRIAL_BATCH = 2

const OTHERWISE = 'To train without WebGPU, set runtime.backend: tensorflow, or resume with "--backend tensorflow".'

const LACKING: Record<AdapterKind, string> = {
  any: NO_ADAPTER,
  hardware: 'The run trained on a GPU, and WebGPU now finds none.',
  software: 'runtime.gpus allows no GPU, and WebGPU found no software adapter.',
}

async function onWebGpu({ devices }: ServiceContext, settings: Settings, kind: AdapterKind): Promise<Placement> {
  // A job takes whatever adapter its node has.
  if (isOnSlurm(settings)) return { cards: await devices.cardsFor(settings), webgpu: {} }
  const adapters = await devices.adapters(kind).catch((error: unknown) => {
    throw new InputError(`WebGPU could not be started: ${messageOf(error)} ${OTHERWISE}`, { cause: error })
  })
  if (adapters.length === 0) throw new InputError(`${LACKING[kind]} ${OTHERWISE}`)
  return { cards: [], webgpu: { adapter: adapters[0] } }
}

/** The GPU, or why there is none. */
const hardwareOf = ({ devices }: ServiceContext): Promise<Adapter | string> =>
  devices.adapters('hardware').then(
    (adapters) => adapters.at(0) ?? NO_HARDWARE,
    (error: unknown) => `WebGPU could not be started: ${messageOf(error)}`,
  )

/** Each of the other settings asks for something of TensorFlow's own. */
function leavesItOpen(settings: Settings): boolean {
  const { backend, gpus, mode, kernels } = settings.runtime
  const isUsual = mode === 'graph' && kernels === 'tuned' && gpus === undefined && towersOf(settings) === 1
  return backend === 'auto' && isUsual && !isOnSlurm(settings)
}

interface Again {
  /** In the place of the run's own. */
  gpus?: number[]
  /** A run that trained on the CPU may move to CUDA's cards. */
  mayTakeCards?: boolean
}

/** For a run that is resumed or repeated. Under `auto` it stays where it was, so that its bits do, and makes no trial. */
export async function placeAgain(
  context: ServiceContext,
  settings: Settings,
  before: Runtime,
  { gpus = settings.runtime.gpus, mayTakeCards }: Again,
): Promise<Placement> {
  const hadAdapter = before.backend === 'webgpu'
  if (settings.runtime.backend === 'webgpu') {
    if (gpus?.length) throw new InputError(NUMBERED_FOR_CUDA)
    const kind = hadAdapter && before.device === 'gpu' ? 'hardware' : 'any'
    return onWebGpu(context, settings, gpus?.length === 0 ? 'software' : kind)
  }
  if (hadAdapter && gpus === undefined && leavesItOpen(settings)) {
    const adapter = await hardwareOf(context)
    if (typeof adapter !== 'string' && isSameAdapter(adapter.name, before.adapter)) {
      return { cards: [], webgpu: { adapter }, reason: before.reason }
    }
  }
  const staysOnCpu = before.device === 'cpu' && !mayTakeCards
  const cards = await context.devices.cardsFor(settings, gpus ?? (staysOnCpu ? [] : undefined))
  const isAsBefore = !hadAdapter && cards.length === 0 && settings.runtime.backend === 'auto'
  return { cards, reason: isAsBefore ? before.reason : undefined }
}

/** TensorFlow's sums depend on its threads, so those stay as they were. Beside a GPU they were fewer than the CPU needs. */
export const withThreadsOf = (before: Runtime, settings: Settings): Settings =>
  before.backend === 'webgpu' ? settings : { ...settings, runtime: { ...settings.runtime, threads: before.threads } }

export interface NewDemand extends Demand {
  /** How many such runs are started together, as a sweep's trials are. */
  runs: number
  /** Of all folds. */
  steps: number[]
  model: Pick<TrialModel, 'problem' | 'code'>
}

function trialFor(
  settings: NetworkSettings,
  cost: ModelCost,
  demand: NewDemand,
  onCpu: Runtime,
  cores: number,
): TrialRequest | undefined {
  const { threads } = onCpu
  // The CPU also trains the folds of several runs side by side.
  const parallel = Math.max(onCpu.parallel, Math.min(demand.runs * onCpu.parallel, Math.floor(cores / threads)))
  const batch = Math.min(settings.train.batch, demand.largestPart)
  const perSample = guessSecondsPerSample(onCpu, cost, batch)
  const allowed = 60 * (settings.train.minutes ?? Infinity)
  const seconds = sum(demand.steps.map((steps) => Math.min(allowed, steps * batch * perSample))) / onCpu.parallel
  if (seconds < SECONDS_WORTH_A_TRIAL) return undefined
  const least = Math.max(SMALLEST_TRIAL_BATCH, kindFactsOf(settings).fewestInBatch)
  const short = Math.min(batch, Math.max(least, Math.floor(LONGEST_TRIAL_STEP_SECONDS / perSample)))
  return { model: { ...demand.model, settings, batch: short }, batch, threads, parallel }
}

/** `cards` are those that TensorFlow could use. A mere plan makes no trial, and goes by an earlier one if there is any. */
export async function placeNew(
  context: ServiceContext,
  demand: NewDemand,
  cards: string[],
  isOnlyPlan: boolean,
): Promise<Placement> {
  const { host, devices, cores } = context
  const { settings, cost } = demand
  if (settings.runtime.backend === 'webgpu') {
    return onWebGpu(context, settings, settings.runtime.gpus?.length === 0 ? 'software' : 'any')
  }
  if (!cost || !isNetwork(settings) || cards.length > 0 || !leavesItOpen(settings)) return { cards }

  const onCpu = planRuntime(demand, cores, { cards }, devices.native)
  const request = trialFor(settings, cost, demand, onCpu, cores)
  if (!request) return { cards, reason: 'It is too short to gain from a GPU.' }
  let trial = recallTrial(host, devices, request)
  if (isOnlyPlan && !trial) return { cards, reason: 'If there is a GPU, a short trial at the start may move it there.' }
  const adapter = await hardwareOf(context)
  if (typeof adapter === 'string') return { cards, reason: adapter }
  if (!isOnlyPlan || !trial) {
    trial = recallTrial(host, devices, request, adapter) ?? (await makeTrial(context, request, adapter))
  }
  const { takesGpu, reason } = verdictOf(trial, request.parallel)
  return { cards, reason, ...(takesGpu && { webgpu: { adapter } }) }
}
