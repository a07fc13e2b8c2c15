// Views of a signal's discrete Fourier transform, from bin 0 to half the rate.
import { range } from '#shared/arrays'
import { binsOf, spectrumOf } from '../../datasets/dsp/fourier'
import { constant, multiply, plus, reduce, sqrt, square, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, conv, NO_PADDING, reshape, slice } from '../engine/ops'
import type { Kernels, Series } from '../kernels/kernels'
import { matrixOf, zeros, zeros64, type Matrix } from '../kernels/matrix'
import { byRows, inTurn, once, withZerosTo, type View } from './views'

/** Up to here a product with the table of waves is quicker than an FFT in JavaScript, and small enough to export. */
const LONGEST_BY_TABLE = 1024
const LONGEST_EXPORTED_TABLE = 256

/** For each of `count` points that are `step` apart: the cosine of every bin, and then minus its sine. */
function wavesOf(length: number, count: number, step = 1): Matrix {
  const bins = binsOf(length)
  const cosines = Float32Array.from(range(length), (turn) => Math.cos((2 * Math.PI * turn) / length))
  const sines = Float32Array.from(range(length), (turn) => -Math.sin((2 * Math.PI * turn) / length))
  const waves = zeros(count, 2 * bins)
  for (let point = 0; point < count; point++) {
    for (let bin = 0, turn = 0; bin < bins; bin++, turn = (turn + point * step) % length) {
      waves.values[point * 2 * bins + bin] = cosines[turn]
      waves.values[(point * 2 + 1) * bins + bin] = sines[turn]
    }
  }
  return waves
}

const tables = new Map<number, Matrix>()

function transformRows({ values, count, channels, length }: Series, kernels: Kernels): Float32Array {
  const rows = count * channels
  const bins = binsOf(length)
  if (length <= LONGEST_BY_TABLE) {
    const waves = tables.get(length) ?? wavesOf(length, length)
    tables.set(length, waves)
    const into = zeros64(rows, 2 * bins)
    kernels.addProduct({ a: matrixOf(values, rows, length), b: waves, into })
    return new Float32Array(into.values)
  }
  const parts = new Float32Array(rows * 2 * bins)
  for (let row = 0; row < rows; row++) {
    const own = spectrumOf(values.subarray(row * length, (row + 1) * length))
    for (let bin = 0; bin < bins; bin++) {
      parts[row * 2 * bins + bin] = own[2 * bin]
      parts[(row * 2 + 1) * bins + bin] = own[2 * bin + 1]
    }
  }
  return parts
}

/** A long signal is cut into pieces that share one table, and each piece's spectrum is then turned to its place. */
function spectrumGraph(signal: Node): Node {
  const [, channels, length] = signal.shape
  const bins = binsOf(length)
  const size = length <= LONGEST_EXPORTED_TABLE ? length : Math.ceil(2 * Math.sqrt(length))
  const pieces = Math.ceil(length / size)
  const ofPieces = conv(
    reshape(withZerosTo(signal, pieces * size), [channels, pieces, size]),
    constant([1, 1, size, 2 * bins], wavesOf(length, size).values),
    { strides: [1, 1], padding: NO_PADDING },
  )
  if (pieces === 1) return reshape(ofPieces, [channels, 2 * bins])
  const turns = wavesOf(length, pieces, size).values
  const [cos, sin] = [0, 1].map((half) =>
    constant(
      [1, 1, pieces, bins],
      turns.filter((_, at) => Math.floor(at / bins) % 2 === half),
    ),
  )
  const [real, imaginary] = [0, bins].map((first) => slice(ofPieces, 3, first, bins))
  const turned = concat([
    subtract(multiply(real, cos), multiply(imaginary, sin)),
    plus(multiply(real, sin), multiply(imaginary, cos)),
  ])
  return reshape(reduce('sum', turned, 2), [channels, 2 * bins])
}

/** The real parts, and then the imaginary ones. */
export const spectrum: View = {
  lengthOf: (length) => 2 * binsOf(length),
  of: once((series: Series, kernels: Kernels) => ({
    ...series,
    values: transformRows(series, kernels),
    length: 2 * binsOf(series.length),
  })),
  graph: once(spectrumGraph),
}

const ofParts = byRows(
  (length) => length / 2,
  (from, start, length, to, at) => {
    for (let bin = 0; bin < length / 2; bin++) {
      const real = from[start + bin]
      const imaginary = from[start + length / 2 + bin]
      to[at + bin] = Math.sqrt(real * real + imaginary * imaginary)
    }
  },
  (parts) => {
    const bins = parts.shape[2] / 2
    const squares = square(parts)
    return sqrt(plus(slice(squares, 2, 0, bins), slice(squares, 2, bins, bins)))
  },
)

export const magnitudes = inTurn(spectrum, ofParts)

/** Multiplies each point by its weight. */
export const weighted = (weights: Float32Array): View =>
  byRows(
    (length) => length,
    (from, start, length, to, at) => {
      for (let t = 0; t < length; t++) to[at + t] = from[start + t] * weights[t]
    },
    (signal) => multiply(signal, constant([1, 1, weights.length], weights)),
  )

/** In Hz: delta, theta, alpha, beta and low gamma. Above them, and where the rate is unknown, bands are octaves. */
const EEG_EDGES = [1, 4, 8, 13, 30, 45]

/** The first bin of each band, and then the end of the last. A band with fewer than `fewest` bins joins the next. */
export function bandEdges(length: number, rate: number | undefined, fewest: number): number[] {
  const bins = binsOf(length)
  const octaves = range(Math.log2(bins)).map((octave) => length / 2 ** (octave + 2))
  const inBins =
    rate === undefined
      ? octaves.reverse()
      : [...EEG_EDGES, ...range(20).map((octave) => 90 * 2 ** octave)].map((edge) => (edge * length) / rate)
  const edges = [1]
  for (const edge of inBins.map(Math.ceil)) {
    if (edge - edges[edges.length - 1] >= fewest && bins - edge >= fewest) edges.push(edge)
  }
  return bins - 1 >= fewest ? [...edges, bins] : []
}
