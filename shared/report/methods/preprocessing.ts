// What happened to signals and images on their way to the model.
import { alignmentMethod } from '../../alignment/words'
import type { AugmentationName } from '../../experiment/catalogue'
import { melFloorAfter } from '../../experiment/mel'
import type { Settings } from '../../experiment/schema'
import type { ImageAugmentation } from '../../experiment/signals'
import { plural } from '../../format'
import type { Run } from '../../runs/run'
import { listOf, sampleNoun } from '../words'

/** As in "band-pass filtered at 1–40 Hz (…)". */
export function filterWords({ preprocess: { filter, bands = [], bandStop } }: Settings): string | undefined {
  if (!filter) return undefined
  const kind = {
    iir: 'causal third-order Butterworth filter',
    fir: 'causal FIR filter of 101 taps, Hamming window',
    fft: 'by zeroing Fourier coefficients',
  }[filter]
  if (!bandStop && bands.length === 2 && bands[0] === 0) return `low-pass filtered at ${bands[1]} Hz (${kind})`
  const pairs = bands.flatMap((edge, index) => (index % 2 ? `${bands[index - 1]}–${edge}` : []))
  return `band-${bandStop ? 'stop' : 'pass'} filtered at ${listOf(pairs)} Hz (${kind})`
}

const scaling = ({ preprocess }: Settings, noun: string): string =>
  ({
    standardize: "each channel was standardised with the mean and SD of the fold's training set",
    'per-feature': "each feature was standardised with the mean and SD of the fold's training set",
    'z-score': `each channel of each ${noun} was scaled to zero mean and unit SD`,
    maxmin: `each channel of each ${noun} was centred and divided by its largest absolute value`,
    '5_95': `each channel of each ${noun} was scaled so that its 5th and 95th percentiles were −1 and 1`,
    none: 'the values were not normalised',
  })[preprocess.normalize]

function waveletWords({ wavelet, waveletBands = [] }: Settings['preprocess']): string | undefined {
  const levels = waveletBands.length - 1
  const kept = waveletBands.flatMap((isKept, place) => {
    if (!isKept) return []
    return place === 0 ? `A${levels}` : `D${levels + 1 - place}`
  })
  return wavelet && `reconstructed from the bands ${listOf(kept)} of a ${levels}-level ${wavelet} wavelet decomposition`
}

function transforming({ preprocess }: Settings, filtering: string | undefined, noun: string): string | undefined {
  const { crop, decimate, spectrum, stftSize, stftHop, stftScale, cwtScales, melBands, melHighest } = preprocess
  const steps = listOf([
    filtering,
    waveletWords(preprocess),
    crop !== undefined &&
      crop > 0 &&
      `cropped to ${crop < 1 ? `${Number((100 * crop).toPrecision(6))}% of its length` : plural(crop, 'point')} (at random in training, centrally otherwise)`,
    decimate !== undefined && decimate > 1 && `decimated by a factor of ${decimate}`,
    spectrum === 'stft' &&
      `converted to short-time Fourier magnitudes (Hann window of ${stftSize} points, hop of ${stftHop}, ${stftScale} scale)`,
    spectrum === 'mel' &&
      `converted to a log-mel spectrogram (Hann window of ${stftSize} points, hop of ${stftHop}, ${melBands} bands on Slaney's scale up to ${melHighest} Hz, decimal logarithm of the power plus ${melFloorAfter(preprocess.normalize).toExponential()})`,
    spectrum === 'cwt' &&
      `converted to continuous wavelet magnitudes (complex Gaussian wavelet of order 8, ${cwtScales} scales)`,
  ])
  return steps ? `each ${noun} was then ${steps}` : undefined
}

const AUGMENTED_BY: Record<AugmentationName, string> = {
  scale: 'time stretching',
  warp: 'time warping',
  spike: 'added spikes',
  step: 'level shifts',
  slope: 'added ramps',
  white: 'white noise',
  pink: 'pink noise',
  blue: 'blue noise',
  brown: 'brown noise',
  violet: 'violet noise',
  app: 'amplitude and phase perturbation',
  aaft: 'amplitude-adjusted Fourier surrogates',
  iaaft: 'iterated amplitude-adjusted Fourier surrogates',
  flip: 'time reversal',
}

const augmenting = ({ augment }: Settings): string | undefined =>
  augment?.methods?.length
    ? `training data only was augmented by ${listOf(augment.methods.map((name) => AUGMENTED_BY[name]))} (noise level ${augment.level})`
    : undefined

const IMAGES_AUGMENTED_BY: Record<ImageAugmentation, string> = {
  shift: 'random shifts of up to an eighth of each side',
  mirror: 'random horizontal flips',
  upend: 'random vertical flips',
}

const augmentingImages = ({ augment }: Settings): string | undefined =>
  augment?.images?.length
    ? `training data only was augmented by ${listOf(augment.images.map((name) => IMAGES_AUGMENTED_BY[name]))}`
    : undefined

/** Recordings are filtered whole, before all of these. Other samples are filtered before an alignment, or else after scaling. */
export function describePreprocessing(run: Run): (string | undefined)[] {
  const { settings } = run
  const { alignment } = run.data
  const noun = sampleNoun(run)
  const filtering = settings.data.window === undefined ? filterWords(settings) : undefined
  return [
    alignment && filtering && `each ${noun} was ${filtering}`,
    alignment && alignmentMethod(alignment),
    scaling(settings, noun),
    transforming(settings, alignment ? undefined : filtering, noun),
    augmenting(settings),
    augmentingImages(settings),
  ]
}
