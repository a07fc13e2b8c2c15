// What Foldwise writes outside its workspace. It is whole or absent.
import { randomBytes } from 'node:crypto'
import { lstatSync, mkdirSync, readdirSync, renameSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { InputError, messageOf } from '#shared/errors'
import { codeOf, isDiskFull, expandHome, remove, writeWhole } from './disk'

const WRITE_FAULTS: Record<string, string> = {
  EACCES: 'you have no permission to write there',
  EPERM: 'you have no permission to write there',
  EROFS: 'that disk is read-only',
  ENOTDIR: 'a file is in the place of one of its folders',
  EEXIST: 'a file is in the place of one of its folders',
  EISDIR: 'that is a folder',
}

/** Turns a failure to write the user's own file into a message about that file. */
function writeFault(path: string, error: unknown): unknown {
  const cause = isDiskFull(error) ? 'the disk is full' : WRITE_FAULTS[codeOf(error) ?? '']
  if (cause) return new InputError(`${path} could not be written: ${cause}.`)
  return codeOf(error)?.startsWith('E') ? new InputError(`${path} could not be written: ${messageOf(error)}.`) : error
}

function kindOf(path: string): 'absent' | 'empty folder' | 'folder' | 'file' {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return 'absent'
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return 'file'
    return readdirSync(path).length === 0 ? 'empty folder' : 'folder'
  } catch (error) {
    throw writeFault(path, error)
  }
}

function refuseIfThere(path: string, mayBeEmptyFolder: boolean): string {
  const kind = kindOf(path)
  if (kind === 'absent' || (kind === 'empty folder' && mayBeEmptyFolder)) return path
  throw new InputError(`${path} is there already. Choose another name, or remove it first.`)
}

/** For a file. In a folder that exists, it gets the usual name. */
export function newPathFor(asked: string, usualName: string): string {
  const path = resolve(expandHome(asked))
  return refuseIfThere(kindOf(path).endsWith('folder') ? join(path, usualName) : path, false)
}

/** For a folder, which must be new or empty. */
export const newFolderFor = (asked: string): string => refuseIfThere(resolve(expandHome(asked)), true)

/** `write` makes a file or a folder at the path that it is given, beside `path`, which then takes that name. */
export async function publish<Value>(path: string, write: (aside: string) => Value | Promise<Value>): Promise<Value> {
  const aside = join(dirname(path), `.${basename(path).slice(0, 100)}.${randomBytes(4).toString('hex')}.part`)
  try {
    mkdirSync(dirname(path), { recursive: true })
    const value = await write(aside)
    if (kindOf(refuseIfThere(path, true)) === 'absent') renameSync(aside, path)
    // The folder itself is kept, since a shell may be standing in it.
    else for (const name of readdirSync(aside)) renameSync(join(aside, name), join(path, name))
    return value
  } catch (error) {
    throw writeFault(path, error)
  } finally {
    try {
      remove(aside)
    } catch {
      // Where it cannot even be looked for, it was never made.
    }
  }
}

/** For a file that the user has named outright on the command line, as they would after a > sign. */
export function replaceFile(path: string, text: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true })
    writeWhole(path, [text])
  } catch (error) {
    throw writeFault(path, error)
  }
}
