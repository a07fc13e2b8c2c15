import type { HandlersOf } from '#shared/api/transport'
import type { taskCalls } from '#shared/tasks/calls'
import type { ServiceContext } from '../context'
import { adaptHandlers } from './adapt/handlers'
import { autoencodeHandlers } from './autoencode/handlers'
import { classifyHandlers } from './classify/handlers'
import { multilabelHandlers } from './multilabel/handlers'
import { regressHandlers } from './regress/handlers'
import { segmentHandlers } from './segment/handlers'
import { suggestHandlers } from './suggest/handlers'

export const taskHandlers = (context: ServiceContext): HandlersOf<typeof taskCalls> => ({
  ...classifyHandlers(context),
  ...adaptHandlers(context),
  ...autoencodeHandlers(context),
  ...segmentHandlers(context),
  ...suggestHandlers(context),
  ...regressHandlers(context),
  ...multilabelHandlers(context),
})
