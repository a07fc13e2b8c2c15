// Whether a run fits this machine, and how its folds will share it.
import { totalmem } from 'node:os'
import type { Adapter } from '#shared/api/adapters'
import { javascriptNotice } from '#shared/api/system'
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { FORMS, hasSlurmGpus, isOnSlurm, towersOf } from '#shared/experiment/machine'
import { isNetwork, membersOf } from '#shared/experiment/network'
import type { NetworkSettings, Settings } from '#shared/experiment/schema'
import { formatBytes, formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { BLEND_STEPS, memberSeconds } from '#shared/members/cost'
import type { ModelCost } from '#shared/runs/model'
import type { RunRecord, Runtime } from '#shared/runs/record'
import type { Engine } from '#shared/runs/run'
import { allowanceFor, inTeamsOf, THREAD_SCALING, type Allowance, type Machine } from '#shared/scheduling/schedule'
import type { FoldSizes } from '#shared/scheduling/work'
import { kindFactsOf } from '#shared/tasks/index'
import { inputShape } from '../../datasets/signals/preprocess'
import { whyNotNative, type NativeRecord } from '../../runtime/native'
import { hostVersions } from '../../runtime/version'

/** Node and TensorFlow before any model. */
const TRAINER_BYTES = 400 * 2 ** 20
/** A weight, its gradient and two slots; the best weights with their slots; and a checkpoint on its way to disk. */
const BYTES_PER_PARAMETER = 10 * 4
/** The most that the trainer of a blend takes, however much data there is. */
const BLEND_BYTES = 2 ** 30
const USABLE_MEMORY_SHARE = 0.8
const THREADS_A_JOB = 4
/** A smaller step is slower on two threads than on one. */
const FLOPS_WORTH_THREADS = 1e8

/** Round figures for a first guess at time left, which the first steps replace. */
const GUESSED_FLOPS = { gpu: 2e12, graph: 6e10, eager: 2e10, javascript: 3e8, webgpu: 3e9 }
const GUESSED_STEP_SECONDS = 0.001

function usableMemory(): number {
  return USABLE_MEMORY_SHARE * Math.min(totalmem(), process.constrainedMemory() || Infinity)
}

/** Returns how many trainers fit at once. */
function checkMemory(settings: NetworkSettings, cost: ModelCost, largestPart: number): number {
  const { model, train, slurm } = settings
  const { sizeSetting } = kindFactsOf(settings)
  const memory = isOnSlurm(settings) ? 2 ** 30 * (slurm?.memory ?? LIMITS.jobGibibytes) : usableMemory()
  const fixed = TRAINER_BYTES + BYTES_PER_PARAMETER * cost.parameters
  const fits = Math.floor(Math.min(LIMITS.tensorBytes / cost.largestSampleBytes, (memory - fixed) / cost.sampleBytes))
  if (fits < 1 || cost.largestWeightBytes > LIMITS.tensorBytes) {
    throw new InputError(
      `Samples of this size are too large for ${model.name} on this machine, even one at a time. ${sizeSetting ? `Lower ${sizeSetting}` : 'Shorten the signals'}, or choose another model.`,
    )
  }
  const batch = Math.min(train.batch, largestPart)
  if (batch > fits) {
    const needs = `about ${formatBytes(fixed + batch * cost.sampleBytes)}, with a tensor of ${formatBytes(batch * cost.largestSampleBytes)}`
    throw new InputError(
      `A batch of ${formatCount(batch)} needs ${needs}. ${isOnSlurm(settings) ? 'A job has' : 'This machine allows'} ${formatBytes(memory)}, and ${formatBytes(LIMITS.tensorBytes)} a tensor. Set train.batch to ${2 ** Math.floor(Math.log2(fits))} or less.`,
    )
  }
  return Math.floor(memory / (fixed + batch * cost.sampleBytes))
}

function checkTowers(settings: NetworkSettings, { mode }: Engine, cards: readonly string[]): number {
  const towers = towersOf(settings)
  const { train } = settings
  const count = (isOnSlurm(settings) ? settings.slurm?.gpus : cards.length) || towers
  const least = towers * kindFactsOf(settings).fewestInBatch
  const obstacle = [
    mode === 'eager' && 'that needs native TensorFlow and runtime.mode: graph',
    count < towers && `there ${count === 1 ? 'is only one' : `are only ${count}`}`,
    train.batch < least && `that needs a train.batch of ${least} or more`,
  ].find(Boolean)
  if (towers > 1 && obstacle) throw new InputError(`A fold cannot be dealt out over ${towers} cards: ${obstacle}.`)
  return towers
}

export interface Demand {
  settings: Settings
  /** Of a network. */
  cost: ModelCost | null
  folds: number
  largestPart: number
}

const onSlurm = (folds: number, asked: Settings['runtime']): Allowance & { on: 'slurm' } => ({
  parallel: Math.min(folds, asked.parallel ?? folds),
  threads: asked.threads ?? THREADS_A_JOB,
  cards: [],
  on: 'slurm',
})

function planBlendRuntime(settings: Settings, folds: number, cores: number): Runtime {
  const machine = { cores, cards: [], fitInMemory: Math.floor(usableMemory() / BLEND_BYTES) }
  return {
    ...({ backend: 'kernels', device: 'cpu', mode: 'graph', version: '', notice: null } as const),
    ...(isOnSlurm(settings) ? onSlurm(folds, settings.runtime) : allowanceFor(folds, machine, settings.runtime)),
    versions: hostVersions(),
  }
}

/** Where a run's networks are to train. */
export interface Placement extends Pick<Runtime, 'reason'> {
  /** The ids of the cards that TensorFlow may use. */
  cards: string[]
  /** In TensorFlow's place. On Slurm, the adapter is not known yet. */
  webgpu?: { adapter?: Adapter }
}

/** In the queue, the adapter is a card with this id. */
const ADAPTER_CARD = 'webgpu'

function planWebGpuRuntime(
  settings: NetworkSettings,
  folds: number,
  machine: Omit<Machine, 'cards'>,
  adapter?: Adapter,
): Runtime {
  if (towersOf(settings) > 1) {
    throw new InputError('WebGPU trains a fold on one GPU, and cannot deal it out over several.')
  }
  const isOnGpu = adapter ? !adapter.isSoftware : hasSlurmGpus(settings)
  // A software adapter takes every core for itself.
  const asked = { ...settings.runtime, parallel: settings.runtime.parallel ?? 1 }
  return {
    ...({ backend: 'webgpu', device: isOnGpu ? 'gpu' : 'cpu', mode: 'graph', notice: null } as const),
    version: adapter?.driver ?? '',
    adapter: adapter?.name,
    forms: FORMS.webgpu,
    ...(adapter
      ? allowanceFor(folds, { ...machine, cards: isOnGpu ? [ADAPTER_CARD] : [] }, asked)
      : onSlurm(folds, settings.runtime)),
    versions: hostVersions(),
  }
}

/** What the run is expected to use. Its trainers correct this if they find otherwise. */
export function planRuntime(
  { settings, cost, folds, largestPart }: Demand,
  cores: number,
  { cards, webgpu, reason }: Placement,
  native: NativeRecord | null,
): Runtime {
  if (!cost || !isNetwork(settings)) return planBlendRuntime(settings, folds, cores)
  const fitInMemory = checkMemory(settings, cost, largestPart)
  if (webgpu) return { ...planWebGpuRuntime(settings, folds, { cores, fitInMemory }, webgpu.adapter), reason }
  const installed = native?.installed
  const engine: Engine = installed
    ? {
        backend: 'tensorflow',
        device: cards.length > 0 || hasSlurmGpus(settings) ? 'gpu' : 'cpu',
        mode: settings.runtime.mode,
        version: installed.version,
        notice: null,
      }
    : {
        backend: 'javascript',
        device: 'cpu',
        mode: 'eager',
        version: '',
        notice: javascriptNotice(whyNotNative(native)),
      }
  const isLight = cards.length === 0 && cost.flops * Math.min(settings.train.batch, largestPart) < FLOPS_WORTH_THREADS
  const asked = {
    ...settings.runtime,
    threads: installed ? (settings.runtime.threads ?? (isLight ? 1 : undefined)) : 1,
  }
  const towers = checkTowers(settings, engine, cards)
  const allowance = isOnSlurm(settings)
    ? onSlurm(folds, asked)
    : allowanceFor(folds, { cores, cards: inTeamsOf(towers, cards), fitInMemory }, asked)
  const isTuned = engine.device === 'cpu' && engine.mode === 'graph' && settings.runtime.kernels === 'tuned'
  const details = {
    ...(towers > 1 && { towers }),
    ...(isTuned && { forms: FORMS.tensorflow }),
    ...(reason && { reason }),
  }
  return { ...engine, ...allowance, ...details, versions: hostVersions() }
}

/** For a blend, whose steps count as its samples. */
export function guessSecondsPerStep({ settings, data }: RunRecord, { threads }: Runtime, sizes: FoldSizes): number {
  const work = {
    ...inputShape(settings, data),
    trained: sizes.train,
    scored: sizes.validation + sizes.heldOut + sizes.test,
  }
  return sum(membersOf(settings).map((member) => memberSeconds(member, work))) / threads ** THREAD_SCALING / BLEND_STEPS
}

export function guessSecondsPerSample(
  { backend, device, mode, threads }: Runtime,
  cost: ModelCost,
  batch: number,
): number {
  const onCpu =
    GUESSED_FLOPS[backend === 'javascript' || backend === 'webgpu' ? backend : mode] * threads ** THREAD_SCALING
  const speed = device === 'gpu' ? GUESSED_FLOPS.gpu : onCpu
  return cost.flops / speed + GUESSED_STEP_SECONDS / batch
}
