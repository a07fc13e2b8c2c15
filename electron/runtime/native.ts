// The set-up's record of native TensorFlow, and how a trainer is started on it.
import { existsSync, mkdirSync, readFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { z } from 'zod'
import type { FoldJob, NativeCheck } from '#shared/api/trainer'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { writeWhole } from '../files/disk'
import { ask, type Launcher } from '../process/launcher'
import { bundledTensorflow } from './bundled'
import { installedSchema, type Installed } from './installed'

const recordSchema = z.object({
  installed: installedSchema.nullable(),
  attempts: z.array(z.object({ source: z.string(), ok: z.boolean(), detail: z.string() })),
  namedFolder: z.string().nullable(),
  hadDriver: z.boolean(),
})

export type NativeRecord = z.infer<typeof recordSchema>

const CHECK_TIMEOUT_MS = 120_000

/** An installed app keeps its choice apart from that of a checkout, with which it may share the cache. */
export const recordPath = (cache: string): string =>
  join(cache, 'tensorflow', bundledTensorflow() ? 'installed-app.json' : 'native.json')

function readChosen(cache: string): NativeRecord | null {
  try {
    const record = recordSchema.parse(JSON.parse(readFileSync(recordPath(cache), 'utf8')))
    return !record.installed || (existsSync(record.installed.binding) && existsSync(record.installed.folder))
      ? record
      : null
  } catch {
    return null
  }
}

/** Null if there has been no set-up, or what it installed is gone. An installed app then falls back on its own. */
export function readNativeRecord(cache: string): NativeRecord | null {
  const installed = bundledTensorflow()
  return readChosen(cache) ?? (installed && { installed, attempts: [], namedFolder: null, hadDriver: false })
}

export function writeNativeRecord(cache: string, record: NativeRecord): void {
  mkdirSync(dirname(recordPath(cache)), { recursive: true })
  writeWhole(recordPath(cache), [JSON.stringify(record, null, 2)])
}

export const whyNotNative = (record: NativeRecord | null): string =>
  record ? 'The set-up found no native TensorFlow.' : 'Native TensorFlow has not been set up.'

export const nativeFor = (record: NativeRecord | null): FoldJob['native'] =>
  record?.installed ? { binding: record.installed.binding } : { missing: whyNotNative(record) }

export interface Placement {
  threads: number
  /** The GPUs' ids, null to keep off them, or undefined for those that Slurm will give. */
  card: string | null | undefined
  /** By default, as this process is. */
  isInElectron?: boolean
}

/**
 * A pool keeps freed tensors for the next step, where the system's allocator hands them back and each page faults again.
 * But it grows past what Electron allows at once, so there it needs the binding's help. oneDNN has one unless told otherwise.
 */
function poolEnvironment(mapsLargeBlocks: boolean, isInElectron: boolean): NodeJS.ProcessEnv {
  const pool = { TF_CPU_ALLOCATOR_USE_BFC: 'true' }
  if (mapsLargeBlocks) return { ...pool, FOLDWISE_LARGE_BLOCKS: 'map' }
  return isInElectron ? { TF_ONEDNN_USE_SYSTEM_ALLOCATOR: '1', FOLDWISE_LARGE_BLOCKS: 'avoid' } : pool
}

function gpuEnvironment(base: NodeJS.ProcessEnv, library: string | undefined): NodeJS.ProcessEnv {
  // Exp, Sqrt and the like are compiled at first use, with a file that TensorFlow does not look for beside itself.
  const cuda = [library, base.CUDA_HOME, base.CUDA_PATH].find(
    (own) => own && existsSync(join(own, 'nvvm', 'libdevice')),
  )
  const flags = base.XLA_FLAGS ?? ''
  return {
    TF_FORCE_GPU_ALLOW_GROWTH: 'true',
    TF_DETERMINISTIC_OPS: '1',
    // cuBLASLt would choose its algorithms by timing them.
    TF_USE_CUBLASLT: '0',
    // TF32 keeps three digits, so scores would not be those of an export.
    NVIDIA_TF32_OVERRIDE: base.NVIDIA_TF32_OVERRIDE ?? '0',
    ...(cuda &&
      !flags.includes('xla_gpu_cuda_data_dir') && { XLA_FLAGS: `${flags} --xla_gpu_cuda_data_dir="${cuda}"`.trim() }),
  }
}

export function trainerEnvironment(
  base: NodeJS.ProcessEnv,
  native: (Pick<Installed, 'libraries'> & Partial<Installed>) | null,
  { threads, card, isInElectron = Boolean(process.versions.electron) }: Placement,
): NodeJS.ProcessEnv {
  const searchPath = process.platform === 'win32' ? 'PATH' : 'LD_LIBRARY_PATH'
  return {
    TF_CPP_MIN_LOG_LEVEL: '1',
    // TensorFlow leaves oneDNN off on AMD processors, where it is faster too.
    TF_ENABLE_ONEDNN_OPTS: '1',
    ...poolEnvironment(native?.mapsLargeBlocks ?? false, isInElectron),
    ...base,
    ...(native && { [searchPath]: [native.libraries, base[searchPath]].filter(Boolean).join(delimiter) }),
    TF_NUM_INTRAOP_THREADS: String(threads),
    // On a CPU, trainer/engine/threads.ts raises this for a graph whose sums keep their order.
    TF_NUM_INTEROP_THREADS: card === null ? '1' : String(Math.max(2, threads)),
    OMP_NUM_THREADS: String(threads),
    ...(card !== undefined && { CUDA_VISIBLE_DEVICES: card ?? '-1' }),
    ...(card !== null && gpuEnvironment(base, native?.folder)),
  }
}

/** In a throwaway process, since a bad library can take its process down. */
export function checkInstalled(
  launcher: Launcher,
  env: NodeJS.ProcessEnv,
  native: Pick<Installed, 'binding' | 'libraries'> & Partial<Installed>,
  card: string | null,
): Promise<NativeCheck> {
  const launch = {
    kind: 'trainer',
    title: 'Foldwise check',
    env: { ...trainerEnvironment(env, native, { threads: 1, card }), FOLDWISE_LARGE_BLOCKS: 'ask' },
  } as const
  const question: TrainerCommand = { kind: 'check', binding: native.binding }
  return ask(launcher, launch, question, AbortSignal.timeout(CHECK_TIMEOUT_MS))
}
