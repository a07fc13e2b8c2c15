// The discrete Fourier transform of any length, on interleaved real and imaginary parts.
import FFT from 'fft.js'

export const powerOfTwoFrom = (size: number): number => 2 ** Math.max(1, Math.ceil(Math.log2(size)))

const KEPT_PLANS = 24

/** Augmentation changes lengths all the time, so only the latest few are kept. */
function remembering<Plan>(make: (size: number) => Plan): (size: number) => Plan {
  const plans = new Map<number, Plan>()
  return (size) => {
    const plan = plans.get(size) ?? make(size)
    plans.delete(size)
    plans.set(size, plan)
    if (plans.size > KEPT_PLANS) plans.delete([...plans.keys()][0])
    return plan
  }
}

const radixPlan = remembering((size) => new FFT(size))

/** Room to work in, which is slower to allocate than to fill. */
const buffersOf = remembering((size) => [new Float64Array(2 * size), new Float64Array(2 * size)])

function byRadix(values: Float64Array): Float64Array {
  const result = new Float64Array(values.length)
  radixPlan(values.length / 2).transform(result, values)
  return result
}

/** a times b, or times b's conjugate, in the first `size` places of `target`. */
function multiply(target: Float64Array, a: Float64Array, b: Float64Array, size: number, sign = 1): Float64Array {
  for (let i = 0; i < 2 * size; i += 2) {
    const real = a[i] * b[i] - sign * a[i + 1] * b[i + 1]
    target[i + 1] = sign * a[i] * b[i + 1] + a[i + 1] * b[i]
    target[i] = real
  }
  return target
}

interface Chirp {
  chirp: Float64Array
  response: Float64Array
}

/** Bluestein's identity turns a transform into a convolution with a chirp, which is shorter for fewer bins. */
function chirpFor(size: number, bins: number): Chirp {
  const padded = powerOfTwoFrom(size + bins - 1)
  const chirp = new Float64Array(2 * size)
  const wrapped = buffersOf(padded)[0].fill(0)
  for (let k = 0; k < size; k++) {
    const angle = (Math.PI * ((k * k) % (2 * size))) / size
    const mirror = (padded - k) % padded
    wrapped[2 * mirror] = chirp[2 * k] = Math.cos(angle)
    wrapped[2 * mirror + 1] = chirp[2 * k + 1] = Math.sin(angle)
  }
  wrapped.set(chirp.subarray(0, 2 * bins))
  return { chirp, response: byRadix(wrapped) }
}

/** The bins of a real signal up to half the rate. The rest mirror them. */
export const binsOf = (size: number): number => (size >> 1) + 1

const wholeChirp = remembering((size) => chirpFor(size, size))
const halfChirp = remembering((size) => chirpFor(size, binsOf(size)))

/** The first `count` values of the transform or, with a sign of -1, of the inverse transform times its size. */
function byChirp(values: Float64Array, { chirp, response }: Chirp, count: number, sign = 1): Float64Array {
  const padded = response.length / 2
  const [inTime, inFrequency] = buffersOf(padded)
  radixPlan(padded).transform(inFrequency, multiply(inTime.fill(0), values, chirp, values.length / 2, -sign))
  radixPlan(padded).inverseTransform(inTime, multiply(inFrequency, inFrequency, response, padded, sign))
  return multiply(new Float64Array(2 * count), inTime, chirp, count, -sign)
}

function transform(values: Float64Array): Float64Array {
  const size = values.length / 2
  return size === powerOfTwoFrom(size) ? byRadix(values) : byChirp(values, wholeChirp(size), size)
}

function asComplex(signal: ArrayLike<number>): Float64Array {
  const values = new Float64Array(2 * signal.length)
  for (let i = 0; i < signal.length; i++) values[2 * i] = signal[i]
  return values
}

function realPartOf(values: Float64Array, divisor: number): Float32Array {
  const signal = new Float32Array(values.length / 2)
  for (let i = 0; i < signal.length; i++) signal[i] = values[2 * i] / divisor
  return signal
}

export const spectrumOf = (signal: ArrayLike<number>): Float64Array => transform(asComplex(signal))

/** The real part of the inverse transform. */
export function signalOf(spectrum: Float64Array): Float32Array {
  const conjugate = spectrum.slice()
  for (let i = 1; i < conjugate.length; i += 2) conjugate[i] = -conjugate[i]
  return realPartOf(transform(conjugate), spectrum.length / 2)
}

export function halfSpectrumOf(signal: ArrayLike<number>): Float64Array {
  const size = signal.length
  if (size === powerOfTwoFrom(size)) return spectrumOf(signal).subarray(0, 2 * binsOf(size))
  return byChirp(asComplex(signal), halfChirp(size), binsOf(size))
}

/** `signalOf` a spectrum of `size` bins, of which those above half the rate are zero. */
export function signalOfHalf(half: Float64Array, size: number): Float32Array {
  if (size !== powerOfTwoFrom(size)) return realPartOf(byChirp(half, halfChirp(size), size, -1), size)
  const [spectrum, values] = buffersOf(size)
  spectrum.fill(0).set(half)
  radixPlan(size).inverseTransform(values, spectrum)
  return realPartOf(values, 1)
}

export function magnitudesOf(spectrum: Float64Array, bins = spectrum.length / 2): Float64Array {
  const magnitudes = new Float64Array(bins)
  for (let bin = 0; bin < bins; bin++) magnitudes[bin] = Math.sqrt(spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2)
  return magnitudes
}

/** The squared magnitudes of real frames, up to half the rate. Each call overwrites what the last one gave. */
export function powersFor(size: number): (frame: Float64Array) => Float64Array {
  const plan = size >= 8 && size === powerOfTwoFrom(size) ? radixPlan(size) : undefined
  const reused = new Float64Array(2 * size)
  const powers = new Float64Array(binsOf(size))
  return (frame) => {
    plan?.realTransform(reused, frame)
    const spectrum = plan ? reused : spectrumOf(frame)
    for (let bin = 0; bin < powers.length; bin++) powers[bin] = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2
    return powers
  }
}
