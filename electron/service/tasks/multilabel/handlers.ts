import type { HandlersOf } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import type { multilabelCalls } from '#shared/tasks/multilabel/calls'
import { curvesOfLabel, MOST_LABELS_DRAWN } from '#shared/tasks/multilabel/curves'
import { readSummary } from '../../../store/tables/runs'
import type { ServiceContext } from '../../context'
import { openHeldOut, tableOf } from '../../results/predictions'

export const multilabelHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof multilabelCalls> => ({
  readLabelCurves({ id }) {
    const run = readSummary(workspace.db, id)
    const heldOut = openHeldOut(workspace, id)
    const { settings, classes } = heldOut.record
    if (settings.task !== 'multilabel') {
      throw new InputError(`Run ${id} is of the task ${settings.task}, not multilabel.`)
    }
    const { rows } = tableOf(heldOut)
    // Each of a fold's rows ends with the same thresholds.
    const byFold =
      run.kind === 'trained' ? Array.from(heldOut.folds(), ({ answers }) => answers.outputs.slice(-classes.length)) : []
    return classes
      .slice(0, MOST_LABELS_DRAWN)
      .map((name, label) => ({ name, thresholds: byFold.map((own) => own[label]), ...curvesOfLabel(rows, label) }))
  },
})
