// What the colours of masks that are pictures stand for.
import { z } from 'zod'
import { LIMITS } from '../limits'

/** 0xRRGGBB. */
const colour = z.int().min(0).max(0xffffff)

export const legendSchema = z.object({
  /** How the masks look, and so how predictions are written. */
  style: z.enum(['grey', 'colour']),
  /** Where two colours have one value, the first is written. */
  entries: z.array(z.object({ colour, value: z.int().min(0).max(255) })).max(LIMITS.voxelClasses + 1),
})

export type Legend = z.output<typeof legendSchema>
