import type { HandlersOf } from '#shared/api/transport'
import type { explainCalls } from '#shared/explain/calls'
import { readSummary } from '../../store/tables/runs'
import type { ServiceContext } from '../context'
import { shippingFor } from '../exchange/shipping'
import { readExplanation } from './kept'
import { explainSample } from './one-sample'
import { explainRun } from './whole-run'

export const explainHandlers = (context: ServiceContext): HandlersOf<typeof explainCalls> => ({
  explainRun: (request, { signal }) => explainRun(shippingFor(context, signal), request),
  explainSample: (request, { signal }) => explainSample(shippingFor(context, signal), request),
  readExplanation: ({ id }) => readExplanation(context.workspace, readSummary(context.workspace.db, id).id),
})
