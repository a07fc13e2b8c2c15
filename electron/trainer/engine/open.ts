// Picks the fastest way to run a trace that works here, and says what that is.
import { range } from '#shared/arrays'
import { messageOf } from '#shared/errors'
import { towersOf } from '#shared/experiment/machine'
import type { NetworkSettings } from '#shared/experiment/schema'
import type { Engine } from '#shared/runs/run'
import { javascriptNotice } from '#shared/api/system'
import type { AdapterKind } from '#shared/api/adapters'
import type { FoldJob, Means, NativeCheck } from '#shared/api/trainer'
import { loadBinding, type Binding } from './binding'
import { loadTfjs, type Tf } from './eager/backend'
import { EagerLearner } from './eager/learner'
import { GraphBuilder } from './graph/builder'
import { GraphLearner } from './graph/learner'
import type { Layout } from './graph/program'
import { Session } from './graph/session'
import type { Trace } from './ir'
import type { Arrays, Learner } from './learner'
import type { UpdateRule } from './optimizer'
import { isOutOfMemory } from './out-of-memory'
import { isBetterHalved, letOpsOverlap } from './threads'

function tryBinding(native: FoldJob['native']): { binding: Binding | null; notice: string | null } {
  if ('missing' in native) return { binding: null, notice: javascriptNotice(native.missing) }
  try {
    return { binding: loadBinding(native.binding), notice: null }
  } catch (error) {
    return { binding: null, notice: javascriptNotice(`Native TensorFlow did not load (${messageOf(error)}).`) }
  }
}

type Choices = Pick<NetworkSettings, 'runtime' | 'slurm'> & { train: Pick<NetworkSettings['train'], 'batch'> }

const isTuned = ({ runtime }: Choices): boolean => runtime.kernels === 'tuned' && runtime.mode !== 'eager'

export function layoutFor(settings: Choices, device: Engine['device'], trace: Trace): Layout {
  const isTunedCpu = device === 'cpu' && isTuned(settings)
  const { batch } = settings.train
  const towers = Math.max(towersOf(settings), isTunedCpu && isBetterHalved(trace, batch) ? 2 : 1)
  return {
    tunedFor: isTunedCpu ? Math.ceil(batch / towers) : undefined,
    devices: range(towers).map((tower) => (device === 'gpu' ? `/device:GPU:${tower}` : '/device:CPU:0')),
  }
}

type Model = [Trace, UpdateRule, Arrays]

interface Opened {
  learner: Learner
  engine: Engine
}

async function onWebGpu(kind: AdapterKind, ...model: Model): Promise<Opened> {
  const [{ openGpu }, { WebGpuLearner }] = await Promise.all([import('../../gpu/connect'), import('./webgpu/learner')])
  const gpu = await openGpu(kind)
  const { name, driver, isSoftware } = gpu.adapter
  const device = isSoftware ? 'cpu' : 'gpu'
  const engine: Engine = { backend: 'webgpu', device, mode: 'graph', version: driver, adapter: name, notice: null }
  return { learner: await WebGpuLearner.open(gpu, ...model), engine }
}

export const openLearner = ({ native, adapter }: Means, settings: Choices, ...model: Model): Promise<Opened> =>
  adapter ? onWebGpu(adapter, ...model) : onTensorflow(native, settings, ...model)

async function onTensorflow(native: FoldJob['native'], settings: Choices, ...model: Model): Promise<Opened> {
  if (isTuned(settings)) letOpsOverlap(model[0], settings.train.batch)
  const { binding, notice } = tryBinding(native)
  const { mode } = settings.runtime
  if (!binding) {
    const tf = await loadTfjs(null)
    const engine: Engine = { backend: 'javascript', device: 'cpu', mode: 'eager', version: tf.version_core, notice }
    return { learner: new EagerLearner(tf, ...model), engine }
  }
  const device = binding.isUsingGpuDevice() ? 'gpu' : 'cpu'
  const engine: Engine = { backend: 'tensorflow', device, mode, version: binding.TF_Version, notice }
  if (mode === 'graph') {
    try {
      return { learner: new GraphLearner(binding, ...model, layoutFor(settings, device, model[0])), engine }
    } catch (error) {
      // An eager step needs more memory, and has no towers.
      if (isOutOfMemory(error) || towersOf(settings) > 1) throw error
      engine.mode = 'eager'
      engine.notice = `The traced graph did not load, so training runs eagerly, several times slower: ${messageOf(error)}`
    }
  }
  return { learner: new EagerLearner(await loadTfjs(binding), ...model), engine }
}

/** To evaluate with, wherever and however the weights were trained. */
export async function openTrained(
  { native, adapter }: Means,
  { runtime, train }: Choices,
  ...model: Model
): Promise<Learner> {
  // The run may have come from a machine with a GPU that this one lacks.
  const asTrained = adapter && (await onWebGpu(adapter, ...model).catch(console.error))
  const plain = { train, runtime: { mode: runtime.mode, kernels: 'plain' } } as const
  return (asTrained || (await onTensorflow(native, plain, ...model))).learner
}

export const openTfjs = (native: FoldJob['native']): Promise<Tf> => loadTfjs(tryBinding(native).binding)

/** Undefined without native TensorFlow. */
export function openSession(native: FoldJob['native'], savedModel: Uint8Array): Session | undefined {
  const { binding } = tryBinding(native)
  return binding ? new Session(binding, savedModel) : undefined
}

/** Loads a binding and has it compute something, since a library can load and still not work. */
export function checkNative(file: string): NativeCheck {
  const binding = loadBinding(file)
  const graph = new GraphBuilder()
  const x = graph.placeholder([1, 1, 3, 1])
  // On a GPU these need cuDNN, cuBLAS, and what compiles kernels at first use.
  const sums = graph.float('Conv2D', [x, graph.filled([1, 2, 1, 1], 1)], {
    strides: { ints: [1, 1, 1, 1] },
    padding: 'VALID',
  })
  const sides = graph.reshape(sums, [1, 2])
  const length = graph.float('Sqrt', [graph.float('MatMul', [sides, sides], { transpose_b: true })])
  const session = new Session(binding, graph.nodes)
  const [[result]] = session.run([{ ref: x, shape: [1, 1, 3, 1], values: Float32Array.of(1, 2, 2) }], [length])
  session.close()
  if (!(Math.abs(result - 5) < 1e-4)) throw new Error(`TensorFlow computed the root of 3² + 4² as ${result}.`)
  const mapsLargeBlocks = process.env.FOLDWISE_LARGE_BLOCKS === 'map'
  return { version: binding.TF_Version, usesGpu: binding.isUsingGpuDevice(), mapsLargeBlocks }
}
