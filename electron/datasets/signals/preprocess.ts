// Preprocessing as a list of steps. They are plain data, so that they can be stored with the weights and exported.
import { product } from '#shared/arrays'
import { shapeOf, type SampleShape } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import { takesImages } from '#shared/experiment/applies'
import type { Filter, Normalisation, WaveletName } from '#shared/experiment/catalogue'
import { croppedLength, USUAL } from '#shared/experiment/defaults'
import { melFloorAfter, type Mel } from '#shared/experiment/mel'
import type { Experiment, Settings } from '#shared/experiment/schema'
import { plural } from '#shared/format'
import type { DataFacts } from '#shared/api/trainer'
import { threeOf } from '#shared/samples/volumes'
import type { Signals } from '../cache'
import { checkFilter } from '../dsp/filters'
import { melShape } from '../dsp/mel'
import { meanAndVariance } from '../dsp/statistics'
import { stftShape, type Stft } from '../dsp/stft'

/** With a value for each channel, or for each feature of a row. */
export type Standardize = { kind: 'standardize'; mean: number[]; sd: number[]; isPerFeature?: boolean }

export type PreprocessStep =
  | Standardize
  | { kind: 'z-score' }
  | { kind: 'maxmin' }
  | { kind: '5_95' }
  | ({ kind: 'filter'; rate: number } & Filter)
  | { kind: 'wavelet'; name: WaveletName; keep: number[] }
  /** Augmentation comes just before this, or at the end. */
  | { kind: 'crop'; length: number }
  | { kind: 'decimate'; every: number }
  | ({ kind: 'stft' } & Stft)
  | { kind: 'cwt'; scales: number }
  /** For a 2D model each channel becomes a picture. For any other, each band becomes a channel. */
  | ({ kind: 'mel'; isImage: boolean } & Mel)

export type StepOf<Kind extends PreprocessStep['kind']> = Extract<PreprocessStep, { kind: Kind }>

export const PERCENTILES = [0.05, 0.95]
export const LARGEST_NORMALISED = 100
export const FLAT_SPAN = 1e-6

/** Reads the training samples and no others. */
export function fitStandardize(
  signals: Signals,
  training: readonly number[],
  normalize: Normalisation = 'standardize',
): Standardize {
  const isPerFeature = normalize === 'per-feature'
  const { channels, length } = isPerFeature ? { channels: signals.length, length: 1 } : signals
  const mean = new Array<number>(channels).fill(0)
  const squares = new Array<number>(channels).fill(0)
  const values = new Float32Array(channels * length)
  training.forEach((sample, seen) => {
    signals.read(sample, values)
    // Welford's update over the samples' means, which stays exact for signals with a large offset.
    for (let channel = 0; channel < channels; channel++) {
      const own = meanAndVariance(values.subarray(channel * length, (channel + 1) * length))
      const gap = own.mean - mean[channel]
      mean[channel] += gap / (seen + 1)
      squares[channel] += own.variance + gap * (own.mean - mean[channel])
    }
  })
  return {
    kind: 'standardize',
    mean,
    sd: squares.map((total) => Math.sqrt(total / training.length)),
    ...(isPerFeature && { isPerFeature }),
  }
}

export const filterOf = ({ filter, bands = [], bandStop = false }: Experiment['preprocess']): Filter | undefined =>
  filter && { method: filter, bands, isStop: bandStop }

function refuseForImages({
  preprocess: { normalize, ...others },
  augment,
}: Pick<Settings, 'preprocess' | 'augment'>): void {
  const [key] = [
    ...Object.keys(others).map((name) => `preprocess.${name}`),
    ...(augment?.methods?.length ? ['augment.methods'] : []),
  ]
  if (key) throw new InputError(`${key} is for signals, and this dataset has images.`)
}

type Preparing = Pick<Settings, 'preprocess' | 'augment' | 'model'>

function melStep(settings: Preparing, rate: number | undefined): StepOf<'mel'> {
  if (rate === undefined) throw new InputError('A mel spectrum needs the sampling rate. Set data.rate, in Hz.')
  const { stftSize: size = 0, stftHop: hop = 0, melBands: bands = 0, melHighest: highest = 0 } = settings.preprocess
  if (highest > rate / 2) {
    throw new InputError(`preprocess.melHighest (${highest}) may be up to half the sampling rate, ${rate / 2} Hz.`)
  }
  if (bands > size / 2) {
    throw new InputError(`preprocess.melBands (${bands}) may be up to half of preprocess.stftSize (${size}).`)
  }
  const floor = melFloorAfter(settings.preprocess.normalize)
  return { kind: 'mel', rate, highest, size, hop, bands, floor, isImage: takesImages(settings) }
}

/** Those after the normalisation, which are never fitted. Refuses settings that do not suit the data. */
export function fixedSteps(settings: Preparing, data: DataFacts): PreprocessStep[] {
  if (data.image) refuseForImages(settings)
  else if (settings.augment?.images?.length) {
    throw new InputError('augment.images is for images, and this dataset has signals.')
  }
  if (settings.preprocess.normalize === 'per-feature' && (data.image || data.channels > 1)) {
    throw new InputError('preprocess.normalize: per-feature is for a table with one row a sample. Use standardize.')
  }
  const { wavelet, waveletBands = USUAL.waveletBands, crop, decimate = 1, spectrum, ...rest } = settings.preprocess
  const { stftSize: size = 0, stftHop: hop = 0, stftScale, cwtScales = USUAL.cwtScales } = rest
  const { rate } = data
  const filter = filterOf(settings.preprocess)
  const length = croppedLength(crop, data.length)
  const steps: PreprocessStep[] = []
  if (filter && data.unfiltered === undefined) {
    if (rate === undefined) throw new InputError('A filter needs the sampling rate. Set data.rate, in Hz.')
    checkFilter(filter, rate, data.length)
    steps.push({ kind: 'filter', rate, ...filter })
  }
  if (wavelet && !waveletBands.includes(1)) throw new InputError('preprocess.waveletBands keeps no band.')
  if (wavelet) steps.push({ kind: 'wavelet', name: wavelet, keep: waveletBands })
  if (length > data.length) {
    throw new InputError(`preprocess.crop is ${crop}, but a sample has only ${plural(data.length, 'point')}.`)
  }
  if (crop !== undefined) steps.push({ kind: 'crop', length })
  if (decimate > 1) steps.push({ kind: 'decimate', every: decimate })
  if (spectrum === 'mel') steps.push(melStep(settings, rate))
  if ((spectrum === 'stft' || spectrum === 'mel') && (size % 2 > 0 || hop > size)) {
    throw new InputError(`preprocess.stftSize (${size}) must be even, and no less than preprocess.stftHop (${hop}).`)
  }
  if (spectrum === 'stft') steps.push({ kind: 'stft', size, hop, isLog: stftScale !== 'linear' })
  if (spectrum === 'cwt') steps.push({ kind: 'cwt', scales: cwtScales })
  return steps
}

export const isFitted = (normalize: Normalisation): normalize is 'standardize' | 'per-feature' =>
  normalize === 'standardize' || normalize === 'per-feature'

/** `fit` is only called for a normalisation that has to be fitted. */
export function stepsFor(settings: Preparing, data: DataFacts, fit: () => Standardize): PreprocessStep[] {
  // A volume is normalised whole, before there is a patch.
  if (data.volumes) return []
  const { normalize } = settings.preprocess
  const first = normalize === 'none' ? [] : [isFitted(normalize) ? fit() : { kind: normalize }]
  return [...first, ...fixedSteps(settings, data)]
}

export function shapeAfter(shape: SampleShape, step: PreprocessStep): SampleShape {
  const { channels, length } = shape
  if (step.kind === 'crop') return { channels, length: step.length }
  if (step.kind === 'decimate') return { channels, length: Math.ceil(length / step.every) }
  if (step.kind === 'mel') {
    const [bands, frames] = melShape(step, length)
    return step.isImage
      ? { channels, length: bands * frames, image: [bands, frames] }
      : { channels: channels * bands, length: frames }
  }
  if (step.kind !== 'stft' && step.kind !== 'cwt') return shapeOf(shape)
  const image =
    step.kind === 'stft' ? stftShape(step, length) : ([step.scales - 1, step.scales - 1] as [number, number])
  return { channels, length: image[0] * image[1], image }
}

/** What the model gets. */
export function inputShape(settings: Preparing & Pick<Settings, 'segment'>, data: DataFacts): SampleShape {
  if (!settings.segment?.patch) return fixedSteps(settings, data).reduce(shapeAfter, shapeOf(data))
  const sides = settings.segment.patch
  const patch = sides.length === 1 ? threeOf(sides) : sides
  return { channels: data.channels, length: product(patch), patch }
}

/** In Hz, of what the model gets: for a mel spectrum, that of its frames. */
export const inputRate = ({ preprocess }: Preparing, { rate }: DataFacts): number | undefined =>
  rate && preprocess.spectrum === 'mel' ? rate / (preprocess.stftHop ?? 1) : rate

/** What an export takes. */
export const rawShape = (settings: Settings, data: DataFacts): SampleShape =>
  data.volumes ? inputShape(settings, data) : shapeOf(data)
