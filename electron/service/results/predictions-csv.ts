import type { Parsed } from '#shared/api/contract'
import { csvLine } from '#shared/csv'
import { reportOf } from '#shared/tasks/reports'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { openHeldOut } from './predictions'

const LINES_A_PIECE = 1000

/** The CSV of a run's held-out predictions, in pieces. */
export function* predictionLines(
  workspace: Workspace,
  { id, crossValidation }: Parsed<'readPredictions'>,
): Generator<string> {
  const heldOut = openHeldOut(workspace, readSummary(workspace.db, id).id, crossValidation)
  const { csv } = reportOf(heldOut.record.settings)
  const { groups } = heldOut.labelling
  let hasHeader = false
  for (const { fold, samples, answers } of heldOut.folds()) {
    const columns = [csv.truth?.(answers), csv.answer(answers)].filter((own) => own !== undefined)
    if (!hasHeader) yield csvLine(['sample', 'repeat', 'fold', 'group', ...columns.flatMap(({ header }) => header)])
    hasHeader = true

    const lineOf = (sample: number, row: number): string =>
      csvLine([
        sample,
        fold.repeat,
        fold.fold,
        groups ? heldOut.groupNames[groups[sample]] : '',
        ...columns.flatMap((own) => own.cellsOf(row)),
      ])
    for (let first = 0; first < samples.length; first += LINES_A_PIECE) {
      yield samples
        .slice(first, first + LINES_A_PIECE)
        .map((sample, offset) => lineOf(sample, first + offset))
        .join('')
    }
  }
}
