// The native TensorFlow that an installed app brings with it. A checkout and an npm install have none.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Installed } from './installed'

export const BUNDLE_FILES = {
  binding: 'binding.node',
  /** The binding looks for libtensorflow here, beside itself. */
  tensorflow: 'tensorflow',
  libraries: 'lib',
  version: 'version',
  /** An empty file, there if that holds. */
  mapsLargeBlocks: 'maps-large-blocks',
} as const

export function bundledTensorflow(folder = join(import.meta.dirname, '..', 'native')): Installed | null {
  const versionFile = join(folder, BUNDLE_FILES.version)
  if (!existsSync(versionFile)) return null
  return {
    source: 'the installed app',
    folder,
    binding: join(folder, BUNDLE_FILES.binding),
    libraries: join(folder, BUNDLE_FILES.libraries),
    version: readFileSync(versionFile, 'utf8').trim(),
    isCudaBuild: false,
    mapsLargeBlocks: existsSync(join(folder, BUNDLE_FILES.mapsLargeBlocks)),
  }
}
