import { dialog } from 'electron'
import { describeRepair } from '#shared/api/system'
import { InputError } from '#shared/errors'
import type { Log } from '../files/log-file'
import type { RemoteService } from '../service/remote'

const REBUILD = 0
const QUIT = 1

/** False if the database is lost or damaged, and the user would rather quit than have it rebuilt. */
export async function openOrRepair(service: RemoteService, log: Log): Promise<boolean> {
  try {
    await service.open()
    return true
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
    if (choice !== REBUILD) return false
  }
  const detail = describeRepair(await service.repair())
  log(detail)
  dialog.showMessageBoxSync({ message: 'The database has been rebuilt.', detail, buttons: ['OK'] })
  await service.open()
  return true
}
