export interface Layer {
  name: string
  op: string
  /** Of one sample's output. */
  shape: number[]
  parameters: number
}

/** Of the finite values, in equal bins from `low` to `high`. */
export interface Histogram {
  low: number
  high: number
  counts: number[]
  norm: number
}

/** One weight as a step found it. A frozen weight has no gradient. */
export interface WeightSample {
  step: number
  values: Histogram
  gradient: Histogram | null
}

export interface WeightNorms {
  weight: string
  step: number
  norm: number
  gradientNorm: number | null
}

/** The title of an axis that runs over the data's own channels. */
export const INPUT_CHANNEL = 'Input channel'

export interface LayerAxis {
  title: string
  /** Of its places, where they have more than their indices. */
  names?: string[]
}

export interface LayerValues {
  /** [units]; the channels and then time, or the sides of a picture or a volume; or [tokens, units] of a conversation. */
  shape: number[]
  /** One for each of `shape`. */
  axes: LayerAxis[]
  /** The root mean square over channels at each time or, without a time axis, each unit's value. */
  profile: number[]
  /** The whole array as a .npy file, in base64. */
  npy: string
}

export interface LayerProbe {
  step: number
  loss: number
  /** The likeliest class, for a task that has classes. */
  predicted: number | null
  /** What the model is given, after preprocessing. Null for a conversation, and beyond the limit of a probe. */
  input: LayerValues | null
  /** Of a conversation, as the model reads it. */
  turns: string[] | null
  output: LayerValues
  gradient: LayerValues
}

const BINS = 32

export function histogramOf(all: Float32Array): Histogram {
  let low = Infinity
  let high = -Infinity
  let squares = 0
  const values = all.every(Number.isFinite) ? all : all.filter(Number.isFinite)
  for (const value of values) {
    if (value < low) low = value
    if (value > high) high = value
    squares += value * value
  }
  const counts = new Array<number>(BINS).fill(0)
  if (values.length === 0) return { low: 0, high: 0, counts, norm: 0 }
  const perUnit = high > low ? BINS / (high - low) : 0
  for (const value of values) counts[Math.min(BINS - 1, Math.floor((value - low) * perUnit))]++
  return { low, high, counts, norm: Math.sqrt(squares) }
}
