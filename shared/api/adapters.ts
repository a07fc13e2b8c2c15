// WebGPU's adapters, and the trials by which `runtime.backend: auto` decides on one.
import { z } from 'zod'

export interface Adapter {
  name: string
  /** Its version, where the driver tells it. */
  driver: string
  /** A driver that computes on the CPU. */
  isSoftware: boolean
}

/** Which adapter a trainer is to take. `any` prefers hardware. */
export type AdapterKind = 'hardware' | 'software' | 'any'

export const describeAdapter = ({ name, driver, isSoftware }: Adapter): string =>
  `${name}${driver && `, ${driver}`}${isSoftware ? ' (software)' : ''}`

const lettersOf = (name = ''): string => name.toLowerCase().replace(/[^a-z0-9]/g, '')

/** Under Node, a name comes in lower case and without punctuation. */
export const isSameAdapter = (a?: string, b?: string): boolean => lettersOf(a) === lettersOf(b)

export const NO_ADAPTER =
  "WebGPU found no adapter. Install or update the graphics card's driver, which on Linux must have Vulkan."

/** A few steps of one model on one adapter, beside the CPU. */
export const trialSchema = z.object({
  /** Stands for all that a step's time depends on, but for the adapter. */
  key: z.string(),
  adapter: z.string(),
  driver: z.string(),
  model: z.string(),
  batch: z.number(),
  /** In milliseconds since 1970. */
  at: z.number(),
  /** Null if it failed. The times are those of a step of one fold. */
  figures: z
    .object({
      lossGap: z.number().nullable(),
      gradientGap: z.number().nullable(),
      repeats: z.boolean(),
      agrees: z.boolean(),
      cpuSeconds: z.number(),
      gpuSeconds: z.number(),
    })
    .nullable(),
  error: z.string().nullable(),
})

export type Trial = z.infer<typeof trialSchema>

/** Less would be within the noise of so short a trial. */
const LEAST_GAIN = 1.2

const milliseconds = (seconds: number): string => `${Number((1000 * seconds).toPrecision(3))} ms`

/** The GPU trains one fold at a time, and the CPU `parallel` of them. */
export function verdictOf({ adapter, figures, error }: Trial, parallel: number): { takesGpu: boolean; reason: string } {
  const against = (cause: string): ReturnType<typeof verdictOf> => ({
    takesGpu: false,
    reason: `In a trial, ${adapter} ${cause}`,
  })
  if (!figures) return against(`failed: ${error}`)
  if (!figures.repeats) return against('did not give the same weights twice.')
  if (!figures.agrees) return against('disagreed with the CPU.')
  const { cpuSeconds, gpuSeconds } = figures
  const sideBySide = parallel > 1 ? `, for ${parallel} folds at once` : ''
  return {
    takesGpu: cpuSeconds / parallel > LEAST_GAIN * gpuSeconds,
    reason: `In a trial, ${adapter} agreed with the CPU. Its step took ${milliseconds(gpuSeconds)}, and the CPU's ${milliseconds(cpuSeconds)}${sideBySide}.`,
  }
}

export interface AdapterReport {
  /** The one that a run would take comes first. */
  adapters: Adapter[]
  /** What `auto` does on this machine, and why. */
  explanation: string
  /** The newest first. */
  trials: (Trial & { takesGpu: boolean })[]
}

export const TRIAL_COLUMNS = [
  'Model',
  'Adapter',
  'Choice',
  'Batch',
  'CPU step',
  'GPU step',
  'Loss differs',
  'Gradient differs',
]

function choiceOf({ figures, takesGpu }: AdapterReport['trials'][number]): string {
  if (takesGpu) return 'GPU: it is faster'
  if (!figures?.repeats) return 'CPU: the GPU does not repeat'
  return figures.agrees ? 'CPU: the GPU is not faster' : 'CPU: the GPU disagrees'
}

export function trialCells(trial: AdapterReport['trials'][number]): string[] {
  const { model, adapter, batch, figures, error } = trial
  if (!figures) return [model, adapter, `CPU: the GPU failed. ${error}`]
  return [
    model,
    adapter,
    choiceOf(trial),
    String(batch),
    ...[figures.cpuSeconds, figures.gpuSeconds].map(milliseconds),
    ...[figures.lossGap, figures.gradientGap].map((gap) => gap?.toExponential(0) ?? 'not finite'),
  ]
}
