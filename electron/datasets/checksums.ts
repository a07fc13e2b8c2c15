// A converted dataset lists its own files with their hashes. That tells a damaged copy, and what may be removed.
import { createHash } from 'node:crypto'
import { createReadStream, existsSync, readFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { sha256OfFile, writeWhole } from '../files/disk'
import { readNpy } from '../files/npy'
import { entriesOf, removeMade } from '../files/removal'
import { hashesPath, isConverted, shortHash, Signals, signalsPath } from './cache'

export const CHECKSUMS_FILE = 'checksums.json'
const USUAL_NAME =
  /^((signals|labels|targets|groups|hashes|tokens|ends|(image|mask|weights|spots)-\d+)\.npy|(cases|words)\.json)$/

const schema = z.record(z.string().regex(USUAL_NAME), z.string())

/** Undefined if the list is missing or unreadable. */
function readChecksums(folder: string): Record<string, string> | undefined {
  try {
    const checksums = schema.parse(JSON.parse(readFileSync(join(folder, CHECKSUMS_FILE), 'utf8')))
    return 'hashes.npy' in checksums ? checksums : undefined
  } catch {
    return undefined
  }
}

export const filesOfCopy = (folder: string): string[] => Object.keys(readChecksums(folder) ?? {})

export const hasChecksums = (folder: string): boolean => existsSync(join(folder, CHECKSUMS_FILE))

export function writeChecksums(folder: string): void {
  const names = entriesOf(folder).flatMap(({ name }) => (USUAL_NAME.test(name) ? name : []))
  const checksums = Object.fromEntries(names.map((name) => [name, sha256OfFile(join(folder, name))]))
  writeWhole(join(folder, CHECKSUMS_FILE), [JSON.stringify(checksums)])
}

/** Differs after any write to the copy's files, but not after a fault of the disk. */
export function stateOfCopy(folder: string): string {
  const names = [CHECKSUMS_FILE, ...filesOfCopy(folder)]
  const states = names.map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
  return states.map((stats) => [stats?.size, stats?.mtimeMs, stats?.ctimeMs]).join()
}

async function hashOf(path: string, signal: AbortSignal): Promise<string | undefined> {
  const hash = createHash('sha256')
  try {
    for await (const chunk of createReadStream(path, { highWaterMark: 2 ** 20, signal })) hash.update(chunk as Buffer)
  } catch {
    signal.throwIfAborted()
    return undefined
  }
  return hash.digest('hex')
}

export async function matchesChecksums(folder: string, signal: AbortSignal): Promise<boolean> {
  const checksums = readChecksums(folder)
  for (const [name, expected] of Object.entries(checksums ?? {})) {
    if ((await hashOf(join(folder, name), signal)) !== expected) return false
  }
  return checksums !== undefined
}

/** For a copy without its list. Signals are held to each sample's own hash; volumes and words have nothing like it. */
export function agreesWithItself(folder: string): boolean {
  if (!existsSync(signalsPath(folder))) return isConverted(folder)
  let signals: Signals | undefined
  try {
    const hashes = readNpy(hashesPath(folder), '<f8')
    const own = (signals = new Signals(signalsPath(folder)))
    const hashAt = (sample: number): number => shortHash(createHash('sha256').update(own.read(sample)).digest())
    return own.samples === hashes.length && hashes.every((hash, sample) => hashAt(sample) === hash)
  } catch {
    return false
  } finally {
    signals?.close()
  }
}

/** The list goes last, so that a removal which is cut short can be finished by it. */
export function removeCopy(folder: string): void {
  const checksums = readChecksums(folder)
  removeMade(folder, (name) => (checksums ? Object.hasOwn(checksums, name) : USUAL_NAME.test(name)))
  removeMade(folder, (name) => name === CHECKSUMS_FILE)
}
