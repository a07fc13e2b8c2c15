// Builds the GPU benchmark into a folder that stands alone, and runs that or packs it with all that it needs.
import { execFileSync, spawnSync } from 'node:child_process'
import { cpSync, mkdirSync, realpathSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { build } from 'vite'
import { trainerEnvironment } from '#electron/runtime/native'
import { formatBytes } from '#shared/format'
import { native, ROOT } from '../../support/setting'
import { report } from '../../support/targets'
import { WORKLOADS } from './workloads'

const NAME = 'foldwise-gpu-bench'
const FOLDER = join(ROOT, 'out', NAME)
const PROGRAM = join(FOLDER, 'program.mjs')
const CORES = 2
const MOST_BYTES = 45 * 2 ** 20

const PYTHON_FILES = [
  'bench/torch_step',
  'bench/torch_hred',
  'bench/torch_layouts',
  'oracles/torch_models',
  'oracles/torch_unets',
  'oracles/torch_zoo',
]

/** Vulkan's loader comes along, since servers often lack it. The C++ library is only used where the machine's is too old for Dawn. */
const LAUNCHER = `#!/bin/sh
here=$(cd "$(dirname "$0")" && pwd)
export LD_LIBRARY_PATH="\${LD_LIBRARY_PATH:+$LD_LIBRARY_PATH:}$here/lib/vulkan"
"$here/node" -e 'process.dlopen({ exports: {} }, process.argv[1])' "$here/node_modules/webgpu/dist/linux-${process.arch}/dawn.node" 2>/dev/null ||
  export LD_LIBRARY_PATH="$LD_LIBRARY_PATH:$here/lib/c++"
exec "$here/node" "$here/program.mjs"
`

function timeOnCpu(name) {
  const env = trainerEnvironment(process.env, native, { threads: CORES, card: null })
  const options = { env, encoding: 'utf8', stdio: ['ignore', 'pipe', 'pipe'] }
  return Number(execFileSync(process.execPath, [PROGRAM, 'cpu', name, native.binding], options))
}

async function buildFolder() {
  rmSync(FOLDER, { recursive: true, force: true })
  await build({
    root: ROOT,
    configFile: false,
    logLevel: 'error',
    ssr: { noExternal: true, external: ['webgpu', '@tensorflow/tfjs', '@tensorflow/tfjs-node-gpu'] },
    build: {
      ssr: 'test/bench/gpu/program.ts',
      outDir: FOLDER,
      rolldownOptions: { output: { entryFileNames: '[name].mjs', chunkFileNames: '[name]-[hash].mjs' } },
    },
  })
  for (const name of PYTHON_FILES) cpSync(join(ROOT, 'test', `${name}.py`), join(FOLDER, `${name}.py`))
  if (!native) return
  const seconds = Object.fromEntries(WORKLOADS.map(([name]) => [name, timeOnCpu(name)]))
  writeFileSync(
    join(FOLDER, 'cpu.json'),
    JSON.stringify({ machine: `${CORES} cores of ${cpus()[0].model.trim()}`, seconds }),
  )
}

export async function onGpu() {
  await buildFolder()
  if (spawnSync(process.execPath, [PROGRAM], { stdio: 'inherit' }).status !== 0) process.exitCode = 1
}

function copyLibrary(name, folder) {
  const listing = execFileSync('/sbin/ldconfig', ['-p'], { encoding: 'utf8' }).split('\n')
  const path = listing.find((line) => line.trim().startsWith(`${name} `))?.split(' => ')[1]
  if (!path) throw new Error(`The archive needs ${name}, which this machine lacks.`)
  cpSync(realpathSync(path), join(FOLDER, 'lib', folder, name))
}

export async function gpuArchive() {
  if (process.platform !== 'linux' || String(process.config.variables.node_shared) === 'true') {
    throw new Error("The archive is built on Linux, with a Node that is one file, as Node's own downloads are.")
  }
  await buildFolder()
  for (const name of ['package.json', 'index.js', 'LICENSE.md', `dist/linux-${process.arch}`]) {
    cpSync(join(ROOT, 'node_modules', 'webgpu', name), join(FOLDER, 'node_modules', 'webgpu', name), {
      recursive: true,
    })
  }
  execFileSync('strip', ['-o', join(FOLDER, 'node'), process.execPath])
  copyLibrary('libvulkan.so.1', 'vulkan')
  for (const name of ['libstdc++.so.6', 'libgcc_s.so.1']) copyLibrary(name, 'c++')
  writeFileSync(join(FOLDER, 'run'), LAUNCHER, { mode: 0o755 })
  const archive = join(ROOT, 'dist', `${NAME}.tar.gz`)
  mkdirSync(join(ROOT, 'dist'), { recursive: true })
  execFileSync('tar', ['--create', '--use-compress-program=gzip -9', '--file', archive, '-C', join(FOLDER, '..'), NAME])
  const { size } = statSync(archive)
  report(`${archive}, which starts with ${NAME}/run`, formatBytes(size), 'under 45 MiB', size < MOST_BYTES)
}
