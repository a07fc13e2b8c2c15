// Compiles tfjs-node-gpu's binding against a current TensorFlow. The package's own installer pins one from 2022.
import { readdirSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { sha256Of } from '../files/disk'
import { BUNDLE_FILES } from './bundled'
import { compileWithGyp } from './gyp'
import { findCompiler, runProgram, type RunOptions } from './programs'

const IS_LINUX = process.platform === 'linux'
const IS_LINUX_X64 = IS_LINUX && process.arch === 'x64'
const SOURCES = [
  ...['tfjs_backend.cc', 'tfjs_binding.cc'],
  ...(IS_LINUX ? ['large-blocks.cc'] : []),
  ...(IS_LINUX_X64 ? ['callers-thread.cc', 'ops/ops.cc'] : []),
]

/** The binding frees arrays with scalar `delete`. Told the wrong size, Electron's allocator would end the process. */
const FLAGS = ['-O2', '-shared', '-fPIC', '-fno-sized-deallocation', '-DNAPI_VERSION=8']

/** Differs whenever a binding that was compiled earlier must be compiled again. */
export function recipeOf(built: string): string {
  const ofOps = IS_LINUX_X64 ? readdirSync(join(built, 'binding', 'ops')).map((name) => join('ops', name)) : []
  return sha256Of([
    ...FLAGS,
    ...[...SOURCES, ...ofOps.sort()].map((name) => readFileSync(join(built, 'binding', name))),
  ])
}

export const packageFolder = (name: string): string =>
  dirname(createRequire(import.meta.filename).resolve(`${name}/package.json`))

export const nodeApiFlags = (): string[] => [
  ...FLAGS,
  `-I${join(packageFolder('node-api-headers'), 'include')}`,
  ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
]

/** `built` is the folder of the built app, which has the binding's sources. */
export function compileBinding(built: string, tensorflow: string, binding: string, options: RunOptions): Promise<void> {
  const sources = SOURCES.map((name) => join(built, 'binding', name))
  const lib = join(tensorflow, 'lib')
  if (process.platform === 'win32') {
    const includes = [join(tensorflow, 'include')]
    const libraries = [join(lib, 'tensorflow.lib')]
    return compileWithGyp(
      { sources: sources.map((path) => [path]), defines: ['COMPILER_MSVC'], includes, libraries },
      binding,
      options,
    )
  }
  const hasFramework = readdirSync(lib).some((name) => name.startsWith('libtensorflow_framework.'))
  const beside = `${process.platform === 'darwin' ? '@loader_path' : '$ORIGIN'}/${BUNDLE_FILES.tensorflow}`
  const link = [`-L${lib}`, '-ltensorflow', ...(hasFramework ? ['-ltensorflow_framework'] : [])]
  if (IS_LINUX_X64) link.push('-Wl,--wrap=TF_SessionRun')
  const args = ['-std=c++17', ...nodeApiFlags(), `-I${join(tensorflow, 'include')}`, ...sources, ...link]
  return runProgram(
    findCompiler(options.env),
    [...args, '-Xlinker', '-rpath', '-Xlinker', beside, '-o', binding],
    options,
  )
}
