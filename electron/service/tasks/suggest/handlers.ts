import type { HandlersOf } from '#shared/api/transport'
import { TEXT_PREVIEWS } from '#shared/samples/conversations'
import type { suggestCalls } from '#shared/tasks/suggest/calls'
import type { ServiceContext } from '../../context'
import { modelFor } from '../../exchange/predict'
import { askTrainer, shippingFor } from '../../exchange/shipping'
import { readPreviews } from '../../results/previews'
import { someConversations } from './conversations'

export const suggestHandlers = (context: ServiceContext): HandlersOf<typeof suggestCalls> => ({
  suggest({ turns, candidates, search, ...request }, { signal }) {
    const shipping = shippingFor(context, signal)
    return askTrainer(shipping, { kind: 'suggest', job: { ...modelFor(shipping, request), turns, candidates, search } })
  },
  readTextMoments: (request) => readPreviews(context.workspace, request, TEXT_PREVIEWS),
  readConversations: (request) => someConversations(context.workspace, request),
})
