import type { Parsed } from '#shared/api/contract'
import { readScoredRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { casesCsv } from '../tasks/segment/cases'
import { conversationsCsv } from '../tasks/suggest/conversations'
import { predictionsCsv } from './predictions'

/** The CSV of a run's held-out predictions, in pieces. */
export function* predictionLines(workspace: Workspace, request: Parsed<'readPredictions'>): Generator<string> {
  const { task } = readScoredRecord(workspace.db, readSummary(workspace.db, request.id).id).settings
  if (task === 'segment') yield casesCsv(workspace, request)
  else yield (task === 'suggest' ? conversationsCsv : predictionsCsv)(workspace, request)
}
