import type { Handlers, HandlersOf } from '#shared/api/transport'
import type { taskCalls } from '#shared/tasks/calls'
import { hasClasses } from '#shared/tasks/index'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { analyseTable } from '../results/analysis'
import { openHeldOut } from '../results/predictions'
import { autoencodeHandlers } from './autoencode/handlers'
import { analyseClasses } from './classify/analysis'
import { classifyHandlers } from './classify/handlers'
import { multilabelHandlers } from './multilabel/handlers'
import { regressHandlers } from './regress/handlers'
import { segmentHandlers } from './segment/handlers'
import { suggestHandlers } from './suggest/handlers'

export const taskHandlers = (context: ServiceContext): HandlersOf<typeof taskCalls> & Pick<Handlers, 'analyseRun'> => ({
  ...classifyHandlers(context),
  ...autoencodeHandlers(context),
  ...segmentHandlers(context),
  ...suggestHandlers(context),
  ...regressHandlers(context),
  ...multilabelHandlers(context),
  analyseRun(request) {
    const { workspace } = context
    const heldOut = openHeldOut(workspace, readSummary(workspace.db, request.id).id)
    const isOfClasses = hasClasses(heldOut.record.settings) || Object.keys(request.merge).length > 0
    return isOfClasses ? analyseClasses(workspace, request, heldOut) : analyseTable(workspace, request.id, heldOut)
  },
})
