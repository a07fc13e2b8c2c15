// The classical features of each channel: Hudgins' time-domain set for EMG, and Welch's band powers.
import { range, sum } from '#shared/arrays'
import { binsOf } from '../../datasets/dsp/fourier'
import { abs, clip, constant, log, mean, multiply, plus, reduce, square, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, gather, reshape, slice } from '../engine/ops'
import { rowOfSeries, type Series } from '../kernels/kernels'
import { rowAt } from '../kernels/matrix'
import { bandEdges, magnitudes, weighted } from './fourier'
import { FINEST, type Bench, type Block, type Transform } from './transform'
import { atLeast, centred, difference, inTurn, magnitudeOf, onView } from './views'

/** Shares of the signals' magnitude: the ramp within which a value counts as 0, and what is added before a logarithm. */
const RAMP = 0.01
const QUIET = 1e-3
const SEGMENT = { seconds: 2, pointsWithoutRate: 256, mostPoints: 1024 }
/** A hundredth of a count, and as much of a logarithm. */
const FLOOR = 0.01

const share = (value: number): number => Math.min(1, Math.max(0, value))

/** The mean absolute value, the waveform's length, and the counts of zero crossings and of slope sign changes. */
export function hudgins(x: Float32Array, ramp: number): number[] {
  let size = Math.abs(x[0])
  let path = 0
  let crossings = 0
  let turns = 0
  for (let t = 1; t < x.length; t++) {
    size += Math.abs(x[t])
    path += Math.abs(x[t] - x[t - 1])
    crossings += share((-x[t] * x[t - 1]) / ramp ** 2)
    if (t + 1 < x.length) turns += share(1 + ((x[t] - x[t - 1]) * (x[t] - x[t + 1])) / ramp ** 2)
  }
  return [size / x.length, path, crossings, turns]
}

/** With the mean, and with the logarithms of the two sizes, on which a gain is a shift that a linear model can take. */
function timeDomain(magnitude: number, { channels, length }: Bench): Block {
  const ramp = RAMP * magnitude
  const quiet = QUIET * magnitude
  const floors = [FINEST * magnitude, FINEST * magnitude, FINEST * magnitude * length, FLOOR, FLOOR, FLOOR, FLOOR]
  const neighbours = (x: Node): Node => multiply(slice(x, 2, 1, x.shape[2] - 1), slice(x, 2, 0, x.shape[2] - 1))
  return {
    floors: Float32Array.from(range(channels).flatMap(() => floors)),
    write(series, into) {
      for (let sample = 0; sample < series.count; sample++) {
        for (let channel = 0; channel < channels; channel++) {
          const x = rowOfSeries(series, sample, channel)
          const [size, path, crossings, turns] = hudgins(x, ramp)
          const logarithms = [Math.log(size + quiet), Math.log(path / length + quiet)]
          const level = x.reduce((total, value) => total + value) / length
          rowAt(into, sample).set([level, size, path, crossings, turns, ...logarithms], channel * floors.length)
        }
      }
    },
    graph(x) {
      const steps = difference.graph(x)
      const size = mean(abs(x))
      const path = reduce('sum', abs(steps), 2)
      const crossings = reduce('sum', clip(multiply(neighbours(x), -1 / ramp ** 2), 0, 1), 2)
      const turns = reduce('sum', clip(subtract(1, multiply(neighbours(steps), 1 / ramp ** 2)), 0, 1), 2)
      const logarithms = [size, multiply(path, 1 / length)].map((own) => log(plus(own, quiet)))
      return reshape(concat([mean(x), size, path, crossings, turns, ...logarithms]), [channels * floors.length])
    },
  }
}

/** The logarithm of each band's power, averaged over segments that overlap by half. */
function bandPowers(magnitude: number, { kernels, channels, length, rate }: Bench): Block {
  const wanted = rate === undefined ? SEGMENT.pointsWithoutRate : Math.max(16, Math.round(SEGMENT.seconds * rate))
  const points = Math.min(length, wanted, SEGMENT.mostPoints)
  const hop = Math.ceil(points / 2)
  const starts = range(1 + Math.floor((length - points) / hop)).map((segment) => segment * hop)
  const window = Float32Array.from(range(points), (t) => 0.5 - 0.5 * Math.cos((2 * Math.PI * t) / points))
  const view = inTurn(centred, weighted(window), magnitudes)
  const edges = bandEdges(points, rate, 1)
  const bands = edges.length - 1
  const bins = binsOf(points)
  const scale = 1 / (points * sum(window.map((weight) => weight * weight)) * starts.length)
  // Every bin but that of half the rate stands for its mirror image too.
  const weights = Float32Array.from(range(bins), (bin) => (2 * bin === points ? scale : 2 * scale))
  const quiet = (QUIET * magnitude) ** 2

  function segmentsOf({ values, count }: Series): Series {
    const cut = new Float32Array(count * channels * starts.length * points)
    for (let row = 0, at = 0; row < count * channels; row++) {
      for (const start of starts) {
        cut.set(values.subarray(row * length + start, row * length + start + points), at++ * points)
      }
    }
    return { values: cut, count: count * channels, channels: starts.length, length: points }
  }
  return {
    floors: new Float32Array(channels * bands).fill(FLOOR),
    write(series, into) {
      const { values } = view.of(segmentsOf(series), kernels)
      for (let row = 0; row < series.count * channels; row++) {
        const first = Math.floor(row / channels) * into.rowStride + (row % channels) * bands
        for (let band = 0; band < bands; band++) {
          let power = quiet
          for (let at = row * starts.length * bins; at < (row + 1) * starts.length * bins; at += bins) {
            for (let bin = edges[band]; bin < edges[band + 1]; bin++) {
              power += weights[bin] * values[at + bin] * values[at + bin]
            }
          }
          into.values[first + band] = Math.log(power)
        }
      }
    },
    graph(signal) {
      const cut = gather(
        signal,
        2,
        starts.flatMap((start) => range(points).map((t) => start + t)),
      )
      const squares = square(view.graph(reshape(cut, [channels * starts.length, points])))
      const bySegment = reshape(multiply(squares, constant([1, 1, bins], weights)), [channels, starts.length, bins])
      const powers = reshape(reduce('sum', bySegment, 2), [channels, bins])
      const inBands = range(bands).map((band) =>
        reduce('sum', slice(powers, 2, edges[band], edges[band + 1] - edges[band]), 2),
      )
      return reshape(log(plus(concat(inBands), quiet)), [channels * bands])
    },
  }
}

export const classicalFeatures: Transform = onView(atLeast(4), {
  fit: (cases) => ({ magnitude: Float32Array.of(magnitudeOf(cases)) }),
  blocks: ({ magnitude: [magnitude] }, bench) => [timeDomain(magnitude, bench), bandPowers(magnitude, bench)],
})
