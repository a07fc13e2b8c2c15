import type { historyCalls } from '#shared/api/history-calls'
import type { HandlersOf } from '#shared/api/transport'
import { listRuns } from '../../store/tables/history'
import { enterLeftover } from '../../store/tables/leftovers'
import * as runs from '../../store/tables/runs'
import { deleteEmptySweeps, readSweep, restoreTrials, trialsOf } from '../../store/tables/sweeps'
import type { ServiceContext } from '../context'
import { clearRunFolder } from '../workspace/leftovers'

export function historyHandlers({ library, workspace }: ServiceContext): HandlersOf<typeof historyCalls> {
  const { db } = workspace

  function mustWrite(work: () => void): null {
    workspace.mustWrite(work)
    return null
  }

  return {
    listRuns: (query) => listRuns(db, query),
    annotateRun: (change) => mustWrite(() => runs.annotateRun(db, change)),
    deleteRun: ({ id }) => mustWrite(() => runs.moveToTrash(db, id)),
    restoreRun: ({ id }) => mustWrite(() => runs.restoreFromTrash(db, id)),
    deleteSweep: ({ id }) =>
      mustWrite(() => trialsOf(db, readSweep(db, id).id).forEach((trial) => runs.moveToTrash(db, trial.id))),
    restoreSweep: ({ id }) => mustWrite(() => restoreTrials(db, readSweep(db, id).id)),
    emptyTrash() {
      const ids = workspace.mustWriteDurably(() => {
        const deleted = runs.deleteTrashed(db)
        for (const id of deleted) enterLeftover(db, { kind: 'run', name: id }, workspace.owners.self)
        deleteEmptySweeps(db)
        return deleted
      })
      for (const id of ids) clearRunFolder(workspace, id)
      library.tidy()
      return { deleted: ids.length }
    },
  }
}
