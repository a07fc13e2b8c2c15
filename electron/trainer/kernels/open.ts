// Picks the fastest kernels that work on this processor, and says which those are.
import { join } from 'node:path'
import { plainKernelsNotice } from '#shared/api/system'
import { messageOf } from '#shared/errors'
import type { Engine } from '#shared/runs/run'
import { findKernels, KERNEL_FILES } from '../../runtime/kernels'
import type { Kernels } from './kernels'
import { referenceKernels } from './reference'

export interface CompiledKernels extends Kernels {
  hasAvx2: boolean
  useThreads(job: { threads: number }): void
}

export function loadKernels(file: string): CompiledKernels {
  const addon = { exports: {} }
  process.dlopen(addon, file)
  return addon.exports as CompiledKernels
}

const engineOf = (version: string, notice: string | null = null): Engine => ({
  backend: 'kernels',
  device: 'cpu',
  mode: 'graph',
  version,
  notice,
})

export function openKernels(
  threads: number,
  folder = findKernels(import.meta.dirname),
): { kernels: Kernels; engine: Engine } {
  const plain = (cause?: string): ReturnType<typeof openKernels> => ({
    kernels: referenceKernels,
    engine: engineOf('JavaScript', plainKernelsNotice(cause)),
  })
  if (folder === undefined) return plain()
  try {
    const general = loadKernels(join(folder, KERNEL_FILES.anyProcessor))
    const kernels = general.hasAvx2 ? loadKernels(join(folder, KERNEL_FILES.avx2)) : general
    kernels.useThreads({ threads })
    return { kernels, engine: engineOf(general.hasAvx2 ? 'AVX2' : process.arch) }
  } catch (error) {
    return plain(`The kernels did not load (${messageOf(error)}).`)
  }
}
