import type { HandlersOf } from '#shared/api/transport'
import type { retrainingCalls } from '#shared/retraining/calls'
import type { ServiceContext } from '../context'

export const retrainingHandlers = (_context: ServiceContext): HandlersOf<typeof retrainingCalls> => ({})
