// How a dataset was read, as a pack or an export says it. Both may come from anyone.
import { z } from 'zod'
import { keysOf } from '../arrays'
import { legendSchema } from './legend'
import { pictureFormSchema } from './pictures'
import { ROLES } from './roles'
import { soundSchema } from './sound'

const rate = z.number().min(0).max(1e12)

export const conventionsSchema = z.object({
  roles: z.array(
    z.object({ name: z.string(), role: z.enum(keysOf(ROLES)), why: z.string(), count: z.int().positive().optional() }),
  ),
  units: z.array(z.string().max(100)).optional(),
  band: z.object({ rate: rate.positive(), slowest: z.array(rate).min(1), foldsNoise: z.boolean() }).optional(),
  sound: soundSchema.optional(),
  pictures: pictureFormSchema.optional(),
  subjectPart: z.string().max(100).optional(),
  setSeparators: z
    .string()
    .regex(/^[;|,]{1,3}$/)
    .optional(),
  orientation: z.string().length(3).optional(),
  isColour: z.boolean().optional(),
  legend: legendSchema.optional(),
  areMasksMended: z.boolean().optional(),
})
