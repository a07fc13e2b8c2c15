import { dialog } from 'electron'
import { describeRepair } from '#shared/api/system'
import { InputError } from '#shared/errors'
import type { Host } from '../service/host'
import { openService, type Service } from '../service/service'
import { repairWorkspace } from '../service/workspace/repair'
import type { Log } from './log-file'

const REBUILD = 0
const QUIT = 1

/** Undefined if the database is lost or damaged, and the user would rather quit than have it rebuilt. */
export function openOrRepair(host: Host, log: Log): Service | undefined {
  try {
    return openService(host)
  } catch (error) {
    if (!(error instanceof InputError) || error.code !== 'damaged-database') throw error
    log(error.message)
    const choice = dialog.showMessageBoxSync({
      type: 'warning',
      message: "Foldwise's database is missing or damaged.",
      detail: `Your runs can be restored from their folders, and nothing is removed by that. To put back a backup of your own instead, quit first.\n\n${error.formMessage ?? error.message}`,
      buttons: ['Rebuild', 'Quit'],
      defaultId: REBUILD,
      cancelId: QUIT,
    })
    if (choice !== REBUILD) return undefined
  }
  const detail = describeRepair(repairWorkspace(host.workspace))
  log(detail)
  dialog.showMessageBoxSync({ message: 'The database has been rebuilt.', detail, buttons: ['OK'] })
  return openService(host)
}
