// One sample on its way to the model, for the form.
import type { Parsed } from '#shared/api/contract'
import { range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { withTask } from '#shared/experiment/applies'
import { formatCount } from '#shared/format'
import { datasetKindOf, type Preview } from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { Signals, signalsPath } from '../../datasets/cache'
import { magnitudesOf, spectrumOf } from '../../datasets/dsp/fourier'
import { meanAndVariance } from '../../datasets/dsp/statistics'
import { labelNamesOf } from '../../datasets/labels/targets'
import { Pipeline } from '../../datasets/signals/pipeline'
import { MOST_CHANNELS, pictureOf, sketchOf, withPlotter } from '../../datasets/signals/plots'
import { fitStandardize, inputShape, stepsFor, type PreprocessStep } from '../../datasets/signals/preprocess'
import type { ServiceContext } from '../context'
import { settle } from '../planning/settle'
import { openDataset } from './open-data'

const MOST_POINTS = 2 ** 17
const FITTED_VALUES = 2 ** 22
const FITTED_SAMPLES = 200
const BINS = 200

const isSpectrum = ({ kind }: PreprocessStep): boolean => ['decimate', 'stft', 'cwt'].includes(kind)

/** Without the mean, which would dwarf the rest. The highest of each stretch of bins, so that a narrow peak shows. */
function amplitudesOf(row: Float32Array): number[] {
  const { mean } = meanAndVariance(row)
  const all = magnitudesOf(spectrumOf(row.map((value) => value - mean)), (row.length >> 1) + 1)
  const count = Math.min(BINS, all.length)
  const edge = (index: number): number => Math.floor((index * all.length) / count)
  return range(count).map((index) => (2 * Math.max(...all.subarray(edge(index), edge(index + 1)))) / row.length)
}

/** Standardising is fitted on a few samples of all the data, and a recording's filter is applied to the window alone. */
export async function previewSample(
  context: ServiceContext,
  { experiment, draw }: Parsed<'previewSample'>,
): Promise<Preview> {
  const { unfiltered, ...data } = await openDataset(context, experiment, 'data', experiment.data.path, true)
  if (!DATASET_KINDS[datasetKindOf(data)].hasPlots) throw new InputError('Only signals and images have such a preview.')
  if (data.length > MOST_POINTS) {
    throw new InputError(`There is a preview for up to ${formatCount(MOST_POINTS)} points a channel.`)
  }
  const settings = settle(withTask(experiment, data.labelKind), data, { ...experiment.split, by: 'random', folds: 1 })
  const folder = context.workspace.datasetFolder(data.fingerprint)
  const sample = Math.floor(((draw * 0.381966) % 1) * data.samples)
  const names = { ...labelNamesOf(data), groups: data.groups.map(({ name }) => name) }
  const before = withPlotter(folder, data.index, names, (plot) => plot(sample))

  const signals = new Signals(signalsPath(folder))
  try {
    const count = Math.min(data.samples, FITTED_SAMPLES, Math.ceil(FITTED_VALUES / (data.channels * data.length)))
    const steps = stepsFor(settings, data, () =>
      fitStandardize(signals, spreadOver(data.samples, count), settings.preprocess.normalize),
    )
    const shape = { channels: Math.min(data.channels, MOST_CHANNELS), length: data.length, image: data.image }
    const early = new Pipeline({ shape, steps: steps.filter((step) => !isSpectrum(step)), augment: settings.augment })
    const after = early.batch(1, () => signals.read(sample), ['preview', draw])
    const late = new Pipeline({
      shape: { ...early.output, channels: 1 },
      steps: steps.filter(isSpectrum),
      augment: undefined,
    })
    const { image } = late.output
    const preview = { before, after: sketchOf(after, early.output), input: inputShape(settings, data) }
    if (data.image) return preview
    const frequencies = {
      before: amplitudesOf(signals.read(sample).subarray(0, data.length)),
      after: amplitudesOf(after.subarray(0, early.output.length)),
      highest: (data.rate ?? 1) / 2,
      isInHertz: data.rate !== undefined,
    }
    // An STFT's first row is its lowest frequency, which belongs at the bottom.
    const picture =
      image &&
      pictureOf(
        late.batch(1, () => after),
        image,
      )
    return {
      ...preview,
      frequencies,
      spectrum: settings.preprocess.spectrum === 'stft' ? picture?.toReversed() : picture,
    }
  } finally {
    signals.close()
  }
}
