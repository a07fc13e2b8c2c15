// The calls that list runs, annotate them, and move them to the trash and back.
import { z } from 'zod'
import { whole } from '../experiment/fields'
import { nameSchema } from '../experiment/schema'
import type { ListedRun } from '../runs/history'
import { nothing, returning, run } from './call'

const tag = z.string().trim().min(1).max(50, 'A tag may have up to 50 characters.')
const notes = z.string().max(100_000, 'Notes may have up to 100,000 characters.')
const field = z.string().max(100)

export const historyCalls = {
  /** `sort`, `columns` and the filters of `where` take the fields of history.ts. */
  listRuns: returning<{ runs: ListedRun[]; total: number }>().takes(
    z.strictObject({
      trash: z.boolean().default(false),
      search: z.string().max(200).default(''),
      where: z.array(z.string().max(500)).max(20).default([]),
      columns: z.array(field).max(50).default([]),
      sort: field.default('created'),
      descending: z.boolean().default(true),
      offset: z.int().nonnegative().default(0),
      limit: whole(1, 1_000_000).default(100),
    }),
  ),
  annotateRun: returning<null>().takes(
    run.extend({
      name: nameSchema.optional(),
      tags: z.array(tag).max(50, 'A run may have up to 50 tags.').optional(),
      notes: notes.optional(),
      /** The notes that the new ones were typed over. If they are others by now, nothing is changed. */
      notesBefore: notes.optional(),
      isStarred: z.boolean().optional(),
    }),
  ),
  /** Moves it to the trash. */
  deleteRun: returning<null>().takes(run),
  restoreRun: returning<null>().takes(run),
  /** Moves its trials to the trash, or back. */
  deleteSweep: returning<null>().takes(run),
  restoreSweep: returning<null>().takes(run),
  emptyTrash: returning<{ deleted: number }>().takes(nothing),
}
