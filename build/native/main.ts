// The part of the set-up that needs the dependencies and the build: SQLite, the kernels and TensorFlow.
import { join, resolve } from 'node:path'
import { parseArgs } from 'node:util'
import { childLauncher } from '#electron/process/child-launcher'
import { findAppExecutable } from '#electron/runtime/app-executable'
import { checkInApp, installTensorflow, isCurrent, type InstallOptions } from '#electron/runtime/install'
import { KERNELS_FOLDER } from '#electron/runtime/kernels'
import { readNativeRecord, whyNotNative } from '#electron/runtime/native'
import { cacheFolder } from '#electron/runtime/places'
import { runsShippedSqlite } from '#electron/store/sqlite'
import { javascriptNotice } from '#shared/api/system'
import { messageOf } from '#shared/errors'
import { bundleTensorflow } from './bundle-tensorflow'
import { compileKernels, installKernels } from './kernels'
import { installSqlite } from './sqlite'

const say = (text: string): void => void process.stderr.write(text)

function installOptions(named = process.env.FOLDWISE_TENSORFLOW): InstallOptions {
  const { env } = process
  const built = import.meta.dirname
  const namedFolder = named ? resolve(env.INIT_CWD ?? '.', named) : undefined
  return { built, cache: cacheFolder(), env, say, namedFolder, launcher: childLauncher(built) }
}

export async function bundleNative(target: string): Promise<void> {
  await bundleTensorflow(target, installOptions())
  await compileKernels(import.meta.dirname, join(target, KERNELS_FOLDER))
}

/** Why the desktop app could not train, if Electron is here and there is a reason. */
export async function checkInElectron(): Promise<string | undefined> {
  const app = findAppExecutable(import.meta.dirname, process.env)
  return app && checkInApp(app, installOptions())
}

export async function setUpNative(args: string[]): Promise<void> {
  const options = { tensorflow: { type: 'string' }, fresh: { type: 'boolean' }, quiet: { type: 'boolean' } } as const
  const { tensorflow, fresh, quiet } = parseArgs({ args, options }).values

  // An Electron given by hand may be as old as an old Node.
  if (!runsShippedSqlite() || process.env.ELECTRON_OVERRIDE_DIST_PATH) {
    await installSqlite(join(import.meta.dirname, 'napi8-refs.h'), say).catch((error: unknown) => {
      throw new Error(
        `SQLite could not be compiled: ${messageOf(error)}. Node 22.14 or later needs no compiler for it.`,
        { cause: error },
      )
    })
  }

  await installKernels(import.meta.dirname, say, { retries: !quiet })

  // The CLI does not try failed sources again at every command; the commands that need TensorFlow say what is wrong.
  const earlier = readNativeRecord(cacheFolder())
  if (quiet && earlier && isCurrent(earlier, import.meta.dirname)) return
  const record = await installTensorflow({ ...installOptions(tensorflow), fresh })
  const { installed } = record
  say(
    installed
      ? `TensorFlow: ${installed.version} from ${installed.source}\n`
      : `Warning: ${javascriptNotice(whyNotNative(record))}\n`,
  )
  const fault = quiet ? undefined : await checkInElectron()
  if (fault) say(`Warning: ${fault}\n`)
}
