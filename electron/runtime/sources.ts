// Where native TensorFlow can come from, best first.
import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { removeFile, removeTemporary, sha256Of } from '../files/disk'
import { fetchArchive, type Archive } from './archive'
import { newestCapability } from './gpus'
import { findProgram, runProgram } from './programs'

const CONDA_VERSION = '2.19.1'
/** What the CUDA build loads or compiles with as it runs. Its own package does not ask for them. */
const CUDA_PACKAGES = [
  ...['cudnn=9', 'cuda-cudart', 'cuda-cupti', 'cuda-nvcc-tools', 'cuda-nvrtc', 'nccl'],
  ...['libcublas', 'libcufft', 'libcurand', 'libcusolver', 'libcusparse', 'libnvjitlink'],
]
/** The compute capability of Blackwell, the first that TensorFlow's own 2.18 has no code for. */
const TOO_NEW_FOR_ARCHIVE = 10

export const PLATFORM = `${process.platform}-${process.arch}`

/** Why no source can have a GPU build. */
export function whyNoGpuBuild(platform = PLATFORM): string | undefined {
  if (platform === 'linux-x64') return undefined
  const wayOut = platform.startsWith('win32') ? ' Under WSL 2, Foldwise for Linux can use an NVIDIA card.' : ''
  return `TensorFlow's library has a GPU build only for Linux on x64.${wayOut}`
}

export interface Source {
  title: string
  isCudaBuild: boolean | null
  /** Returns a folder with lib/ and include/, or throws the reason why not. */
  obtain(): string | Promise<string>
}

export interface Circumstances {
  /** Where downloads go. */
  folder: string
  namedFolder: string | null
  hasDriver: boolean
  archives: readonly Archive[]
  platform: string
  env: NodeJS.ProcessEnv
  say: (text: string) => void
  signal?: AbortSignal
}

function named(folder: string): Source {
  return {
    title: `the folder ${folder}`,
    isCudaBuild: null,
    obtain() {
      const root = [folder, dirname(folder)].find((candidate) =>
        existsSync(join(candidate, 'include', 'tensorflow', 'c', 'c_api.h')),
      )
      if (!root) throw new Error('it has no include/tensorflow/c/c_api.h; name the folder that holds lib/ and include/')
      return root
    },
  }
}

/** A conda environment cannot be moved into place, so one mark tells a whole one, and another one that Foldwise began. */
function prefixFor(usual: string): { prefix: string; begun: string; complete: string } {
  for (let number = 1; ; number++) {
    const prefix = number > 1 ? `${usual}-${number}` : usual
    const marks = { begun: `${prefix}.begun`, complete: join(prefix, '.complete') }
    if (!existsSync(prefix) || existsSync(marks.begun) || existsSync(marks.complete)) return { prefix, ...marks }
  }
}

function conda(build: 'cuda' | 'cpu', { folder, env, say, signal }: Circumstances): Source {
  const packages = build === 'cuda' ? CUDA_PACKAGES : []
  // An environment with other packages has another name, and so is never taken for this one.
  const name = ['conda', CONDA_VERSION, build, ...(packages.length > 0 ? [sha256Of(packages).slice(0, 8)] : [])]
  return {
    title: `conda-forge, ${build.toUpperCase()} build`,
    isCudaBuild: build === 'cuda',
    async obtain() {
      const { prefix, begun, complete } = prefixFor(join(folder, name.join('-')))
      if (existsSync(complete)) return prefix
      const client = findProgram(['micromamba', 'mamba', 'conda'], env)
      if (!client) throw new Error('none of micromamba, mamba and conda is on PATH')
      mkdirSync(folder, { recursive: true })
      writeFileSync(begun, '')
      removeTemporary(prefix)
      const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
      say(`  ${basename(client)} is fetching it; this can take a few minutes\n`)
      await runProgram(client, [...args, '--quiet', ...packages, `libtensorflow=${CONDA_VERSION}=${build}*`], {
        env,
        signal,
      })
      writeFileSync(complete, '')
      removeFile(begun)
      return prefix
    },
  }
}

function archives({ archives, platform, hasDriver, folder, env, say, signal }: Circumstances): Source[] {
  const sources = archives
    .filter((archive) => archive.platform === platform && (hasDriver || !archive.isCudaBuild))
    .map((archive) => ({
      title: `TensorFlow's archive, ${archive.isCudaBuild ? 'CUDA' : 'CPU'} build`,
      isCudaBuild: archive.isCudaBuild,
      async obtain() {
        if (archive.isCudaBuild && (await newestCapability(env)) >= TOO_NEW_FOR_ARCHIVE) {
          throw new Error(
            "it has no code for cards as new as the RTX 50 series; with micromamba on PATH, conda-forge's build has",
          )
        }
        return fetchArchive(archive, folder, { env, say, signal })
      },
    }))
  const none = (): never => {
    throw new Error(`there is none for ${platform}`)
  }
  return sources.length > 0 ? sources : [{ title: "TensorFlow's archive", isCudaBuild: null, obtain: none }]
}

export const sourcesFor = (circumstances: Circumstances): Source[] => [
  ...(circumstances.namedFolder ? [named(circumstances.namedFolder)] : []),
  ...(circumstances.hasDriver && !whyNoGpuBuild(circumstances.platform) ? [conda('cuda', circumstances)] : []),
  // conda-forge builds none for Windows.
  ...(circumstances.platform.startsWith('win32') ? [] : [conda('cpu', circumstances)]),
  ...archives(circumstances),
]
