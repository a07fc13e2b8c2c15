import { range } from '#shared/arrays'
import { ROCKET, TAPS, type Kernels, type Series } from '../kernels'
import { rowAt } from '../matrix'
import { convolve, quantileOf, sumOfChannels } from './series'

const rowsOf = (table: Int32Array): Int32Array[] =>
  range(table.length / ROCKET.width).map((row) => table.subarray(row * ROCKET.width, (row + 1) * ROCKET.width))

export function rocketOutputs(series: Series, sample: number, row: Int32Array): Float64Array {
  const channels = row.subarray(ROCKET.channels, ROCKET.channels + row[ROCKET.channelCount])
  const taps = row.subarray(ROCKET.taps, ROCKET.taps + 3)
  const weights = range(TAPS).map((tap) => (taps.includes(tap) ? 2 : -1))
  return convolve(sumOfChannels(series, sample, channels), weights, row[ROCKET.dilation])
}

/** PPV, MPV, MIPV and LSPV. An output counts as above the bias by a share that rises from 0 to 1 along the ramp. */
export function pool(outputs: Float64Array, bias: number, slope: number): number[] {
  let count = 0
  let total = 0
  let placed = 0
  let run = 0
  let longest = 0
  for (let t = 0; t < outputs.length; t++) {
    const above = Math.min(1, Math.max(0, (outputs[t] - bias) * slope + 0.5))
    count += above
    total += above * (outputs[t] + bias)
    placed += above * (t + 1)
    // The two ends bound every stretch, whatever their values.
    if (t > 0 && t < outputs.length - 1) run = above * (run + 1)
    longest = Math.max(longest, run)
  }
  const divisor = Math.max(count, 1)
  return [count / outputs.length, total / divisor, placed / divisor - 1, longest + 1]
}

export const rocketQuantiles: Kernels['rocketQuantiles'] = ({ series, table, cases, shares, biases, spreads }) => {
  let bias = 0
  rowsOf(table).forEach((row, kernel) => {
    const sorted = rocketOutputs(series, cases[kernel], row).sort()
    for (const end = bias + row[ROCKET.biases]; bias < end; bias++) biases[bias] = quantileOf(sorted, shares[bias])
    spreads[kernel] = quantileOf(sorted, 0.9) - quantileOf(sorted, 0.1)
  })
}

export const rocket: Kernels['rocket'] = ({ series, table, biases, slopes, statistics, into }) => {
  const rows = rowsOf(table)
  for (let sample = 0; sample < series.count; sample++) {
    const features = rowAt(into, sample)
    let bias = 0
    rows.forEach((row, kernel) => {
      const margin = row[ROCKET.margin]
      const outputs = rocketOutputs(series, sample, row).subarray(margin, series.length - margin)
      for (const end = bias + row[ROCKET.biases]; bias < end; bias++) {
        features.set(pool(outputs, biases[bias], slopes[kernel]).slice(0, statistics), statistics * bias)
      }
    })
  }
}
