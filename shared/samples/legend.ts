// What the colours of masks that are pictures stand for.
import { z } from 'zod'

/** 0xRRGGBB. */
const colour = z.int().min(0).max(0xffffff)

export const legendSchema = z.object({
  /** How the masks are stored, and so how predictions are. */
  style: z.enum(['grey', 'palette', 'colour']),
  /** Where two colours have one value, the first is written. */
  entries: z.array(z.object({ colour, value: z.int().min(0).max(255) })).max(512),
})

export type Legend = z.output<typeof legendSchema>

/** How the pictures of a segmentation are read. */
export interface PictureReading {
  /** Images are given three channels, or one. Without it, each keeps its own. */
  isColour?: boolean
  /** Without it, masks are as they are stored. `classes` are the colours that stray pixels are moved to. */
  masks?: { legend?: Legend; classes?: number[] }
}
