// How a call of the API is declared: what it takes, and what it gives.
import { z } from 'zod'
import { whole } from '../experiment/fields'
import { parseExperiment } from '../experiment/parse'
import { parseWith } from '../experiment/problems'
import type { Experiment, ExperimentInput } from '../experiment/schema'
import type { Draft } from '../experiment/settings'
import { LIMITS } from '../limits'
import { MOST_COMPARED } from '../scores/compare/comparison'
import { parseSweep, type SweepRequest } from '../sweep/trials'

/** Types vanish at run time, so each call carries its parser. `types` is never set. */
export interface Call<Given, Parsed, Result> {
  parse(raw: unknown): Parsed
  /** What `parse` accepts, for docs/reference/http.md. */
  input: z.ZodType | 'experiment' | 'sweep'
  types?: { given: Given; result: Result }
}

interface Returning<Result> {
  takes<Schema extends z.ZodType>(schema: Schema): Call<z.input<Schema>, z.output<Schema>, Result>
  takesExperiment(): Call<ExperimentInput, Experiment, Result>
  /** An experiment with a `sweep` section. */
  takesSweep(): Call<Draft, SweepRequest, Result>
}

export const returning = <Result>(): Returning<Result> => ({
  takes: (schema) => ({ input: schema, parse: (raw) => parseWith(schema, raw) }),
  takesExperiment: () => ({ input: 'experiment', parse: (raw) => parseExperiment(raw) }),
  takesSweep: () => ({ input: 'sweep', parse: (raw) => parseSweep(raw) }),
})

export const nothing = z.strictObject({})

export const run = z.strictObject({ id: z.string().min(1).max(64) })

export const dataset = z.strictObject({ id: z.int().positive() })

export const fold = whole(0, LIMITS.folds - 1)

export const checkpoint = z.union([z.string().min(1).max(64), z.int()])

export const className = z.string().min(1).max(LIMITS.labelLength)

export const member = {
  fold: fold.optional(),
  checkpoint: checkpoint.optional(),
  /** The subject, in a run with a model for each. */
  modelOf: className.optional(),
}

export const ids = z.array(run.shape.id).max(MOST_COMPARED, `Up to ${MOST_COMPARED} runs can be compared at once.`)

export const margin = z.number().min(0).max(1e30).optional()
