import { createHash } from 'node:crypto'
import {
  closeSync,
  existsSync,
  fsyncSync,
  lstatSync,
  openSync,
  readSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
  type Stats,
} from 'node:fs'
import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import { dirname, join, resolve, sep } from 'node:path'
import { fileURLToPath } from 'node:url'
import { InputError, messageOf } from '#shared/errors'
import { BLANK_PATH, unquoted } from '#shared/paths'

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code

export const isDiskFull = (error: unknown): boolean =>
  error instanceof AggregateError
    ? error.errors.some(isDiskFull)
    : ['ENOSPC', 'EDQUOT', 'SQLITE_FULL', 'SQLITE_IOERR_SHMSIZE'].includes(codeOf(error) ?? '')

export const diskFullMessage = (folder: string): string =>
  `The disk that holds ${folder} is full. Free some space, for instance by emptying Foldwise's trash.`

const READ_FAULTS: Record<string, string> = {
  ENOENT: 'there is no such file or folder',
  ENOTDIR: 'there is no such file or folder',
  EACCES: 'you have no permission to read it',
  EPERM: 'you have no permission to read it',
}

/** Turns a failure to reach the user's own file into a message about that file. */
export function reading<Value>(path: string, read: () => Value): Value {
  try {
    return read()
  } catch (error) {
    throw new InputError(`${path}: ${READ_FAULTS[codeOf(error) ?? ''] ?? messageOf(error)}.`, { cause: error })
  }
}

export const statOf = (path: string): Stats => reading(path, () => statSync(path))

/** Refuses pipes and devices, which could block or never end. */
export function openFile(path: string): { descriptor: number; size: number } {
  const stats = statOf(path)
  if (!stats.isFile()) throw new InputError(`${path}: expected a file.`)
  return { descriptor: reading(path, () => openSync(path, 'r')), size: stats.size }
}

export const bytesOf = (view: ArrayBufferView): Uint8Array =>
  new Uint8Array(view.buffer, view.byteOffset, view.byteLength)

/** Fills `target` unless the file ends first, and returns how many bytes it read. */
export function readAt(descriptor: number, target: ArrayBufferView, position: number): number {
  const bytes = bytesOf(target)
  let filled = 0
  while (filled < bytes.length) {
    const count = readSync(descriptor, bytes, filled, bytes.length - filled, position + filled)
    if (count === 0) break
    filled += count
  }
  return filled
}

/** Makes a rename outlast a power cut. Windows and some network disks cannot flush a folder. */
export function flushFolder(folder: string): void {
  if (process.platform === 'win32') return
  const descriptor = openSync(folder, 'r')
  try {
    fsyncSync(descriptor)
  } catch (error) {
    if (codeOf(error) !== 'EINVAL' && codeOf(error) !== 'ENOTSUP') throw error
  } finally {
    closeSync(descriptor)
  }
}

export const pause = (milliseconds: number): void =>
  void Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds)

const BUSY_CODES = ['EPERM', 'EACCES', 'EBUSY']
const BUSY_WAITS_MS = [10, 30, 100, 300, 500, 1000, 1000, 2000]

/** Windows refuses to rename or remove a file while another process, often a virus scanner, has it open. */
export function whenNotBusy(change: () => void, platform = process.platform): void {
  for (const wait of platform === 'win32' ? BUSY_WAITS_MS : []) {
    try {
      return change()
    } catch (error) {
      if (!BUSY_CODES.includes(codeOf(error) ?? '')) throw error
      pause(wait)
    }
  }
  change()
}

export const rename = (from: string, to: string): void => whenNotBusy(() => renameSync(from, to))

/** Flushes a file that was written under another name, and renames it. */
export function putInPlace(aside: string, path: string): void {
  const descriptor = openSync(aside, 'r+')
  try {
    fsyncSync(descriptor)
  } finally {
    closeSync(descriptor)
  }
  rename(aside, path)
  flushFolder(dirname(path))
}

/** Written aside, flushed and renamed: a reader finds the old file or the whole new one. */
export function writeWhole(
  path: string,
  parts: Iterable<string | ArrayBufferView>,
  aside = `${path}.${process.pid}.part`,
): void {
  try {
    const descriptor = openSync(aside, 'w')
    try {
      for (const part of parts) writeFileSync(descriptor, typeof part === 'string' ? part : bytesOf(part))
    } finally {
      closeSync(descriptor)
    }
    putInPlace(aside, path)
  } catch (error) {
    removeFile(aside)
    throw error
  }
}

/** `path`, or else that with a number, so that it is free with each of these endings. */
export function freeName(path: string, endings: readonly string[] = ['']): string {
  for (let number = 1; ; number++) {
    const name = number > 1 ? `${path}-${number}` : path
    if (!endings.some((ending) => existsSync(name + ending))) return name
  }
}

/** Leaves a folder of that name alone. */
export function removeFile(path: string): void {
  if (lstatSync(path, { throwIfNoEntry: false })?.isDirectory() === false) {
    whenNotBusy(() => rmSync(path, { force: true }))
  }
}

/** With all that is in it, so only for a temporary folder that Foldwise has made under a random name. */
export const removeTemporary = (path: string): void => whenNotBusy(() => rmSync(path, { recursive: true, force: true }))

/** What vanishes while it is counted counts as nothing. */
export async function sizeOf(path: string): Promise<number> {
  try {
    const stats = await stat(path)
    if (!stats.isDirectory()) return stats.size
    let total = 0
    for (const name of await readdir(path)) total += await sizeOf(join(path, name))
    return total
  } catch {
    return 0
  }
}

/** A shell does this for arguments, but not for paths in a file or a form. */
export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, () => homedir())

/** A file manager pastes an address, and a terminal puts a backslash before each space. */
function unescaped(path: string): string {
  if (path.startsWith('file:///')) return reading(path, () => fileURLToPath(path))
  return sep === '/' ? path.replace(/\\([ ()'"&])/g, '$1') : path
}

/** Of a path that a user has typed or pasted. A file whose name really has such quotes or spaces is still found. */
export function absolutePath(typed: string, folder = '.'): string {
  const meant = unescaped(unquoted(typed))
  if (meant === '') throw new InputError(BLANK_PATH)
  const literal = resolve(folder, expandHome(typed))
  return meant === typed || existsSync(literal) ? literal : resolve(folder, expandHome(meant))
}

export const sha256Of = (parts: readonly (string | Uint8Array)[]): string =>
  parts.reduce((hash, part) => hash.update(part), createHash('sha256')).digest('hex')

export function sha256OfFile(path: string): string {
  const { descriptor } = openFile(path)
  try {
    const hash = createHash('sha256')
    const chunk = Buffer.alloc(2 ** 20)
    for (let position = 0, count; (count = readAt(descriptor, chunk, position)) > 0; position += count) {
      hash.update(chunk.subarray(0, count))
    }
    return hash.digest('hex')
  } finally {
    closeSync(descriptor)
  }
}
