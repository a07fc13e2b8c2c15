import type { HandlersOf } from '#shared/api/transport'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import { agreementOf } from '#shared/tasks/regress/agreement'
import type { regressCalls } from '#shared/tasks/regress/calls'
import { readSummary } from '../../../store/tables/runs'
import type { ServiceContext } from '../../context'
import { openHeldOut, tableOf } from '../../results/predictions'

export const regressHandlers = ({ workspace }: ServiceContext): HandlersOf<typeof regressCalls> => ({
  readAgreement({ id, target }) {
    const heldOut = openHeldOut(workspace, readSummary(workspace.db, id).id)
    const { settings, classes } = heldOut.record
    if (settings.task !== 'regress') {
      throw new InputError(`Run ${id} is of the task ${settings.task}, so it predicts no numbers.`)
    }
    if (target >= classes.length) {
      throw new InputError(`Run ${id} has ${plural(classes.length, 'target')}, numbered from 0.`)
    }
    return agreementOf(tableOf(heldOut).rows, target)
  },
})
