import { z } from 'zod'
import { dataset, fold, returning, run } from '../../api/call'
import { pathSchema, whole } from '../../experiment/fields'
import { LIMITS } from '../../limits'
import type { Grid, ScoredCase, SlicePreview, VolumeSlice } from '../../samples/volumes'

export const segmentCalls = {
  /** Cases come worst first. */
  readCases: returning<ScoredCase[]>().takes(run),
  readSliceMoments: returning<SlicePreview[]>().takes(run.extend({ fold })),
  /** Of a dataset, or of a run with a fold's prediction. Without `index`, the middle one. */
  readSlice: returning<VolumeSlice>().takes(
    z.strictObject({
      of: z.union([dataset, run.extend({ fold })]),
      sample: whole(0, LIMITS.volumes),
      axis: whole(0, 2),
      index: z.int().nonnegative().optional(),
      channel: whole(0, LIMITS.volumeChannels).default(0),
    }),
  ),
  /** The scored predictions, each in its input's format. `data` says where the volumes are now. */
  writeMasks: returning<{ path: string; files: number }>().takes(
    run.extend({ path: pathSchema, data: pathSchema.optional() }),
  ),
  listVolumes: returning<(Grid & { name: string })[]>().takes(dataset),
}
