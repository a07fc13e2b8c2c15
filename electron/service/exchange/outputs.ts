// What Foldwise writes outside its workspace. It is whole or absent, and takes the place of nothing that is the user's.
import { randomBytes } from 'node:crypto'
import { lstatSync, mkdirSync, type Stats } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { InputError } from '#shared/errors'
import { absolutePath, removeTemporary, rename, sha256Of, sha256OfFile, writeWhole } from '../../files/disk'
import { kindOf, refuseIfThere, writeFault } from '../../files/output'
import { dropLeftover, enterLeftover } from '../../store/tables/leftovers'
import { dropEarlierOutputs, enterOutput, isOwnOutput } from '../../store/tables/outputs'
import type { Workspace } from '../../store/workspace'
import { moveContents } from '../workspace/leftovers'

/** Gives `work` a free path beside `path`. Whatever is there afterwards is removed, also after a kill. */
async function withAside<Value>(
  workspace: Workspace,
  path: string,
  work: (aside: string) => Value | Promise<Value>,
): Promise<Value> {
  const { db, owners } = workspace
  const name = join(dirname(path), `.${basename(path).slice(0, 50)}.${randomBytes(6).toString('hex')}.part`)
  try {
    mkdirSync(dirname(path), { recursive: true })
  } catch (error) {
    throw writeFault(path, error)
  }
  workspace.mustWrite(() => enterLeftover(db, { kind: 'aside', name }, owners.self))
  try {
    return await work(name)
  } catch (error) {
    throw writeFault(path, error)
  } finally {
    try {
      removeTemporary(name)
      workspace.mustWrite(() => dropLeftover(db, { kind: 'aside', name }))
    } catch {
      // It keeps its entry, so a later process removes it.
    }
  }
}

/** `write` makes a file or a folder at the path that it is given, which then takes the name `path`. */
export const publish = <Value>(
  workspace: Workspace,
  path: string,
  write: (aside: string) => Value | Promise<Value>,
): Promise<Value> =>
  withAside(workspace, path, async (aside) => {
    const value = await write(aside)
    if (kindOf(refuseIfThere(path, lstatSync(aside).isDirectory())) === 'absent') {
      rename(aside, path)
      return value
    }
    // The empty folder itself is kept, since a shell may be standing in it.
    const { db, owners } = workspace
    workspace.mustWrite(() => enterLeftover(db, { kind: 'aside', name: aside }, owners.self, path))
    moveContents(aside, path)
    return value
  })

/** A file that a command saves with --out. */
export interface OutputFile {
  path: string
  save(content: string | Uint8Array): Promise<void>
}

function whatIs(stats: Stats): string {
  if (stats.isDirectory()) return 'a folder'
  return stats.isSymbolicLink() ? 'a link' : 'not an ordinary file'
}

function refuseUnlessReplaceable({ db }: Workspace, path: string, mayOverwrite: boolean): void {
  if (kindOf(path) === 'absent') return
  const stats = lstatSync(path)
  if (!stats.isFile()) {
    throw new InputError(`${path} could not be written: that is ${whatIs(stats)}.`)
  }
  if (mayOverwrite || stats.size === 0 || isOwnOutput(db, path, sha256OfFile(path))) return
  throw new InputError(
    `${path} is there already, and is not a file that Foldwise saved there and nobody has changed. Choose another name, or add --overwrite.`,
  )
}

/** Refuses at once what it could not save later, so that nobody waits in vain. */
export function outputFile(workspace: Workspace, asked: string, mayOverwrite = false): OutputFile {
  const { db } = workspace
  const path = absolutePath(asked)
  refuseUnlessReplaceable(workspace, path, mayOverwrite)
  return {
    path,
    save: (content) =>
      withAside(workspace, path, (aside) => {
        const sha256 = sha256Of([content])
        refuseUnlessReplaceable(workspace, path, mayOverwrite)
        workspace.mustWrite(() => enterOutput(db, path, sha256))
        writeWhole(path, [content], aside)
        workspace.mustWrite(() => dropEarlierOutputs(db, path, sha256))
      }),
  }
}
