// The fields that a run's record and a pack's manifest are made of. A pack may come from anyone, so each has a limit.
import { z } from 'zod'
import { whole } from '../experiment/fields'
import { LIMITS } from '../limits'
import { METRIC_NAMES } from '../scores/metrics'
import { isRunId } from './run-id'

export const MOST_TEXT = 100_000

export const count = z.int().nonnegative()

export const text = z.string().max(MOST_TEXT)

export const name = z.string().max(LIMITS.pathLength)

export const sha256 = z.string().regex(/^[0-9a-f]{64}$/)

export const runId = z.string().refine(isRunId)

export const fold = whole(0, LIMITS.folds - 1)

export const warnings = z.array(z.object({ code: name, message: text })).max(10_000)

export const metrics = z.partialRecord(z.enum(METRIC_NAMES), z.number().nullable())

export const size = z.number().nonnegative()
