import { z } from 'zod'
import { LIMITS } from '../../limits'
import { whole } from '../fields'

export const name = z.string().min(1).max(LIMITS.labelLength)

/** By its name, or its position from 1. */
export const column = z.union([name, whole(1, LIMITS.valuesPerSample)])
