import type { historyCalls } from '#shared/api/history-calls'
import type { HandlersOf } from '#shared/api/transport'
import { listRuns } from '../../store/tables/history'
import { enterLeftover } from '../../store/tables/leftovers'
import * as runs from '../../store/tables/runs'
import { readSweep } from '../../store/tables/sweeps'
import { deleteTrashed, listTrash, moveToTrash, restoreFromTrash } from '../../store/tables/trash'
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
    tagRuns: ({ changes }) =>
      workspace
        .mustWrite(() => changes.map((change) => runs.changeTags(db, change)))
        .filter(({ add, remove }) => add.length + remove.length > 0),
    deleteRuns: ({ ids }) => mustWrite(() => moveToTrash(db, ids)),
    restoreRuns: ({ ids }) => mustWrite(() => restoreFromTrash(db, ids)),
    listTrash: (query) => listTrash(db, query),
    deleteRun: ({ id }) => mustWrite(() => moveToTrash(db, [runs.readSummary(db, id).id])),
    restoreRun: ({ id }) => mustWrite(() => restoreFromTrash(db, [id])),
    deleteSweep: ({ id }) => mustWrite(() => moveToTrash(db, [readSweep(db, id).id])),
    restoreSweep: ({ id }) => mustWrite(() => restoreFromTrash(db, [readSweep(db, id).id])),
    emptyTrash() {
      const ids = workspace.mustWriteDurably(() => {
        const deleted = deleteTrashed(db)
        for (const id of deleted) enterLeftover(db, { kind: 'run', name: id }, workspace.owners.self)
        return deleted
      })
      for (const id of ids) clearRunFolder(workspace, id)
      library.tidy()
      return { deleted: ids.length }
    },
  }
}
