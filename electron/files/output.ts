// Where Foldwise may write outside its workspace, and why not.
import { lstatSync, readdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { InputError, messageOf } from '#shared/errors'
import { absolutePath, codeOf, isDiskFull } from './disk'

const WRITE_FAULTS: Record<string, string> = {
  EACCES: 'you have no permission to write there',
  EPERM: 'you have no permission to write there',
  EROFS: 'that disk is read-only',
  ENOTDIR: 'a file is in the place of one of its folders',
  EEXIST: 'a file is in the place of one of its folders',
  EISDIR: 'that is a folder',
}

/** Turns a failure to write the user's own file into a message about that file. */
export function writeFault(path: string, error: unknown): unknown {
  const code = codeOf(error) ?? ''
  const isFull = isDiskFull(error)
  if (!isFull && !code.startsWith('E')) return error
  const reason = isFull ? 'the disk is full' : (WRITE_FAULTS[code] ?? messageOf(error))
  return new InputError(`${path} could not be written: ${reason}.`, {
    cause: error,
    ...(isFull && { code: 'disk-full' }),
  })
}

export function kindOf(path: string): 'absent' | 'empty folder' | 'folder' | 'file' {
  try {
    if (!lstatSync(path, { throwIfNoEntry: false })) return 'absent'
    if (!statSync(path, { throwIfNoEntry: false })?.isDirectory()) return 'file'
    return readdirSync(path).length === 0 ? 'empty folder' : 'folder'
  } catch (error) {
    throw writeFault(path, error)
  }
}

export function refuseIfThere(path: string, mayBeEmptyFolder: boolean): string {
  const kind = kindOf(path)
  if (kind === 'absent' || (kind === 'empty folder' && mayBeEmptyFolder)) return path
  throw new InputError(`${path} is there already. Choose another name, or remove it first.`)
}

/** For a file. In a folder that exists, it gets the usual name. */
export function newPathFor(asked: string, usualName: string): string {
  const path = absolutePath(asked)
  return refuseIfThere(kindOf(path).endsWith('folder') ? join(path, usualName) : path, false)
}

/** For a folder, which must be new or empty. */
export const newFolderFor = (asked: string): string => refuseIfThere(absolutePath(asked), true)
