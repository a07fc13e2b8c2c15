import type { HandlersOf } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { joinRows } from '#shared/scores/predictions'
import type { multilabelCalls } from '#shared/tasks/multilabel/calls'
import { curvesOfLabel, MOST_LABELS_DRAWN } from '#shared/tasks/multilabel/curves'
import { multilabel } from '#shared/tasks/multilabel/spec'
import { readSummary } from '../../../store/tables/runs'
import type { ServiceContext } from '../../context'
import { openHeldOut } from '../../results/predictions'

export const multilabelHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof multilabelCalls> => ({
  readLabelCurves({ id }) {
    const run = readSummary(workspace.db, id)
    const heldOut = openHeldOut(workspace, id)
    const { settings, classes } = heldOut.record
    if (settings.task !== 'multilabel') {
      throw new InputError(`Run ${id} is of the task ${settings.task}, not multilabel.`)
    }
    const folds = Array.from(heldOut.folds(), ({ answers }) => ({
      rows: multilabel.tabulate(answers),
      // Each of a fold's rows ends with the same thresholds.
      thresholds: answers.outputs.slice(-classes.length),
    }))
    const rows = joinRows(folds.map((fold) => fold.rows))
    const byFold = run.kind === 'trained' ? folds.map(({ thresholds }) => thresholds) : []
    return classes
      .slice(0, MOST_LABELS_DRAWN)
      .map((name, label) => ({ name, thresholds: byFold.map((own) => own[label]), ...curvesOfLabel(rows, label) }))
  },
})
