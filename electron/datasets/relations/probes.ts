// A few values of each sample, from which copies and neighbours are first told.
import { range, spreadOver } from '#shared/arrays'
import { meanAndVariance } from '../dsp/statistics'
import type { Values } from './values'

export const MOST_PROBES = 32
const MOST_CONSIDERED = 4096
const MOST_SCALED = 256
const MOST_LEVELS = 4

export interface Probes {
  width: number
  /** For each sample, `width` values, each less its usual one and in units of how much it differs between samples. */
  rows: Float32Array
  /** In those units: the least step that a value takes, as a mean over the probes. */
  resolution: number
  /** For each sample, the logarithm of the variance of its first few channels. */
  levels: Float32Array
  isFlat: Uint8Array
  /** For each sample, the decimals that its probed values have. */
  decimals: Uint8Array
}

function describe(column: Float32Array): { centre: number; spread: number; step: number } {
  const sorted = column.toSorted()
  const centre = sorted[sorted.length >> 1]
  const spread = sorted.reduce((total, value) => total + Math.abs(value - centre), 0) / sorted.length
  const step = sorted.reduce(
    (least, value, at) => (value > sorted[at - 1] ? Math.min(least, value - sorted[at - 1]) : least),
    Infinity,
  )
  return { centre, spread, step }
}

const MOST_DECIMALS = 6

function decimalsOf(value: number, least: number): number {
  let decimals = least
  while (decimals < MOST_DECIMALS && Math.fround(Math.round(value * 10 ** decimals) / 10 ** decimals) !== value) {
    decimals++
  }
  return decimals
}

export function probe(values: Values): Probes {
  const { samples, channels, length } = values
  const size = channels * length
  const considered = spreadOver(size, Math.min(size, MOST_CONSIDERED))
  const scaled = spreadOver(samples, Math.min(samples, MOST_SCALED))
  const columns = considered.map(() => new Float32Array(scaled.length))
  const buffer = new Float32Array(size)
  scaled.forEach((sample, row) => {
    const own = values.read(sample, buffer)
    for (let column = 0; column < considered.length; column++) columns[column][row] = own[considered[column]]
  })
  const varying = range(columns.length).filter((at) => columns[at].some((value) => value !== columns[at][0]))
  const chosen = spreadOver(varying.length, Math.min(varying.length, MOST_PROBES))
    .map((at) => varying[at])
    .map((at) => ({ place: considered[at], ...describe(columns[at]) }))

  const width = chosen.length
  const measured = range(length < 8 ? 0 : Math.min(channels, MOST_LEVELS))
  const rows = new Float32Array(samples * width)
  const levels = new Float32Array(samples * measured.length)
  const isFlat = new Uint8Array(samples)
  const decimals = new Uint8Array(samples)
  for (let sample = 0; sample < samples; sample++) {
    const own = values.read(sample, buffer)
    for (let at = 0; at < width; at++) {
      rows[sample * width + at] = (own[chosen[at].place] - chosen[at].centre) / chosen[at].spread
    }
    for (const channel of measured) {
      const { variance } = meanAndVariance(own.subarray(channel * length, (channel + 1) * length))
      levels[sample * measured.length + channel] = Math.log(variance + 1e-30)
    }
    decimals[sample] = chosen.reduce((least, { place }) => decimalsOf(own[place], least), 0)
    isFlat[sample] = Number(own.every((value) => value === own[0]))
  }
  const resolution = chosen.reduce((total, { step, spread }) => total + step / spread, 0) / width
  return { width, rows, resolution, levels, isFlat, decimals }
}
