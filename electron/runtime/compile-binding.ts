// Compiles tfjs-node-gpu's binding against a current TensorFlow. The package's own installer pins one from 2022.
import { copyFileSync, readdirSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { BUNDLE_FILES } from './bundled'
import { findCompiler, runProgram, type RunOptions } from './programs'

const IS_LINUX = process.platform === 'linux'
const IS_LINUX_X64 = IS_LINUX && process.arch === 'x64'
const SOURCES = [
  ...['tfjs_backend.cc', 'tfjs_binding.cc'],
  ...(IS_LINUX ? ['large-blocks.cc'] : []),
  ...(IS_LINUX_X64 ? ['callers-thread.cc'] : []),
]

export const packageFolder = (name: string): string =>
  dirname(createRequire(import.meta.filename).resolve(`${name}/package.json`))

export const nodeApiFlags = (): string[] => [
  ...['-O2', '-shared', '-fPIC', '-DNAPI_VERSION=8', `-I${join(packageFolder('node-api-headers'), 'include')}`],
  ...(process.platform === 'darwin' ? ['-undefined', 'dynamic_lookup'] : []),
]

/** On Windows, npm's node-gyp knows where Visual Studio is, and adds the hook that lets Electron load an addon. */
async function compileWithGyp(
  sources: string[],
  tensorflow: string,
  binding: string,
  options: RunOptions,
): Promise<void> {
  const [folder, gyp] = [dirname(binding), options.env?.npm_config_node_gyp]
  if (!gyp) throw new Error('node-gyp was not found; run the set-up through npm')
  const target = {
    target_name: 'binding',
    sources,
    defines: ['NAPI_VERSION=8', 'COMPILER_MSVC'],
    include_dirs: [join(tensorflow, 'include')],
    libraries: [join(tensorflow, 'lib', 'tensorflow.lib')],
  }
  writeFileSync(join(folder, 'binding.gyp'), JSON.stringify({ targets: [target] }))
  await runProgram(process.execPath, [gyp, 'rebuild'], { ...options, cwd: folder })
  copyFileSync(join(folder, 'build', 'Release', 'binding.node'), binding)
}

/** `built` is the folder of the built app, which has the binding's sources. */
export function compileBinding(built: string, tensorflow: string, binding: string, options: RunOptions): Promise<void> {
  const sources = SOURCES.map((name) => join(built, 'binding', name))
  if (process.platform === 'win32') return compileWithGyp(sources, tensorflow, binding, options)
  const lib = join(tensorflow, 'lib')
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
