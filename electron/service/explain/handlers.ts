import type { HandlersOf } from '#shared/api/transport'
import type { explainCalls } from '#shared/explain/calls'
import type { ServiceContext } from '../context'

export const explainHandlers = (_context: ServiceContext): HandlersOf<typeof explainCalls> => ({})
