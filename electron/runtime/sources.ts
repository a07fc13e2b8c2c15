// Where native TensorFlow can come from, best first.
import { existsSync, writeFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { remove } from '../files/disk'
import { fetchArchive, type Archive } from './archive'
import { findProgram, runProgram } from './programs'

const CONDA_VERSION = '2.19.1'
/** What the CUDA build loads or compiles with as it runs. Its own package does not ask for them. */
const CUDA_PACKAGES =
  'cudnn=9 cuda-cudart cuda-nvcc-tools libcublas libcufft libcurand libcusolver libcusparse libnvjitlink'.split(' ')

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

function conda(build: 'cuda' | 'cpu', { folder, env, say, signal }: Circumstances): Source {
  return {
    title: `conda-forge, ${build.toUpperCase()} build`,
    isCudaBuild: build === 'cuda',
    async obtain() {
      const prefix = join(folder, `conda-${CONDA_VERSION}-${build}`)
      // A conda environment cannot be moved into place, so a marker tells a whole one from an interrupted one.
      const marker = join(prefix, '.complete')
      if (existsSync(marker)) return prefix
      const client = findProgram(['micromamba', 'mamba', 'conda'], env)
      if (!client) throw new Error('none of micromamba, mamba and conda is on PATH')
      remove(prefix)
      const args = ['create', '--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge']
      say(`  ${basename(client)} is fetching it; this can take a few minutes\n`)
      await runProgram(
        client,
        [...args, '--quiet', ...(build === 'cuda' ? CUDA_PACKAGES : []), `libtensorflow=${CONDA_VERSION}=${build}*`],
        { env, signal },
      )
      writeFileSync(marker, '')
      return prefix
    },
  }
}

function archives({ archives, hasDriver, folder, say, signal }: Circumstances): Source[] {
  const platform = `${process.platform}-${process.arch}`
  const sources = archives
    .filter((archive) => archive.platform === platform && (hasDriver || !archive.isCudaBuild))
    .map((archive) => ({
      title: `TensorFlow's archive, ${archive.isCudaBuild ? 'CUDA' : 'CPU'} build`,
      isCudaBuild: archive.isCudaBuild,
      obtain: () => fetchArchive(archive, folder, say, signal),
    }))
  const none = (): never => {
    throw new Error(`there is none for ${platform}`)
  }
  return sources.length > 0 ? sources : [{ title: "TensorFlow's archive", isCudaBuild: null, obtain: none }]
}

export const sourcesFor = (circumstances: Circumstances): Source[] => [
  ...(circumstances.namedFolder ? [named(circumstances.namedFolder)] : []),
  ...(circumstances.hasDriver ? [conda('cuda', circumstances)] : []),
  conda('cpu', circumstances),
  ...archives(circumstances),
]
