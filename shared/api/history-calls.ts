// The calls that list runs, annotate them, and move them to the trash and back.
import { z } from 'zod'
import { whole } from '../experiment/fields'
import { nameSchema } from '../experiment/schema'
import { LONGEST, MOST_AT_ONCE, MOST_FILTERS, MOST_TAGS, type ListedRun, type TagChange } from '../runs/history'
import type { Trash } from '../runs/trash'
import { nothing, returning, run } from './call'

const tag = z
  .string()
  .trim()
  .min(1, 'A tag cannot be blank.')
  .max(LONGEST.tag, `A tag may have up to ${LONGEST.tag} characters.`)
const tags = z.array(tag).max(MOST_TAGS, `A run may have up to ${MOST_TAGS} tags.`)
const notes = z.string().max(100_000, 'Notes may have up to 100,000 characters.')
const field = z.string().max(100)
const TOO_MANY = `Up to ${MOST_AT_ONCE} runs can be named at once.`
const ids = z.array(run.shape.id).max(MOST_AT_ONCE, TOO_MANY)
const page = { offset: z.int().nonnegative().default(0), limit: whole(1, 1_000_000).default(100) }

export const historyCalls = {
  /** `sort`, `columns` and the filters of `where` take the fields of history.ts. */
  listRuns: returning<{ runs: ListedRun[]; total: number }>().takes(
    z.strictObject({
      trash: z.boolean().default(false),
      /** Only among these. One that is not there is left out. */
      ids: ids.optional(),
      search: z.string().max(LONGEST.search).default(''),
      where: z.array(z.string().max(LONGEST.filter)).max(MOST_FILTERS).default([]),
      columns: z.array(field).max(50).default([]),
      sort: field.default('created'),
      descending: z.boolean().default(true),
      ...page,
    }),
  ),
  annotateRun: returning<null>().takes(
    run.extend({
      name: nameSchema.optional(),
      tags: tags.optional(),
      notes: notes.optional(),
      /** The notes that the new ones were typed over. If they are others by now, nothing is changed. */
      notesBefore: notes.optional(),
      isStarred: z.boolean().optional(),
    }),
  ),
  /** All or nothing. Gives what really changed, so that the opposite undoes it. */
  tagRuns: returning<TagChange[]>().takes(
    z.strictObject({
      changes: z.array(run.extend({ add: tags.default([]), remove: tags.default([]) })).max(MOST_AT_ONCE, TOO_MANY),
    }),
  ),
  /** Moves runs and sweeps to the trash, or back: all or nothing. */
  deleteRuns: returning<null>().takes(z.strictObject({ ids })),
  restoreRuns: returning<null>().takes(z.strictObject({ ids })),
  /** With `ids`, only what has one of those runs or sweeps. */
  listTrash: returning<Trash>().takes(z.strictObject({ ids: ids.optional(), ...page })),
  /** Moves it to the trash. */
  deleteRun: returning<null>().takes(run),
  restoreRun: returning<null>().takes(run),
  /** Moves it to the trash with its trials, or back with those that went with it. */
  deleteSweep: returning<null>().takes(run),
  restoreSweep: returning<null>().takes(run),
  emptyTrash: returning<{ deleted: number }>().takes(nothing),
}
