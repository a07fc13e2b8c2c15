// Preprocessing as nodes of the exported graph. Tests hold each step equal to its plain form in datasets/.
import { product, range } from '#shared/arrays'
import { describeFilter } from '#shared/tasks/signal-report'
import { cwtKernels, eachShare } from '../../datasets/dsp/cwt'
import { filterFor } from '../../datasets/dsp/filters'
import { binsOfRows, hannWindow, stftShape } from '../../datasets/dsp/stft'
import { extension, filtersOf } from '../../datasets/dsp/wavelets'
import {
  FLAT_SPAN,
  LARGEST_NORMALISED,
  PERCENTILES,
  type PreprocessStep,
  type StepOf,
} from '../../datasets/signals/preprocess'
import {
  abs,
  clip,
  constant,
  divide,
  largest,
  log,
  max,
  mean,
  multiply,
  plus,
  sqrt,
  subtract,
} from '../engine/arithmetic'
import { Z_SCORE_FLOORS, type Node } from '../engine/ir'
import { add, affine, gather, reshape, slice, transpose, zScore } from '../engine/ops'
import { mel, zScoreForMel } from './mel'
import { alongRows, powers, rowsOf, type Kernels } from './rows'

const HUGE = 3e38
/** A long filter is applied to this many points at a time, which keeps a runtime's working memory small. */
const BLOCK = 64

const signalOf = (x: Node): Node => reshape(x, [x.shape[1], x.shape[2] * x.shape[3]])
function causal(x: Node, response: Float32Array, kernels: Kernels): Node {
  const [, channels, length] = x.shape
  const blocks = Math.ceil(length / BLOCK)
  const reach = Math.ceil((response.length - 1) / BLOCK)
  // What fills the last block comes after every point that is kept, and so does not matter.
  const filled = gather(
    x,
    2,
    range(blocks * BLOCK).map((point) => Math.min(point, length - 1)),
  )
  const kernel = kernels('filter', [1, reach + 1, BLOCK, BLOCK], (index) => {
    const back = reach - Math.floor(index / BLOCK ** 2)
    const from = Math.floor(index / BLOCK) % BLOCK
    const to = index % BLOCK
    return response[back * BLOCK + to - from] ?? 0
  })
  return slice(signalOf(alongRows(reshape(filled, [channels, blocks, BLOCK]), kernel, 1, [reach, 0])), 2, 0, length)
}

function filter(x: Node, step: StepOf<'filter'>, kernels: Kernels): Node {
  const length = x.shape[2]
  const response = filterFor(step, step.rate)(new Float32Array(length).fill(1, 0, 1))
  if (step.method !== 'fft') {
    return causal(x, response.subarray(0, 1 + response.findLastIndex((value) => Math.abs(value) > 1e-12)), kernels)
  }
  // It wraps round, which is what the second of two copies sees.
  return slice(
    causal(
      gather(
        x,
        2,
        range(2 * length).map((point) => point % length),
      ),
      response,
      kernels,
    ),
    2,
    length,
    length,
  )
}

function wavelet(x: Node, { name, keep }: StepOf<'wavelet'>, kernels: Kernels, level = 0): Node | undefined {
  if (level === keep.length - 1) return keep[0] ? x : undefined
  const filters = filtersOf(name)
  const length = x.shape[2]
  const taps = filters[0].length
  const extended = rowsOf(gather(x, 2, extension(length, taps)))
  const analysed = (band: number): Node =>
    signalOf(
      alongRows(
        extended,
        kernels(`analysis${band}`, [1, taps, 1, 1], (tap) => filters[band][tap]),
        2,
      ),
    )
  const kept = [
    wavelet(analysed(0), { kind: 'wavelet', name, keep }, kernels, level + 1),
    keep[keep.length - 1 - level] ? analysed(1) : undefined,
  ]
  const parts = kept.flatMap((coefficients, band) => {
    const kernel = kernels(
      `synthesis${band}`,
      [1, taps / 2, 1, 2],
      (index) => filters[band][(index & 1) + taps - 2 - (index & ~1)],
    )
    return coefficients ? slice(signalOf(alongRows(rowsOf(coefficients), kernel)), 2, 0, length) : []
  })
  return parts.length > 1 ? add(parts[0], parts[1]) : parts.at(0)
}

const magnitudes = (x: Node): Node => sqrt(powers(x))

function stft(x: Node, step: StepOf<'stft'>, kernels: Kernels): Node {
  const { size, hop, isLog } = step
  const [height, width] = stftShape(step, x.shape[2])
  const window = hannWindow(size)
  const bins = binsOfRows(step)
  const kernel = kernels('stft', [1, size, 1, 2 * height], (index) => {
    const point = Math.floor(index / (2 * height))
    const part = index % (2 * height)
    return window[point] * (part < height ? Math.cos : Math.sin)((2 * Math.PI * point * bins[part % height]) / size)
  })
  const found = magnitudes(alongRows(rowsOf(x), kernel, hop, [size / 2, (width - 1) * hop + size / 2 - x.shape[2]]))
  return transpose(isLog ? log(plus(found, 1)) : found, [0, 1, 3, 2])
}

function cwt(x: Node, { scales }: StepOf<'cwt'>, kernels: Kernels): Node {
  const all = cwtKernels(scales)
  const side = scales - 1
  const length = x.shape[2]
  const before = Math.max(...all.map(({ first }) => -first))
  const after = Math.max(...all.map(({ first, real }) => first + real.length - 1))
  const kernel = kernels('cwt', [1, before + after + 1, 1, 2 * side], (index) => {
    const { first, real, imaginary } = all[index % side]
    return (index % (2 * side) < side ? real : imaginary)[Math.floor(index / (2 * side)) - before - first] ?? 0
  })
  const shares = new Map<number, number>()
  eachShare(length, side, (point, column, share) => shares.set(point * side + column, share))
  const found = transpose(magnitudes(alongRows(rowsOf(x), kernel, 1, [before, after])), [0, 1, 3, 2])
  return alongRows(
    found,
    kernels('columns', [1, 1, length, side], (index) => shares.get(index) ?? 0),
  )
}

function byPercentiles(x: Node): Node {
  const length = x.shape[2]
  const [lowPlace, highPlace] = PERCENTILES.map((share) => length - 1 - Math.floor(share * length))
  const sorted = largest(x, lowPlace + 1)
  const [low, high] = [lowPlace, highPlace].map((place) => slice(sorted, 2, place, 1))
  const span = multiply(subtract(high, low), 0.5)
  const isFlat = subtract(1, clip(multiply(span, HUGE), 0, 1))
  return clip(
    divide(subtract(subtract(x, low), span), plus(span, multiply(isFlat, FLAT_SPAN))),
    -LARGEST_NORMALISED,
    LARGEST_NORMALISED,
  )
}

/** An image is normalised as one long row. */
const byRows =
  <Step>(apply: (x: Node, step: Step) => Node) =>
  (x: Node, step: Step): Node =>
    x.shape.length > 3 ? reshape(apply(signalOf(x), step), x.shape.slice(1)) : apply(x, step)

interface Form<Step> {
  words(step: Step): string
  apply(x: Node, step: Step, kernels: Kernels): Node
}

const FORMS: { [Kind in PreprocessStep['kind']]: Form<StepOf<Kind>> } = {
  'z-score': { words: () => 'scales each channel of each sample to mean 0 and sd 1', apply: byRows(zScore) },
  standardize: {
    words: ({ isPerFeature }) =>
      `standardises each ${isPerFeature ? 'feature' : 'channel'} by the mean and sd of the training data`,
    apply: byRows((x, { mean: centre, sd, isPerFeature }) => {
      const scale = sd.map((own) => (own > 0 ? 1 / own : 1))
      // What float32 rounds off a large mean comes back as the shift.
      const shift = centre.map((own, channel) => (Math.fround(own) - own) * scale[channel])
      const [a, b, c] = [centre, scale, shift].map((values) =>
        constant(isPerFeature ? [sd.length] : [sd.length, 1], values),
      )
      return affine(x, a, b, c)
    }),
  },
  maxmin: {
    words: () => 'centres each channel and divides it by its largest absolute value',
    apply: byRows((x) => divide(subtract(x, mean(x)), clip(max(abs(x)), Z_SCORE_FLOORS.span, HUGE))),
  },
  '5_95': { words: () => "takes each channel's 5th and 95th percentiles to −1 and 1", apply: byRows(byPercentiles) },
  filter: { words: (step) => `applies ${describeFilter(step)}`, apply: filter },
  wavelet: {
    words: ({ name, keep }) => `keeps the ${name} wavelet's bands ${keep.join(', ')}`,
    apply: (x, step, kernels) => wavelet(x, step, kernels) ?? multiply(x, 0),
  },
  crop: {
    words: ({ length }) => `keeps the middle ${length} points`,
    apply: (x, { length }) => slice(x, 2, (x.shape[2] - length) >> 1, length),
  },
  decimate: {
    words: ({ every }) => `keeps one point in ${every}`,
    apply: (x, { every }) =>
      gather(
        x,
        2,
        range(Math.ceil(x.shape[2] / every)).map((index) => index * every),
      ),
  },
  stft: { words: ({ size, hop }) => `takes the STFT (window ${size}, hop ${hop})`, apply: stft },
  mel: {
    words: ({ size, hop, bands, highest }) =>
      `takes the log-mel spectrum (window ${size}, hop ${hop}, ${bands} bands up to ${highest} Hz)`,
    apply: mel,
  },
  cwt: { words: ({ scales }) => `takes the CWT (${scales} scales)`, apply: cwt },
}

const formOf = (step: PreprocessStep): Form<PreprocessStep> => FORMS[step.kind]

export const preprocessingWords = (steps: readonly PreprocessStep[]): string[] =>
  steps.map((step) => formOf(step).words(step))

/** Returns a function that puts a raw input through steps. */
export function preprocessor(): (raw: Node, steps: readonly PreprocessStep[]) => Node {
  const made = new Map<string, Node>()
  const kernels: Kernels = (name, shape, valueAt) => {
    const node =
      made.get(name) ??
      constant(
        shape,
        new Float32Array(product(shape)).map((_, index) => valueAt(index)),
      )
    made.set(name, node)
    return node
  }
  return (raw, steps) => {
    const hasMel = steps.some(({ kind }) => kind === 'mel')
    return steps.reduce(
      (x, step) => (hasMel && step.kind === 'z-score' ? zScoreForMel(x) : formOf(step).apply(x, step, kernels)),
      raw,
    )
  }
}
