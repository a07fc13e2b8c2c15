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

/** Bluestein's identity turns a transform into a convolution with a chirp. */
const chirpPlan = remembering((size) => {
  const padded = powerOfTwoFrom(2 * size - 1)
  const chirp = new Float64Array(2 * size)
  const wrapped = new Float64Array(2 * padded)
  for (let k = 0; k < size; k++) {
    const angle = (Math.PI * ((k * k) % (2 * size))) / size
    const mirror = (padded - k) % padded
    wrapped[2 * k] = wrapped[2 * mirror] = chirp[2 * k] = Math.cos(angle)
    wrapped[2 * k + 1] = wrapped[2 * mirror + 1] = chirp[2 * k + 1] = Math.sin(angle)
  }
  return { padded, chirp, response: byRadix(wrapped) }
})

function conjugated(values: Float64Array, factor = 1): Float64Array {
  const result = new Float64Array(values.length)
  for (let i = 0; i < values.length; i += 2) {
    result[i] = factor * values[i]
    result[i + 1] = -factor * values[i + 1]
  }
  return result
}

function transform(values: Float64Array): Float64Array {
  const size = values.length / 2
  if (size === powerOfTwoFrom(size)) return byRadix(values)
  const { padded, chirp, response } = chirpPlan(size)
  const spectrum = byRadix(multiply(new Float64Array(2 * padded), values, chirp, size, -1))
  const convolved = conjugated(byRadix(conjugated(multiply(spectrum, spectrum, response, padded))), 1 / padded)
  return multiply(new Float64Array(2 * size), convolved, chirp, size, -1)
}

export function spectrumOf(signal: ArrayLike<number>): Float64Array {
  const values = new Float64Array(2 * signal.length)
  for (let i = 0; i < signal.length; i++) values[2 * i] = signal[i]
  return transform(values)
}

/** The real part of the inverse transform. */
export function signalOf(spectrum: Float64Array): Float32Array {
  const values = transform(conjugated(spectrum))
  const signal = new Float32Array(spectrum.length / 2)
  for (let i = 0; i < signal.length; i++) signal[i] = values[2 * i] / signal.length
  return signal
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
  const powers = new Float64Array((size >> 1) + 1)
  return (frame) => {
    plan?.realTransform(reused, frame)
    const spectrum = plan ? reused : spectrumOf(frame)
    for (let bin = 0; bin < powers.length; bin++) powers[bin] = spectrum[2 * bin] ** 2 + spectrum[2 * bin + 1] ** 2
    return powers
  }
}
