// A native TensorFlow that is ready to be used.
import { z } from 'zod'

export const installedSchema = z.object({
  source: z.string(),
  /** Holds lib/ and include/. */
  folder: z.string(),
  binding: z.string(),
  /** Libraries that must be found before the system's own. */
  libraries: z.string(),
  version: z.string(),
  /** Null for a folder that the user named. */
  isCudaBuild: z.boolean().nullable(),
  mapsLargeBlocks: z.boolean().default(false),
  /** Of the sources and flags that the binding was compiled from. */
  recipe: z.string().optional(),
  /** The Electron that it has been checked in, besides the executable that set it up. */
  worksIn: z.string().optional(),
})

export type Installed = z.infer<typeof installedSchema>
