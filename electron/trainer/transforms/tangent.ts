// Covariances between channels, of the whole signal and of each band, in the tangent space at their Riemannian mean.
import { range, sum } from '#shared/arrays'
import { binsOf } from '../../datasets/dsp/fourier'
import { concat, slice } from '../engine/ops'
import { mapped, riemannianMean, shrunkCovariances } from '../kernels/covariance'
import type { Series } from '../kernels/kernels'
import { rowAt } from '../kernels/matrix'
import { bandEdges, spectrum, weighted } from './fourier'
import { LEAST_EIGENVALUE, tangentGraph } from './tangent-graph'
import { joined, type Bench, type Transform } from './transform'
import { byRows, centred, firstOf, inTurn, magnitudeOf, type View } from './views'

const BANDS = { most: 6, fewestBins: 4, leastPower: 1e-5 }
/** In Hz: the mu and beta rhythms together, in which motor imagery shows. */
const SENSORIMOTOR = [8, 30]
/** The share of a window at each end that fades, so that slow drifts do not leak into every band. */
const TAPER = 0.1
/** The mean is only where the features are measured from, so it need be neither of all samples nor exact. */
const MEAN = { mostCases: 256, tolerance: 1e-4, floor: LEAST_EIGENVALUE }
const FLOOR = 1e-3

/** By Parseval's theorem, a band's covariance is that of its bins' real and imaginary parts. */
const binsBetween = (from: number, to: number): View =>
  byRows(
    () => 2 * (to - from),
    (values, start, length, into, at) => {
      into.set(values.subarray(start + from, start + to), at)
      into.set(values.subarray(start + length / 2 + from, start + length / 2 + to), at + to - from)
    },
    (parts) => concat([0, parts.shape[2] / 2].map((half) => slice(parts, 2, half + from, to - from))),
  )

function taperedSpectrum(length: number): View {
  const fade = (t: number): number => Math.min(1, Math.min(t + 0.5, length - t - 0.5) / (TAPER * length))
  const weights = Float32Array.from(range(length), (t) => Math.sin((Math.PI / 2) * fade(t)) ** 2)
  return inTurn(centred, weighted(weights), spectrum)
}

/** The whole signal, and then the bands, whose first and last bins are listed in pairs. */
function viewsOf(bands: ArrayLike<number>, length: number): View[] {
  const parts = taperedSpectrum(length)
  return [
    centred,
    ...range(bands.length / 2).map((band) => inTurn(parts, binsBetween(bands[2 * band], bands[2 * band + 1]))),
  ]
}

/** Without those that a filter has emptied, where only rounding would be left. Of too many, the strongest. */
function bandsFor(cases: Series, { kernels, channels, length, rate }: Bench, most: number): number[] {
  // A bin gives two observations, and with fewer of those than channels a covariance is mostly shrinkage.
  const fewest = Math.max(BANDS.fewestBins, channels / 2)
  const edges = bandEdges(length, rate, fewest)
  const pairs = edges.length > 2 ? edges.slice(1).map((to, band) => [edges[band], to]) : []
  const [from, to] = SENSORIMOTOR.map((edge) => Math.ceil((edge * length) / (rate ?? NaN)))
  const isNew = !pairs.some((pair) => pair[0] === from && pair[1] === to)
  if (isNew && to - from >= BANDS.fewestBins && to <= binsOf(length)) pairs.push([from, to])
  const powers = viewsOf(pairs.flat(), length)
    .slice(1)
    .map((view) => view.lengthOf(length) * magnitudeOf(view.of(cases, kernels)) ** 2)
  const kept = range(pairs.length)
    .filter((band) => powers[band] >= BANDS.leastPower * sum(powers))
    .sort((a, b) => powers[b] - powers[a])
    .slice(0, most)
  return pairs.filter((_, band) => kept.includes(band)).flat()
}

export const tangentSpace: Transform = {
  fit(all, bench, _, most) {
    const { kernels, channels, length } = bench
    const cases = firstOf(all, MEAN.mostCases)
    const room = Math.floor(most / ((channels * (channels + 1)) / 2)) - 1
    const bands = bandsFor(cases, bench, Math.max(0, Math.min(BANDS.most, room)))
    const whiteners = viewsOf(bands, length).map((view) => {
      const mean = riemannianMean(shrunkCovariances(view.of(cases, kernels), kernels), channels, kernels, MEAN)
      return new Float32Array(mapped(kernels, mean, channels, { power: -0.5 }))
    })
    return { bands: Float32Array.from(bands), whiteners: joined(whiteners) }
  },

  blocks({ bands, whiteners }, { kernels, channels: size, length }) {
    const cells = range(size * size).filter((at) => at % size >= Math.floor(at / size))
    // Each cell off the diagonal stands for two.
    const weights = cells.map((at) => (at % (size + 1) === 0 ? 1 : Math.SQRT2))
    return viewsOf(bands, length).map((view, index) => {
      const whitener = whiteners.subarray(index * size * size, (index + 1) * size * size)
      const sides = new Float64Array(whitener)
      return {
        floors: new Float32Array(cells.length).fill(FLOOR),
        keepsScale: true,
        write(series, into) {
          const covariances = shrunkCovariances(view.of(series, kernels), kernels)
          const logarithms = mapped(kernels, covariances, size, { logarithmFrom: LEAST_EIGENVALUE }, sides)
          for (let sample = 0; sample < series.count; sample++) {
            const row = rowAt(into, sample)
            for (let at = 0; at < row.length; at++) row[at] = weights[at] * logarithms[sample * size * size + cells[at]]
          }
        },
        graph: (signal) => tangentGraph(view.graph(signal), whitener, cells, weights),
      }
    })
  },
}
