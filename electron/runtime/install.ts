import { mkdirSync, mkdtempSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Attempt } from '#shared/api/system'
import { messageOf } from '#shared/errors'
import { removeTemporary, writeWhole } from '../files/disk'
import type { Launcher } from '../process/launcher'
import type { AppExecutable } from './app-executable'
import { ARCHIVES, type Archive } from './archive'
import { bindTo, checkCanBind } from './bind'
import { bundledTensorflow } from './bundled'
import { recipeOf } from './compile-binding'
import { findCards } from './gpus'
import type { Installed } from './installed'
import { checkInstalled, readNativeRecord, writeNativeRecord, type NativeRecord } from './native'
import { PLATFORM, sourcesFor, type Circumstances, type Source } from './sources'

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
  /** As `${process.platform}-${process.arch}`. */
  platform?: string
}

export const circumstancesOf = (
  { cache, env, say, signal, archives = ARCHIVES, platform = PLATFORM }: InstallOptions,
  namedFolder: string | null,
  hasDriver: boolean,
): Circumstances => ({
  folder: join(cache, 'tensorflow'),
  namedFolder,
  hasDriver,
  archives,
  platform,
  env,
  say,
  signal,
})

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
    return {
      source: source.title,
      isCudaBuild: source.isCudaBuild,
      folder,
      recipe: recipeOf(built),
      ...found,
      ...bound,
    }
  } catch (error) {
    removeTemporary(own)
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

export const isCurrent = ({ installed }: NativeRecord, built: string): boolean =>
  !installed || installed.recipe === recipeOf(built)

/** Gives the library in use a current binding. Failing that, it keeps the one that it has, and the next set-up tries again. */
async function bindAgain(earlier: NativeRecord, old: Installed, options: InstallOptions): Promise<NativeRecord> {
  const { source: title, isCudaBuild, folder } = old
  const { installed } = await firstThatWorks([{ title, isCudaBuild, obtain: () => folder }], options)
  const record = { ...earlier, installed: installed ?? old }
  writeNativeRecord(options.cache, record)
  return record
}

/** An installed app that was switched to another build has a copy of its binding there, which an upgrade leaves behind. */
export function renewCopiedBinding({ built, cache }: Pick<InstallOptions, 'built' | 'cache'>): void {
  const bundled = bundledTensorflow(join(built, '..', 'native'))
  const record = bundled && readNativeRecord(cache)
  if (!bundled || !record?.installed || record.installed.binding === bundled.binding || isCurrent(record, built)) return
  writeWhole(record.installed.binding, [readFileSync(bundled.binding)])
  writeNativeRecord(cache, { ...record, installed: { ...record.installed, recipe: recipeOf(built) } })
}

/** Gives the reason why the library in use does not work in the app's executable, if there is one. A success is remembered. */
export async function checkInApp(
  { title, launcher }: AppExecutable,
  { cache, env }: Pick<InstallOptions, 'cache' | 'env'>,
): Promise<string | undefined> {
  const record = readNativeRecord(cache)
  if (!record?.installed || record.installed.worksIn === title) return undefined
  try {
    await checkInstalled(launcher, env, record.installed, null)
  } catch (error) {
    return failsInApp(title, error)
  }
  writeNativeRecord(cache, { ...record, installed: { ...record.installed, worksIn: title } })
  return undefined
}

export const failsInApp = (title: string, error: unknown): string =>
  `Native TensorFlow works in Node, but not in ${title}, so the desktop app cannot train. ${messageOf(error)}`

/** Takes the first source that gives a working library, and records every attempt for `doctor`. */
export async function installTensorflow(options: InstallOptions): Promise<NativeRecord> {
  const earlier = options.fresh ? null : readNativeRecord(options.cache)
  const namedFolder = options.namedFolder ?? earlier?.namedFolder ?? null
  // A cluster's login node has no card, and keeps the build that was chosen on a node with one.
  const hasDriver = earlier?.installed?.isCudaBuild === true || (await findCards(options.env)).length > 0
  if (earlier?.installed && earlier.namedFolder === namedFolder && (earlier.hadDriver || !hasDriver)) {
    if (isCurrent(earlier, options.built)) return earlier
    // A CUDA build is chosen afresh, since its source may now ask for more packages.
    if (!earlier.installed.isCudaBuild) return bindAgain(earlier, earlier.installed, options)
  }

  const found = await firstThatWorks(sourcesFor(circumstancesOf(options, namedFolder, hasDriver)), options)
  const record = { ...found, namedFolder: found.attempts[0].ok ? namedFolder : null, hadDriver: hasDriver }
  writeNativeRecord(options.cache, record)
  return record
}
