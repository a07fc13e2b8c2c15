import { InputError } from '#shared/errors'
import { EXPORT_FORMATS, type ExportFormat } from '#shared/runs/export'
import type { FoldJob } from '#shared/api/trainer'
import type { Trace } from '../engine/ir'
import type { Arrays } from '../engine/learner'

/** From `size` raw samples, one after the other, to the named outputs. */
export type Predictor = (signal: Float32Array, size: number, outputs: readonly string[]) => Promise<Arrays>

export type Runner = (
  inputs: Record<string, { values: Float32Array; shape: number[] }>,
  outputs: readonly string[],
) => Promise<Arrays>

export interface Format {
  /** The model's own files, by name, from a trace with no variables. */
  encode(frozen: Trace): Record<string, Uint8Array>
  /** With the format's usual runtime. `read` gives a file's bytes. */
  load(read: (name: string) => Buffer, native: FoldJob['native']): Promise<{ run: Runner; runtime: string }>
  /**
   * For the model card. `body` has `signal`, and leaves a variable with the name of the output. `load` defines a function
   * of that name, from a folder to a function of the inputs by name and the names of the outputs. In JavaScript both are
   * asynchronous, an input is {values, shape}, and an output is flat.
   */
  snippets: Record<
    'python' | 'javascript',
    { install: string; imports: string; body: (output: string) => string; load: string }
  >
}

export const lacksOp = (format: ExportFormat, op: string): InputError =>
  new InputError(
    `This model uses the op ${op}, which an export as ${EXPORT_FORMATS[format]} cannot have. Try another format.`,
  )
