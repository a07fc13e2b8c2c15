import { z } from 'zod'
import { dataset, fold, member, returning, run } from '../../api/call'
import { pathSchema, whole } from '../../experiment/fields'
import { LIMITS } from '../../limits'
import { searchSchema, turnsSchema, type Suggestions, type TextPreview } from '../../samples/conversations'

export const suggestCalls = {
  /** The next turn after these, from a model of the task suggest. With `candidates`, it ranks those. */
  suggest: returning<Suggestions>().takes(
    z.strictObject({
      model: pathSchema,
      ...member,
      turns: turnsSchema,
      candidates: turnsSchema.optional(),
      search: searchSchema.prefault({}),
    }),
  ),
  readTextMoments: returning<TextPreview[]>().takes(run.extend({ fold })),
  /** As they were split into words. Each `page` gives the next. */
  readConversations: returning<{ sample: number; turns: string[] }[]>().takes(
    dataset.extend({ page: whole(0, LIMITS.samples), limit: whole(1, 100) }),
  ),
}
