// A few steps on WebGPU, which each kind of install reaches in its own way.
import { report } from '../support/targets'

export const ON_WEBGPU = {
  data: { path: 'builtin:example' },
  model: { name: 'mlp' },
  split: { folds: 1 },
  train: { steps: 3, batch: 16, select: 'last' },
  runtime: { backend: 'webgpu' },
}

export const WEBGPU_FLAGS = Object.entries(ON_WEBGPU).flatMap(([section, own]) =>
  Object.entries(own).flatMap(([key, value]) => ['--set', `${section}.${key}=${value}`]),
)

export function reportWebGpu(where, { status, error, runtime }) {
  const isMet = status === 'finished' && runtime.backend === 'webgpu'
  report(`${where}, on WebGPU`, error ?? `${status} on ${runtime.adapter}`, 'trains', isMet)
}
