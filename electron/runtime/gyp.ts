// Compiles an addon on Windows, where npm's node-gyp knows where Visual Studio is and adds the hook that lets Electron load one.
import { copyFileSync, existsSync, mkdtempSync, writeFileSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import { removeTemporary } from '../files/disk'
import { findProgram, runProgram, type RunOptions } from './programs'

const GYP_OF_NPM = join('node_modules', 'npm', 'node_modules', 'node-gyp', 'bin', 'node-gyp.js')

export interface Addon {
  /** Each is one C or C++ file, after any headers that must come before it. */
  sources: string[][]
  defines: string[]
  includes: string[]
  libraries?: string[]
  /** For Microsoft's compiler. */
  flags?: string[]
}

/** npm names its node-gyp only to the scripts that it runs. An installed command finds it beside Node. */
export function findGyp(env = process.env): string {
  const beside = [dirname(process.execPath), join(dirname(process.execPath), '..', 'lib')]
  const gyp = [env.npm_config_node_gyp, ...beside.map((folder) => join(folder, GYP_OF_NPM))].find(
    (path) => path && existsSync(path),
  )
  if (!gyp) throw new Error("npm's node-gyp was not found; install Node together with npm")
  if (!env.PYTHON && !env.npm_config_python && !findProgram(['python3', 'python', 'py'], env)) {
    throw new Error(
      "node-gyp needs Python 3, and there is none on PATH; install it, and Visual Studio's C++ build tools",
    )
  }
  return gyp
}

export async function compileWithGyp(addon: Addon, output: string, options: RunOptions = {}): Promise<void> {
  const { sources, defines, includes, libraries = [], flags = [] } = addon
  const target = {
    target_name: 'addon',
    sources: sources.map((parts, index) => `part${index}${extname(parts[parts.length - 1])}`),
    defines: ['NAPI_VERSION=8', ...defines],
    include_dirs: includes,
    libraries,
    msvs_settings: { VCCLCompilerTool: { AdditionalOptions: ['/Zc:sizedDealloc-', ...flags] } },
  }
  const gyp = findGyp(options.env)
  const folder = mkdtempSync(join(dirname(output), 'gyp-'))
  try {
    // gyp cannot place the object of a source that lies outside its folder, let alone on another drive.
    for (const [index, parts] of sources.entries()) {
      writeFileSync(join(folder, target.sources[index]), parts.map((path) => `#include "${path}"\n`).join(''))
    }
    writeFileSync(join(folder, 'binding.gyp'), JSON.stringify({ targets: [target] }))
    await runProgram(process.execPath, [gyp, 'rebuild'], { ...options, cwd: folder })
    copyFileSync(join(folder, 'build', 'Release', 'addon.node'), output)
  } finally {
    removeTemporary(folder)
  }
}
