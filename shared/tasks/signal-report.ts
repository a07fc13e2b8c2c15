// What the reports of all the tasks on signals and images say alike.
import type { Alignment } from '../alignment/alignment'
import { alignmentMethod, alignmentSteps } from '../alignment/words'
import type { Filter } from '../experiment/catalogue'
import type { Settings } from '../experiment/schema'
import { valueToText } from '../experiment/settings'
import { formatCount, formatMetric, plural } from '../format'
import { listOf } from '../report/words'
import type { ExportFacts, Prediction } from '../runs/export'
import { highestOf } from '../samples/dataset'
import { metricWords, type MetricName } from '../scores/metrics'
import type { TaskReport } from './report'

export function describeFilter({ method, bands, isStop }: Filter): string {
  const kind = {
    iir: 'a causal Butterworth filter of order 3',
    fir: 'a causal FIR filter of 101 taps',
    fft: 'an FFT filter',
  }[method]
  const pairs = bands.flatMap((edge, index) => (index % 2 ? `${bands[index - 1]} to ${edge}` : []))
  return `${kind} that ${isStop ? 'stops' : 'passes'} ${pairs.join(' and ')} Hz`
}

function preprocessing({ preprocess, data }: Settings, alignment?: Alignment): string {
  const {
    normalize,
    filter,
    bands = [],
    bandStop = false,
    wavelet,
    waveletBands,
    crop,
    decimate,
    spectrum,
  } = preprocess
  const filtering = filter && describeFilter({ method: filter, bands, isStop: bandStop })
  const scaling = {
    standardize: "each channel was standardised by the mean and sd of the fold's training samples",
    'per-feature': "each feature was standardised by the mean and sd of the fold's training samples",
    'z-score': 'each channel of each sample was scaled to mean 0 and sd 1',
    maxmin: 'each channel of each sample was centred and divided by its largest absolute value',
    '5_95': 'each channel of each sample was scaled so that its 5th and 95th percentiles were −1 and 1',
    none: 'the values were not normalised',
  }[normalize]
  const ofEachSample = filtering && data.window === undefined && `each sample went through ${filtering}`
  const inOrder = alignment ? [ofEachSample, alignmentMethod(alignment), scaling] : [scaling, ofEachSample]
  return [
    filtering && data.window !== undefined && `whole recordings went through ${filtering}`,
    ...inOrder,
    wavelet && `it was rebuilt from the bands ${valueToText(waveletBands)} of a ${wavelet} decomposition`,
    crop &&
      `it was cropped to ${crop < 1 ? `${crop} of its length` : plural(crop, 'point')}, at random in training and in the middle otherwise`,
    decimate && decimate > 1 && `one point in ${decimate} was kept`,
    spectrum === 'stft' &&
      `the model got STFT magnitudes (Hann window of ${preprocess.stftSize}, hop ${preprocess.stftHop}, ${preprocess.stftScale} scale)`,
    spectrum === 'cwt' && `the model got CWT magnitudes (cgau8, ${preprocess.cwtScales} scales)`,
  ]
    .filter(Boolean)
    .join('; then ')
}

const augmenting = ({ augment }: Settings): string | undefined =>
  augment?.methods?.length
    ? `training samples were augmented by ${listOf(augment.methods)}, at a noise level of ${augment.level}`
    : undefined

/** What no graph can do, since it comes before there is a sample of the right shape, or takes a batch of them. */
function stepsOutside({
  input: { recordingFilter, samplingRate, lengthRule, channels, length, alignment },
  data: { conventions },
  settings,
}: ExportFacts): string[] {
  const { window } = settings.data
  const fitting = {
    pad: 'pad a shorter sample with its last values',
    resample: 'stretch a sample linearly',
    cut: 'cut a longer sample',
    refuse: '',
  }
  return [
    conventions?.units && `give the channels in ${[...new Set(conventions.units)].filter(Boolean).join(' and ')}`,
    window !== undefined && `bring the recording to ${samplingRate} Hz`,
    conventions?.band && `low-pass it at ${highestOf(conventions.band)} Hz`,
    recordingFilter && `apply ${describeFilter(recordingFilter)} to the whole of it`,
    window !== undefined && `cut it into windows of ${window} s`,
    lengthRule && `${fitting[lengthRule]} to ${length} points`,
    ...(alignment
      ? alignmentSteps(alignment, { channels, length }, alignment.filter && describeFilter(alignment.filter))
      : []),
  ].filter((step) => typeof step === 'string')
}

export const signalReport = {
  preparation: ({ settings, data }) => [preprocessing(settings, data.alignment), augmenting(settings)],
  stepsOutside,
} satisfies Partial<TaskReport>

/** For a task whose new samples may come with labels. `metrics` are those that are told. */
export function summariseLabelled({ samples, labelled, metrics }: Prediction, told: readonly MetricName[]): string {
  const count = `Predicted ${plural(samples, 'sample')}.`
  if (!metrics) return count
  const which = labelled < samples ? `On the ${formatCount(labelled)} with a known label` : 'By their labels'
  const scores = told.map(
    (metric, place) => `the ${metricWords(metric)}${place === 0 ? ' is' : ''} ${formatMetric(metric, metrics[metric])}`,
  )
  return `${count} ${which}, ${listOf(scores)}.`
}
