// What the System view and `doctor` say of WebGPU.
import { NO_ADAPTER, verdictOf, type Adapter, type AdapterReport } from '#shared/api/adapters'
import { messageOf } from '#shared/errors'
import type { Host } from '../host'
import type { Devices } from './devices'
import { readTrials } from './trials'

const MOST_SHOWN = 20

export const NO_HARDWARE = 'WebGPU found no GPU.'

function explain(adapters: readonly Adapter[], hasCuda: boolean): string {
  const hardware = adapters.find(({ isSoftware }) => !isSoftware)
  if (hasCuda) return 'Networks train on TensorFlow with CUDA. WebGPU is only used with runtime.backend: webgpu.'
  if (hardware) {
    return `A network that would take over a minute on the CPU is first tried on ${hardware.name}, and trains there if that agrees with the CPU and is faster.`
  }
  if (adapters.length === 0) return `Networks train on the CPU. ${NO_ADAPTER}`
  return `Networks train on the CPU. ${NO_HARDWARE} A software adapter is slower than TensorFlow, so it is only used with runtime.backend: webgpu.`
}

export async function describeAdapters(host: Host, devices: Devices): Promise<AdapterReport> {
  const trials = readTrials(host)
    .slice(0, MOST_SHOWN)
    .map(({ parallel, until, ...trial }) => ({ ...trial, takesGpu: verdictOf(trial, parallel).takesGpu }))
  const { usable } = await devices.gpus()
  try {
    const adapters = await devices.adapters('any', { afresh: true })
    return { adapters, explanation: explain(adapters, usable.length > 0), trials }
  } catch (error) {
    return { adapters: [], explanation: `WebGPU could not be started: ${messageOf(error)}`, trials }
  }
}
