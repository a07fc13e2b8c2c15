import { mkdirSync, mkdtempSync } from 'node:fs'
import { join } from 'node:path'
import { messageOf } from '#shared/errors'
import type { Attempt } from '#shared/system'
import { remove } from '../files/disk'
import type { Launcher } from '../process/launcher'
import { ARCHIVES, type Archive } from './archive'
import { bindTo, checkCanBind } from './bind'
import { findCards } from './gpus'
import { checkInstalled, readNativeRecord, writeNativeRecord, type Installed, type NativeRecord } from './native'
import { sourcesFor, type Circumstances, type Source } from './sources'

export interface InstallOptions {
  /** The folder of the built app. */
  built: string
  cache: string
  launcher: Launcher
  env: NodeJS.ProcessEnv
  say: (text: string) => void
  signal?: AbortSignal
  /** Remembered once it has worked. */
  namedFolder?: string
  /** Choose again, as on a new machine. Downloads are kept. */
  fresh?: boolean
  archives?: readonly Archive[]
}

export const circumstancesOf = (
  { cache, env, say, signal, archives = ARCHIVES }: InstallOptions,
  namedFolder: string | null,
  hasDriver: boolean,
): Circumstances => ({ folder: join(cache, 'tensorflow'), namedFolder, hasDriver, archives, env, say, signal })

/** Into a new folder, so that a failure cannot harm the library in use. With a `card`, it must work on that. */
async function installFrom(source: Source, options: InstallOptions, card: string | null): Promise<Installed> {
  const { built, cache, launcher, env, say, signal } = options
  checkCanBind(env)
  const folder = await source.obtain()
  say('  binding to it and checking it\n')
  mkdirSync(join(cache, 'tensorflow'), { recursive: true })
  const own = mkdtempSync(join(cache, 'tensorflow', 'binding-'))
  try {
    const bound = await bindTo(built, folder, own, { env, signal })
    const { usesGpu, ...found } = await checkInstalled(launcher, env, { ...bound, folder }, card)
    if (card !== null && !usesGpu) {
      throw new Error('it does not see the card: CUDA or cuDNN is missing, or the driver is too old')
    }
    return { source: source.title, isCudaBuild: source.isCudaBuild, folder, ...found, ...bound }
  } catch (error) {
    remove(own)
    throw error
  }
}

export async function firstThatWorks(
  sources: readonly Source[],
  options: InstallOptions,
  card: string | null = null,
): Promise<Pick<NativeRecord, 'installed' | 'attempts'>> {
  const attempts: Attempt[] = []
  for (const source of sources) {
    options.signal?.throwIfAborted()
    options.say(`TensorFlow: trying ${source.title}\n`)
    try {
      const installed = await installFrom(source, options, card)
      attempts.push({ source: source.title, ok: true, detail: `version ${installed.version} works` })
      return { installed, attempts }
    } catch (error) {
      attempts.push({ source: source.title, ok: false, detail: messageOf(error) })
      options.say(`  not used: ${messageOf(error)}\n`)
    }
  }
  return { installed: null, attempts }
}

/** Gives the library in use a current binding or, failing that, leaves it the one that it has. */
async function bindAgain(
  earlier: NativeRecord,
  { source, isCudaBuild, folder }: Installed,
  options: InstallOptions,
): Promise<NativeRecord> {
  const { installed } = await firstThatWorks(
    [{ title: source, isCudaBuild, obtain: () => Promise.resolve(folder) }],
    options,
  )
  const record = { ...earlier, installed: installed ?? earlier.installed }
  writeNativeRecord(options.cache, record)
  return record
}

/** Takes the first source that gives a working library, and records every attempt for `doctor`. */
export async function installTensorflow(options: InstallOptions): Promise<NativeRecord> {
  const earlier = options.fresh ? null : readNativeRecord(options.cache)
  const namedFolder = options.namedFolder ?? earlier?.namedFolder ?? null
  const hasDriver = (await findCards(options.env)).length > 0
  if (earlier?.installed && earlier.namedFolder === namedFolder && (earlier.hadDriver || !hasDriver)) {
    return earlier.installed.mapsLargeBlocks === undefined ? bindAgain(earlier, earlier.installed, options) : earlier
  }

  const found = await firstThatWorks(sourcesFor(circumstancesOf(options, namedFolder, hasDriver)), options)
  const record = { ...found, namedFolder: found.attempts[0].ok ? namedFolder : null, hadDriver: hasDriver }
  writeNativeRecord(options.cache, record)
  return record
}
