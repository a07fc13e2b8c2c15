// Where the compiled kernels are: inside an installed app, or else in the cache, under the hash of their sources.
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { sha256Of } from '../files/disk'
import { cacheFolder } from './places'

/** The name of the sources' folder in the built app, and of the compiled files' in an installed one. */
export const KERNELS_FOLDER = 'kernels'

export const KERNEL_FILES = { anyProcessor: 'any.node', avx2: 'avx2.node' } as const

/** `built` is the folder of the built app. */
export function cachedKernels(built: string, env = process.env): string {
  const sources = join(built, KERNELS_FOLDER)
  const texts = readdirSync(sources)
    .sort()
    .map((name) => readFileSync(join(sources, name)))
  return join(cacheFolder(env), KERNELS_FOLDER, `${process.platform}-${process.arch}-${sha256Of(texts).slice(0, 16)}`)
}

export const findKernels = (built: string, env = process.env): string | undefined =>
  [join(built, '..', 'native', KERNELS_FOLDER), cachedKernels(built, env)].find((folder) =>
    existsSync(join(folder, KERNEL_FILES.anyProcessor)),
  )
