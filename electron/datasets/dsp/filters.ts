// Band-pass and band-stop filters, designed as SciPy's firwin and butter design them.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Filter, FilterName } from '#shared/experiment/catalogue'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { signalOf, spectrumOf } from './fourier'

export type RowFilter = (row: Float32Array) => Float32Array
type Band = [low: number, high: number]
type Complex = [real: number, imaginary: number]

const FIR_TAPS = 101
const IIR_ORDER = 3

const pairsOf = (edges: readonly number[]): Band[] =>
  range(edges.length / 2).map((i) => [edges[2 * i], edges[2 * i + 1]])

/** Without a length, only what does not depend on it is checked. */
export function checkFilter({ method, bands, isStop }: Filter, rate: number, length?: number): void {
  const refuse = (cause: string): never => {
    throw new InputError(`preprocess.bands is [${bands.join(', ')}]: ${cause}.`)
  }
  if (bands.length % 2 > 0) refuse('cut-offs come in pairs')
  if (bands.some((edge, index) => edge <= bands[index - 1])) refuse('cut-offs must rise')
  if (bands.some((edge) => edge > rate / 2)) refuse(`at ${rate} Hz, a cut-off may be up to ${rate / 2}`)
  if (bands[0] === 0 && bands[1] === rate / 2) refuse('that is every frequency')
  if (method === 'iir' && !isStop && bands.length > 2) {
    refuse('an iir filter passes one band. Use fir or fft for several')
  }
  if (method !== 'fft' || length === undefined) return
  if (length > LIMITS.fourierPoints) {
    throw new InputError(
      `An fft filter takes up to ${formatCount(LIMITS.fourierPoints)} points a channel. Use iir or fir.`,
    )
  }
  if (pairsOf(bands).some(([low, high]) => Math.floor((low * length) / rate) === Math.floor((high * length) / rate))) {
    refuse(`${formatCount(length)} points give bins ${(rate / length).toPrecision(3)} Hz apart, so a band has none`)
  }
}

function byBins({ bands, isStop }: Filter, rate: number): RowFilter {
  return (row) => {
    const spectrum = spectrumOf(row)
    const { length } = row
    const isInside = new Uint8Array(length)
    for (const [from, to] of pairsOf(bands.map((edge) => Math.floor((edge * length) / rate)))) {
      isInside.fill(1, from, to).fill(1, length - to, length - from)
    }
    return signalOf(spectrum.map((value, index) => (Boolean(isInside[index >> 1]) === isStop ? 0 : value)))
  }
}

export const sinc = (x: number): number => (x === 0 ? 1 : Math.sin(Math.PI * x) / (Math.PI * x))

function firTaps({ bands, isStop }: Filter, rate: number): number[] {
  const edges = bands.map((edge) => (2 * edge) / rate)
  const passed = pairsOf(isStop ? [0, ...edges, 1] : edges).filter(([low, high]) => low < high)
  const offsets = range(FIR_TAPS).map((tap) => tap - (FIR_TAPS - 1) / 2)
  const taps = offsets.map(
    (m) =>
      passed.reduce((total, [low, high]) => total + high * sinc(high * m) - low * sinc(low * m), 0) *
      (0.54 + 0.46 * Math.cos((2 * Math.PI * m) / (FIR_TAPS - 1))),
  )
  const [[low, high]] = passed
  const highCentre = high === 1 ? 1 : (low + high) / 2
  const centre = low === 0 ? 0 : highCentre
  const gain = taps.reduce((total, tap, index) => total + tap * Math.cos(Math.PI * offsets[index] * centre), 0)
  return taps.map((tap) => tap / gain)
}

function byTaps(filter: Filter, rate: number): RowFilter {
  const taps = Float64Array.from(firTaps(filter, rate))
  return (row) => {
    const filtered = new Float32Array(row.length)
    for (let point = 0; point < row.length; point++) {
      let total = 0
      for (let tap = Math.min(point, FIR_TAPS - 1); tap >= 0; tap--) total += taps[tap] * row[point - tap]
      filtered[point] = total
    }
    return filtered
  }
}

const plus = (a: Complex, b: Complex, factor = 1): Complex => [a[0] + factor * b[0], a[1] + factor * b[1]]
const times = (a: Complex, b: Complex): Complex => [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]]
const over = (a: Complex, [x, y]: Complex): Complex => times(a, [x / (x * x + y * y), -y / (x * x + y * y)])
const polar = (size: number, angle: number): Complex => [size * Math.cos(angle), size * Math.sin(angle)]
const root = ([x, y]: Complex): Complex => polar(Math.sqrt(Math.hypot(x, y)), Math.atan2(y, x) / 2)
const ONE: Complex = [1, 0]
const bilinear = (s: Complex): Complex => over(plus(ONE, s), plus(ONE, s, -1))

/** One zero and one pole each, with a gain that makes the whole cascade 1 in the middle of what it passes. */
interface Cascade {
  sections: Record<'zero' | 'pole', Complex>[]
  gain: number
}

function butterworth([low, high]: Band, isStop: boolean, rate: number): Cascade {
  const [from, to] = [low, high].map((edge) => Math.tan((Math.PI * edge) / rate))
  const prototype = range(IIR_ORDER).map((k) => polar(1, (Math.PI * (2 * k + IIR_ORDER + 1)) / (2 * IIR_ORDER)))
  const atZero: Complex = ONE
  const atNyquist: Complex = [-1, 0]
  let sections: Cascade['sections']
  let passing: Complex
  if (low === 0 || high === rate / 2) {
    const isLowPass = (low === 0) !== isStop
    passing = isLowPass ? atZero : atNyquist
    const zero = isLowPass ? atNyquist : atZero
    sections = prototype.map((pole) => ({ zero, pole: bilinear(times(pole, [low === 0 ? to : from, 0])) }))
  } else {
    const middle = bilinear([0, Math.sqrt(from * to)])
    const zeros: Complex[] = isStop ? [middle, [middle[0], -middle[1]]] : [atZero, atNyquist]
    passing = isStop ? atZero : middle
    sections = prototype.flatMap((pole) => {
      const half = times(pole, [(to - from) / 2, 0])
      const spread = root(plus(times(half, half), [from * to, 0], -1))
      return zeros.map((zero, side) => ({ zero, pole: bilinear(plus(half, spread, side ? -1 : 1)) }))
    })
  }
  const distance = (point: Complex): number => Math.hypot(...plus(passing, point, -1))
  return { sections, gain: sections.reduce((gain, { zero, pole }) => (gain * distance(pole)) / distance(zero), 1) }
}

function byPoles({ bands, isStop }: Filter, rate: number): RowFilter {
  const cascades = pairsOf(bands).map((band) => butterworth(band, isStop, rate))
  const terms = Float64Array.from(
    cascades.flatMap(({ sections }) => sections.flatMap(({ zero, pole }) => [...zero, ...pole])),
  )
  const gain = cascades.reduce((total, cascade) => total * cascade.gain, 1)
  return (row) => {
    const filtered = new Float32Array(row.length)
    const state = new Float64Array(terms.length)
    for (let point = 0; point < row.length; point++) {
      let real = gain * row[point]
      let imaginary = 0
      for (let at = 0; at < terms.length; at += 4) {
        const nextReal = real + state[at]
        const nextImaginary = imaginary + state[at + 1]
        state[at] =
          terms[at + 2] * nextReal - terms[at + 3] * nextImaginary - terms[at] * real + terms[at + 1] * imaginary
        state[at + 1] =
          terms[at + 2] * nextImaginary + terms[at + 3] * nextReal - terms[at] * imaginary - terms[at + 1] * real
        real = nextReal
        imaginary = nextImaginary
      }
      filtered[point] = real
    }
    return filtered
  }
}

const METHODS: Record<FilterName, (filter: Filter, rate: number) => RowFilter> = {
  fft: byBins,
  fir: byTaps,
  iir: byPoles,
}

export const filterFor = (filter: Filter, rate: number): RowFilter => METHODS[filter.method](filter, rate)
