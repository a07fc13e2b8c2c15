// Learners on this machine's WebGPU adapter, which in CI is a software one, beside TensorFlow's.
import { listAdapters, openGpu } from '#electron/gpu/connect'
import { loadBinding } from '#electron/trainer/engine/binding'
import { GraphLearner } from '#electron/trainer/engine/graph/learner'
import { WebGpuLearner } from '#electron/trainer/engine/webgpu/learner'
import { lacks, native } from './setting'

export const lacksAdapter = async () =>
  lacks('a WebGPU adapter', (await listAdapters('any').catch(() => [])).length > 0)

const opened = []

export async function onWebGpu(trace, rule, start, changes = {}) {
  opened.push(await openGpu('any'))
  return WebGpuLearner.open({ ...opened.at(-1), ...changes }, trace, rule, start)
}

export const closeGpus = () => opened.splice(0).forEach((gpu) => gpu.close())

export const onTensorflow = (trace, rule, start) => new GraphLearner(loadBinding(native.binding), trace, rule, start)
