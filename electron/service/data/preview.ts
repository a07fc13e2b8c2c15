// One sample on its way to the model, for the form.
import type { Alignment } from '#shared/alignment/alignment'
import type { Parsed } from '#shared/api/contract'
import type { DataFacts } from '#shared/api/trainer'
import { range, spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { taskFor } from '#shared/experiment/applies'
import type { Experiment, Settings } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { datasetKindOf, type Preview } from '#shared/samples/dataset'
import { DATASET_KINDS } from '#shared/samples/kinds'
import { Signals, signalsPath } from '../../datasets/cache'
import { binsOf, magnitudesOf, spectrumOf } from '../../datasets/dsp/fourier'
import { meanAndVariance } from '../../datasets/dsp/statistics'
import { labelNamesOf } from '../../datasets/labels/targets'
import { Pipeline } from '../../datasets/signals/pipeline'
import { MOST_CHANNELS, pictureOf, sketchOf, withPlotter } from '../../datasets/signals/plots'
import { fitStandardize, inputShape, stepsFor, type PreprocessStep } from '../../datasets/signals/preprocess'
import { removeTemporary } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import type { ServiceContext } from '../context'
import { settle } from '../planning/settle'
import { batchesIn } from './aligning'
import { openDataset, type OpenDataset } from './open-data'

const MOST_POINTS = { ofSound: 2 ** 21, ofOthers: 2 ** 17 }
const FITTED_VALUES = 2 ** 22
const FITTED_SAMPLES = 200
const ALIGNED_SAMPLES = 60
const BINS = 200

const isSpectrum = ({ kind }: PreprocessStep): boolean => ['decimate', 'stft', 'cwt', 'mel'].includes(kind)

/** Without the mean, which would dwarf the rest. The highest of each stretch of bins, so that a narrow peak shows. */
function amplitudesOf(row: Float32Array): number[] {
  const { mean } = meanAndVariance(row)
  const all = magnitudesOf(spectrumOf(row.map((value) => value - mean)), binsOf(row.length))
  const count = Math.min(BINS, all.length)
  const edge = (index: number): number => Math.floor((index * all.length) / count)
  return range(count).map((index) => (2 * Math.max(...all.subarray(edge(index), edge(index + 1)))) / row.length)
}

function readSamples(folder: string, samples: readonly number[]): Float32Array {
  const signals = new Signals(signalsPath(folder))
  try {
    const size = signals.channels * signals.length
    const values = new Float32Array(samples.length * size)
    samples.forEach((sample, place) => values.set(signals.read(sample), place * size))
    return values
  } finally {
    signals.close()
  }
}

/** `raw` is the sample as it was read. In `folder` it may have been aligned. */
function previewOf(
  settings: Settings,
  data: DataFacts,
  raw: Float32Array,
  { folder, sample, draw }: { folder: string; sample: number; draw: number },
): Omit<Preview, 'before'> {
  const signals = new Signals(signalsPath(folder))
  try {
    const count = Math.min(signals.samples, FITTED_SAMPLES, Math.ceil(FITTED_VALUES / (data.channels * data.length)))
    const steps = stepsFor(settings, data, () =>
      fitStandardize(signals, spreadOver(signals.samples, count), settings.preprocess.normalize),
    )
    const shape = { channels: Math.min(data.channels, MOST_CHANNELS), length: data.length, image: data.image }
    const early = new Pipeline({ shape, steps: steps.filter((step) => !isSpectrum(step)), augment: settings.augment })
    const after = early.batch(1, () => signals.read(sample), ['preview', draw])
    const late = new Pipeline({
      shape: { ...early.output, channels: 1 },
      steps: steps.filter(isSpectrum).map((step) => (step.kind === 'mel' ? { ...step, isImage: true } : step)),
      augment: undefined,
    })
    const { image } = late.output
    const preview = { after: sketchOf(after, early.output), input: inputShape(settings, data) }
    if (data.image) return preview
    const frequencies = {
      before: amplitudesOf(raw.subarray(0, data.length)),
      after: amplitudesOf(after.subarray(0, early.output.length)),
      highest: (data.rate ?? 1) / 2,
      isInHertz: data.rate !== undefined,
    }
    // But for the CWT, the first row is the lowest frequency, which belongs at the bottom.
    const picture =
      image &&
      pictureOf(
        late.batch(1, () => after),
        image,
      )
    return {
      ...preview,
      frequencies,
      spectrum: settings.preprocess.spectrum === 'cwt' ? picture : picture?.toReversed(),
    }
  } finally {
    signals.close()
  }
}

/** The sample comes first, and then a few others of its batch, aligned by those alone. Writes them into `folder`. */
async function alignFew(
  { library, workspace }: ServiceContext,
  experiment: Experiment,
  data: OpenDataset,
  alignment: Alignment,
  { sample, folder }: { sample: number; folder: string },
): Promise<void> {
  const batch = batchesIn(experiment, data, alignment).find(({ samples }) => samples.includes(sample))?.samples ?? []
  const count = Math.min(batch.length, ALIGNED_SAMPLES, Math.ceil(FITTED_VALUES / (data.channels * data.length)))
  const chosen = [...new Set([sample, ...spreadOver(batch.length, count).map((place) => batch[place])])]
  const values = readSamples(workspace.datasetFolder(data.fingerprint), chosen)
  writeNpy(signalsPath(folder), values, [chosen.length, data.channels, data.length])
  await library.alignLoose(folder, chosen.length, alignment)
}

/**
 * Standardising is fitted on a few samples of all the data, alignment on a few of the sample's batch, and a recording's
 * filter is applied to the window alone.
 */
export async function previewSample(
  context: ServiceContext,
  { experiment, draw }: Parsed<'previewSample'>,
): Promise<Preview> {
  const { unfiltered, ...data } = await openDataset(context, experiment, 'data', experiment.data.path, true)
  if (!DATASET_KINDS[datasetKindOf(data)].hasPlots) throw new InputError('Only signals and images have such a preview.')
  const mostPoints = data.conventions?.sound ? MOST_POINTS.ofSound : MOST_POINTS.ofOthers
  if (data.length > mostPoints) {
    throw new InputError(`There is a preview for up to ${formatCount(mostPoints)} points a channel.`)
  }
  const settings = settle({ ...experiment, task: taskFor(experiment, data) }, data, {
    ...experiment.split,
    by: 'random',
    folds: 1,
  })
  const folder = context.workspace.datasetFolder(data.fingerprint)
  const sample = Math.floor(((draw * 0.381966) % 1) * data.samples)
  const names = { ...labelNamesOf(data), groups: data.groups.map(({ name }) => name) }
  const before = withPlotter(folder, data.index, names, (plot) => plot(sample))

  const raw = readSamples(folder, [sample])
  const { alignment } = data
  if (!alignment) return { before, ...previewOf(settings, data, raw, { folder, sample, draw }) }
  const scratch = context.workspace.owners.temporaryFolder('dataset')
  try {
    await alignFew(context, experiment, data, alignment, { sample, folder: scratch })
    const facts = { ...data, unfiltered: alignment.filter && unfiltered }
    return { before, ...previewOf(settings, facts, raw, { folder: scratch, sample: 0, draw }) }
  } finally {
    removeTemporary(scratch)
  }
}
