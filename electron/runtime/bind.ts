// Joins a binding to a build of TensorFlow, in a folder of its own.
import { copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { BUNDLE_FILES, bundledTensorflow } from './bundled'
import { compileBinding } from './compile-binding'
import { findGyp } from './gyp'
import type { Installed } from './installed'
import { findCompiler, type RunOptions } from './programs'

/** conda-forge's build needs a newer C++ library than many systems have, and Node would load the system's first. */
export const BORROWED = ['libstdc++.so.6', 'libgcc_s.so.1']

/** Throws if this program could not bind to any TensorFlow, so that none is downloaded in vain. */
export function checkCanBind(env: NodeJS.ProcessEnv): void {
  if (bundledTensorflow()) return
  if (process.platform === 'win32') findGyp(env)
  else findCompiler(env)
}

/** An installed app has no compiler, and needs none: its binding uses only TensorFlow's stable C API. */
export async function bindTo(
  built: string,
  tensorflow: string,
  folder: string,
  options: RunOptions,
): Promise<Pick<Installed, 'binding' | 'libraries'>> {
  const lib = join(tensorflow, 'lib')
  const bundled = bundledTensorflow()
  const binding = join(folder, BUNDLE_FILES.binding)
  const libraries = join(folder, BUNDLE_FILES.libraries)
  mkdirSync(libraries, { recursive: true })
  if (bundled) copyFileSync(bundled.binding, binding)
  else await compileBinding(built, tensorflow, binding, options)

  if (process.platform === 'win32') copyFileSync(join(lib, 'tensorflow.dll'), join(folder, 'tensorflow.dll'))
  else symlinkSync(lib, join(folder, BUNDLE_FILES.tensorflow))
  for (const name of BORROWED.filter((file) => existsSync(join(lib, file)))) {
    symlinkSync(join(lib, name), join(libraries, name))
  }
  return { binding, libraries }
}
