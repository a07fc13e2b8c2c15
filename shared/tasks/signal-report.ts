// What the reports of all the tasks on signals and images say alike.
import { alignmentSteps } from '../alignment/words'
import type { Filter } from '../experiment/catalogue'
import { formatCount, formatMetric, plural } from '../format'
import { describePreprocessing } from '../report/methods/preprocessing'
import { listOf } from '../report/words'
import type { ExportFacts, Prediction } from '../runs/export'
import { highestOf } from '../samples/dataset'
import { pictureSteps } from '../samples/pictures'
import { describeCoding, isSoundRate } from '../samples/sound'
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

const CLIP_FITTING = 'cut a longer clip, or pad a shorter one with zeros,'

/** What no graph can do, since it comes before there is a sample of the right shape, or takes a batch of them. */
function stepsOutside({
  input: { recordingFilter, samplingRate, lengthRule, channels, length, alignment },
  data: { conventions },
  settings,
}: ExportFacts): string[] {
  const { window } = settings.data
  const sound = conventions?.sound
  const fitting = {
    pad: sound ? CLIP_FITTING : 'pad a shorter sample with its last values',
    resample: 'stretch a sample linearly',
    cut: sound ? CLIP_FITTING : 'cut a longer sample',
    refuse: '',
  }
  return [
    ...(conventions?.pictures ? pictureSteps(conventions.pictures) : []),
    conventions?.units && `give the channels in ${[...new Set(conventions.units)].filter(Boolean).join(' and ')}`,
    sound && 'scale the sound so that full scale is 1, which for 16 bits is a division by 32768',
    sound?.coarsest && `round it to ${describeCoding(sound.coarsest)}`,
    sound?.coarsest && window === undefined && isSoundRate(sound.rate) && "subtract each channel's mean",
    (window !== undefined || sound) && `bring the recording to ${samplingRate} Hz`,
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
  preparation: describePreprocessing,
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
