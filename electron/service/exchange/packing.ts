// A run as a pack, and back.
import { readdirSync } from 'node:fs'
import { join, sep } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import type { CallContext } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { isActive } from '#shared/runs/run'
import type { ImportRequest } from '../../exchange/import'
import { isPackedName, type Manifest } from '../../exchange/manifest'
import { preparePack, writePack } from '../../exchange/pack'
import { removeTemporary, rename } from '../../files/disk'
import { newPathFor } from '../../files/output'
import { entriesOf } from '../../files/removal'
import { addLogEntry } from '../../store/tables/log'
import { readSummary } from '../../store/tables/runs'
import { warningsAsTrial } from '../../store/tables/sweeps'
import type { Workspace } from '../../store/workspace'
import type { NewRun } from '../planning/create-run'
import { draftManifest, insertManifest, writeBulk } from '../workspace/manifests'
import { publish } from './outputs'

/** Each file's path by its name in the pack. Of two with one name, that in the later folder counts. */
function filesIn(folders: readonly string[], folds: number): Map<string, string> {
  const files = new Map<string, string>()
  for (const folder of folders.filter((own) => entriesOf(own).length > 0)) {
    for (const file of readdirSync(folder, { recursive: true, encoding: 'utf8' })) {
      const name = file.replaceAll(sep, '/')
      if (isPackedName(name, folds)) files.set(name, join(folder, file))
    }
  }
  return files
}

export async function packRun(
  workspace: Workspace,
  { id, path: asked }: Parsed<'packRun'>,
  call: CallContext,
): Promise<{ path: string }> {
  const { db, owners } = workspace
  const folders = { run: workspace.runFolder(id), bulk: owners.temporaryFolder('pack') }
  try {
    call.report({ text: 'Checking the run' })
    const { draft, foldCount } = db.read(() => {
      const { status, foldCount } = readSummary(db, id)
      if (isActive(status)) throw new InputError(`Run ${id} is ${status}. Let it end, or stop it, before you pack it.`)
      writeBulk(db, id, folders.bulk)
      return { draft: draftManifest(db, id, warningsAsTrial(db, id)), foldCount }
    })
    const path = newPathFor(asked, `${id}.foldwise`)
    const files = filesIn([folders.run, folders.bulk], foldCount)
    const manifest = preparePack(id, draft, files, folders)
    await publish(workspace, path, (aside) => writePack(aside, manifest, files, call))
    return { path }
  } finally {
    removeTemporary(folders.bulk)
  }
}

export function unpacked(
  workspace: Workspace,
  { path, folder }: ImportRequest,
  manifest: Manifest,
  name = manifest.run.name,
): NewRun {
  const { run } = manifest
  return {
    id: run.id,
    writeFiles: (id) => rename(folder, workspace.runFolder(id)),
    insertRows(id) {
      insertManifest(workspace, id, { ...manifest, run: { ...run, name } })
      addLogEntry(workspace.db, id, null, 'info', `Unpacked from ${path}, where its id is ${run.id}.`)
    },
  }
}
