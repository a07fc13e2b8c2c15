// Copies a CPU build of TensorFlow, with all that it needs and nothing else, for an installer.
import { execFileSync } from 'node:child_process'
import {
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  realpathSync,
  writeFileSync,
} from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join, relative } from 'node:path'
import { removeTemporary } from '#electron/files/disk'
import { BORROWED } from '#electron/runtime/bind'
import { BUNDLE_FILES } from '#electron/runtime/bundled'
import { circumstancesOf, firstThatWorks, type InstallOptions } from '#electron/runtime/install'
import type { Installed } from '#electron/runtime/installed'
import { checkInstalled, trainerEnvironment } from '#electron/runtime/native'
import { findProgram, runProgram } from '#electron/runtime/programs'
import { sourcesFor } from '#electron/runtime/sources'

interface CondaPackage {
  name: string
  version: string
  license?: string
  files: string[]
  extracted_package_dir?: string
}

/** The files of the build that the binding loads, by the names that it asks for them. */
function neededLibraries(installed: Installed): string[] {
  const lib = join(installed.folder, 'lib')
  if (process.platform === 'win32') return [join(lib, 'tensorflow.dll')]
  if (process.platform === 'darwin') {
    return readdirSync(lib).flatMap((name) => (/^[^.]+\.\d+\.dylib$/.test(name) ? join(lib, name) : []))
  }
  const env = trainerEnvironment(process.env, installed, { threads: 1, card: null })
  const paths = [...execFileSync('ldd', [installed.binding], { env, encoding: 'utf8' }).matchAll(/=> (.+) \(0x/g)]
  return paths.flatMap(([, path]) =>
    realpathSync(path).startsWith(realpathSync(lib)) ? join(lib, basename(path)) : [],
  )
}

function copyLicences(tensorflow: string, libraries: readonly string[], target: string): void {
  mkdirSync(target)
  const meta = join(tensorflow, 'conda-meta')
  if (!existsSync(meta)) {
    for (const name of readdirSync(tensorflow).filter((file) => file.includes('LICENSE'))) {
      copyFileSync(join(tensorflow, name), join(target, name))
    }
    return
  }
  const shipped = new Set(libraries.map((path) => relative(realpathSync(tensorflow), realpathSync(path))))
  const packages = readdirSync(meta)
    .filter((name) => name.endsWith('.json'))
    .map((name) => JSON.parse(readFileSync(join(meta, name), 'utf8')) as CondaPackage)
    .filter(({ files }) => files.some((file) => shipped.has(file)))
  for (const { name, extracted_package_dir: folder = '' } of packages) {
    const texts = join(folder, 'info', 'licenses')
    if (existsSync(texts)) cpSync(texts, join(target, name), { recursive: true, dereference: true })
  }
  const lines = packages.map(({ name, version, license = 'see its folder' }) => `${name} ${version}: ${license}\n`)
  writeFileSync(join(target, 'README'), ['These libraries are as conda-forge builds them.\n\n', ...lines].join(''))
}

export async function bundleTensorflow(target: string, options: InstallOptions): Promise<void> {
  const sources = sourcesFor(circumstancesOf(options, options.namedFolder ?? null, false))
  const scratch = mkdtempSync(join(tmpdir(), 'foldwise-dist-'))
  try {
    const { installed } = await firstThatWorks(sources, { ...options, cache: scratch })
    if (!installed) throw new Error('An installer needs native TensorFlow, and none of the sources above gave it.')
    const binding = join(target, BUNDLE_FILES.binding)
    const libraries = join(target, BUNDLE_FILES.libraries)
    const tensorflow = process.platform === 'win32' ? target : join(target, BUNDLE_FILES.tensorflow)
    for (const folder of [libraries, tensorflow]) mkdirSync(folder, { recursive: true })
    copyFileSync(installed.binding, binding)

    const needed = neededLibraries(installed)
    const strip = process.platform === 'linux' && findProgram(['strip'])
    for (const path of needed) {
      const copy = join(BORROWED.includes(basename(path)) ? libraries : tensorflow, basename(path))
      copyFileSync(path, copy)
      if (strip) await runProgram(strip, ['--strip-unneeded', copy])
    }
    copyLicences(installed.folder, needed, join(target, 'licences'))
    const { version, mapsLargeBlocks } = await checkInstalled(
      options.launcher,
      options.env,
      { binding, libraries },
      null,
    )
    writeFileSync(join(target, BUNDLE_FILES.version), `${version}\n`)
    if (mapsLargeBlocks) writeFileSync(join(target, BUNDLE_FILES.mapsLargeBlocks), '')
  } finally {
    removeTemporary(scratch)
  }
}
