// Compiles the kernels of the models without gradients: for any processor, and on x64 once more for AVX2.
import { existsSync, mkdirSync, mkdtempSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeTemporary, rename } from '#electron/files/disk'
import { nodeApiFlags } from '#electron/runtime/compile-binding'
import { compileWithGyp } from '#electron/runtime/gyp'
import { cachedKernels, KERNEL_FILES, KERNELS_FOLDER } from '#electron/runtime/kernels'
import { findCompiler, runProgram } from '#electron/runtime/programs'
import { plainKernelsNotice } from '#shared/api/system'
import { messageOf } from '#shared/errors'

/** Multiplications and additions are fused only where the source says so, so that no compiler changes the sums. */
const FLAGS = ['-std=c++17', '-O3', '-ffp-contract=off', '-fno-math-errno', '-fvisibility=hidden', '-pthread', '-w']
const FOR_AVX2 = ['-mavx2', '-mfma', '-mtune=haswell']

const FAILED = 'failed'

function compile(source: string, output: string, hasAvx2: boolean): Promise<void> {
  if (process.platform === 'win32') {
    const flags = ['/std:c++17', '/EHsc', ...(hasAvx2 ? ['/arch:AVX2'] : [])]
    return compileWithGyp({ sources: [[source]], defines: [], includes: [], flags }, output)
  }
  return runProgram(findCompiler(), [...nodeApiFlags(), ...FLAGS, ...(hasAvx2 ? FOR_AVX2 : []), source, '-o', output])
}

export async function compileKernels(built: string, folder: string): Promise<void> {
  // The one for any processor comes last, since it shows that the folder is whole.
  const names = [...(process.arch === 'x64' ? [KERNEL_FILES.avx2] : []), KERNEL_FILES.anyProcessor]
  const source = join(built, KERNELS_FOLDER, 'addon.cc')
  mkdirSync(folder, { recursive: true })
  const work = mkdtempSync(join(folder, 'work-'))
  try {
    await Promise.all(names.map((name) => compile(source, join(work, name), name === KERNEL_FILES.avx2)))
    for (const name of names) rename(join(work, name), join(folder, name))
  } finally {
    removeTemporary(work)
  }
}

/** Foldwise works without them, so a failure is only told. Without `retries` it is told once. */
export async function installKernels(
  built: string,
  say: (text: string) => void,
  { retries }: { retries: boolean },
): Promise<void> {
  const folder = cachedKernels(built)
  if (existsSync(join(folder, KERNEL_FILES.anyProcessor)) || (!retries && existsSync(join(folder, FAILED)))) return
  say('Kernels: compiling\n')
  try {
    await compileKernels(built, folder)
  } catch (error) {
    say(`Warning: ${plainKernelsNotice(`The kernels could not be compiled: ${messageOf(error)}.`)}\n`)
    if (existsSync(folder)) writeFileSync(join(folder, FAILED), messageOf(error))
  }
}
