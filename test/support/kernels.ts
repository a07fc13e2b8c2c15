import { join } from 'node:path'
import { findKernels, KERNEL_FILES } from '#electron/runtime/kernels'
import { loadKernels } from '#electron/trainer/kernels/open'
import { BUILT, lacks } from './setting'

export const kernelsFolder = findKernels(BUILT)
export const lacksKernels = () => lacks('the compiled kernels', kernelsFolder)

/** Every build that this processor can run, the fastest last. */
export function compiledKernels() {
  if (!kernelsFolder) return []
  const general = loadKernels(join(kernelsFolder, KERNEL_FILES.anyProcessor))
  const forAvx2 = general.hasAvx2 ? [['AVX2', loadKernels(join(kernelsFolder, KERNEL_FILES.avx2))]] : []
  return [['any processor', general], ...forAvx2]
}
