// The inner loops of the models without gradients. native/ has them in C++, and reference/ in plain TypeScript.
import type { Matrix, Matrix64 } from './matrix'

/** [count, channels, length]. */
export interface Series {
  values: Float32Array
  count: number
  channels: number
  length: number
}

/**
 * The places in a row of the table of MiniRocket's kernels: the dilation, the three taps that weigh 2, the outputs left
 * out at each end, the count of biases, and the channels that are summed, with room for nine.
 */
export const ROCKET = { dilation: 0, taps: 1, margin: 4, biases: 5, channelCount: 6, channels: 7, width: 16 } as const

export const TAPS = 9
/** The kernels in one of Hydra's groups. */
export const RIVALS = 8
/** The features that a tree tries in one pass over a node. */
export const BUNDLE = 16

/** A shapelet's row is its points, whose mean is 0, and then these places. A squad of them reads one channel. */
export const SHAPELET = { points: 11, level: 11, threshold: 12, slope: 13, width: 14, squad: 4 } as const

/** The places in a grown node, and in its cut. A leaf's feature is −1, and the right child follows the left. */
export const NODE = { feature: 0, left: 1, start: 2, end: 3, width: 4 } as const
export const CUT = { threshold: 0, range: 1, width: 2 } as const

export interface TreeJob {
  /** [bundles, samples, 16]. */
  features: Float32Array
  /** For each feature: a node in which it ranges no further is not split on it. */
  floors: Float32Array
  samples: number
  /** Entropy goes by `classes`, or else variance by `targets`, which has `outputs` values a sample. */
  classes?: Int32Array
  targets?: Float32Array
  outputs: number
  /** Bundles tried at a node, and the fewest samples in a node that is split. */
  draws: number
  fewest: number
  /** One for each tree. */
  seeds: Int32Array
  /** [trees, samples]: the first `sizes` of each row are a tree's samples, sorted by class. They end up by leaf. */
  orders: Int32Array
  sizes: Int32Array
  /** Written: each tree's count of nodes, and [trees, 2 × samples] nodes and cuts, level by level. */
  counts: Int32Array
  nodes: Int32Array
  cuts: Float32Array
}

/** A logarithm is of each eigenvalue plus that share of 1 + the trace, which bounds their ratios. */
export type SymmetricFunction = { power: number } | { logarithmFrom: number } | { exponentOf: number }

/** Each writes into the arrays that it is given, and gives the same bits on any number of threads. */
export interface Kernels {
  /** `biases` get the quantiles `shares` of each kernel's output on its case, and `spreads` the span from 0.1 to 0.9. */
  rocketQuantiles(
    job: { series: Series; table: Int32Array; cases: Int32Array } & Record<
      'shares' | 'biases' | 'spreads',
      Float32Array
    >,
  ): void
  /** For each bias PPV or, with 4 statistics, PPV, MPV, MIPV and LSPV. A kernel's slope is 1 over its ramp's width. */
  rocket(job: {
    series: Series
    table: Int32Array
    biases: Float32Array
    slopes: Float32Array
    statistics: 1 | 4
    into: Matrix
  }): void
  /** The roots of every kernel's soft count, and then of its hard count. `width` is the ramp's. */
  hydra(
    job: { series: Series; weights: Float32Array; channels: Int32Array; into: Matrix } & Record<
      'dilation' | 'groups' | 'width' | 'knee',
      number
    >,
  ): void
  /**
   * For every shapelet the root of `near` plus its least distance to a window, and then the count of windows within its
   * threshold. Windows are in multiples of `unit`. With a `floor`, that is added to their variance to normalise them.
   */
  shapelets(
    job: { series: Series; table: Float32Array; channels: Int32Array; into: Matrix } & Record<
      'dilation' | 'floor' | 'unit' | 'near',
      number
    >,
  ): void
  /** Channel by channel, and then interval by interval. */
  quantiles(job: { series: Series; starts: Int32Array; widths: Int32Array; into: Matrix }): void
  /** `squares` are summed about the means. */
  measureColumns(job: { features: Matrix } & Record<'means' | 'squares' | 'zeros', Float64Array>): void
  /** In place, to (x − centre × min(x × gate, 1)) × scale, or without gates (x − centre) × scale. */
  scaleColumns(job: { features: Matrix; centres: Float32Array; scales: Float32Array; gates?: Float32Array }): void
  /** Adds factor × a × b. With `isLower`, only on and below the diagonal. */
  addProduct(
    job: (Record<'a' | 'b', Matrix> | Record<'a' | 'b', Matrix64>) & {
      into: Matrix64
      factor?: number
      isLower?: boolean
    },
  ): void
  /** Each sample's X Xᵀ / length. */
  covariances(job: { series: Series; into: Float64Array }): void
  /** The function of each matrix M, or of sides × M × sides, by way of its eigenvalues. */
  mapSymmetric(job: {
    matrices: Float64Array
    size: number
    sides?: Float64Array
    function: SymmetricFunction
    into: Float64Array
  }): void
  growTrees(job: TreeJob): void
}

export const rowOfSeries = ({ values, channels, length }: Series, sample: number, channel: number): Float32Array =>
  values.subarray((sample * channels + channel) * length, (sample * channels + channel + 1) * length)

export const quantileCount = (width: number): number => 1 + Math.floor((width - 1) / 4)
