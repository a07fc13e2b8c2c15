// Applies preprocessing steps, and in training the augmentations, to samples.
import { range } from '#shared/arrays'
import type { SampleShape } from '#shared/samples/dataset'
import type { Settings } from '#shared/experiment/schema'
import { randomFor, type RandomKey } from '#shared/random'
import { augmentWith, chooseAugmentations } from './augment'
import { augmentImage } from './image-augment'
import { cwtFor } from '../dsp/cwt'
import { filterFor } from '../dsp/filters'
import { melFor } from '../dsp/mel'
import { meanAndVariance } from '../dsp/statistics'
import { stftFor } from '../dsp/stft'
import { waveletFilter } from '../dsp/wavelets'
import { FLAT_SPAN, LARGEST_NORMALISED, PERCENTILES, shapeAfter, type PreprocessStep, type StepOf } from './preprocess'

/** May change the row in place. */
type RowStep = (row: Float32Array, channel: number) => Float32Array

/** A flat channel is only centred. */
function rescale(values: Float32Array, centre: number, spread: number): Float32Array {
  const factor = spread > 0 ? 1 / spread : 1
  for (let i = 0; i < values.length; i++) values[i] = (values[i] - centre) * factor
  return values
}

const STEPS: { [Kind in PreprocessStep['kind']]: (step: StepOf<Kind>, length: number) => RowStep } = {
  standardize:
    ({ mean, sd, isPerFeature }) =>
    (row, channel) =>
      isPerFeature
        ? row.map((value, at) => (value - mean[at]) / (sd[at] || 1))
        : rescale(row, mean[channel], sd[channel]),
  'z-score': () => (row) => {
    const { mean, variance } = meanAndVariance(row)
    return rescale(row, mean, Math.sqrt(variance))
  },
  maxmin: () => (row) =>
    rescale(
      row,
      meanAndVariance(row).mean,
      row.reduce((most, value) => Math.max(most, Math.abs(value)), 0),
    ),
  '5_95': () => (row) => {
    const sorted = row.toSorted()
    const [low, high] = PERCENTILES.map((share) => sorted[Math.floor(share * row.length)])
    return rescale(row, (low + high) / 2, (high - low) / 2 || FLAT_SPAN).map((value) =>
      Math.max(-LARGEST_NORMALISED, Math.min(LARGEST_NORMALISED, value)),
    )
  },
  filter: (step) => filterFor(step, step.rate),
  wavelet: ({ name, keep }, length) => waveletFilter(name, keep, length),
  crop:
    ({ length }) =>
    (row) =>
      row.subarray((row.length - length) >> 1).subarray(0, length),
  decimate:
    ({ every }) =>
    (row) =>
      row.filter((_, point) => point % every === 0),
  stft: stftFor,
  mel: melFor,
  cwt: ({ scales }, length) => cwtFor(scales, length),
}

const rowStep = <Kind extends PreprocessStep['kind']>(step: StepOf<Kind> & { kind: Kind }, length: number): RowStep =>
  STEPS[step.kind](step, length)

/** Plain data, so that it can be handed to a worker. */
export interface Recipe {
  shape: SampleShape
  steps: PreprocessStep[]
  augment: Settings['augment']
}

const AFTER_AUGMENTATION: PreprocessStep['kind'][] = ['crop', 'decimate', 'stft', 'cwt', 'mel']
const COSTLY: PreprocessStep['kind'][] = ['5_95', 'filter', 'wavelet', 'stft', 'cwt', 'mel']

export const isCostly = ({ steps, augment }: Recipe): boolean =>
  Boolean(augment?.methods?.length) || steps.some(({ kind }) => COSTLY.includes(kind))

/** At a random place that all channels share. A row that is too short is repeated from its start. */
function cropAtRandom(rows: Float32Array[], length: number, share: number): Float32Array[] {
  const offset = Math.floor(share * Math.max(0, rows[0].length - length + 1))
  return rows.map((row) =>
    row.length >= length
      ? row.subarray(offset, offset + length)
      : new Float32Array(length).map((_, at) => row[at % row.length]),
  )
}

export class Pipeline {
  readonly output: SampleShape
  private readonly early: RowStep[] = []
  private readonly late: RowStep[] = []
  private readonly cropped: number

  constructor(readonly recipe: Recipe) {
    this.output = recipe.shape
    for (const step of recipe.steps) {
      ;(AFTER_AUGMENTATION.includes(step.kind) ? this.late : this.early).push(rowStep(step, this.output.length))
      this.output = shapeAfter(this.output, step)
    }
    this.cropped = recipe.steps.find((step) => step.kind === 'crop')?.length ?? recipe.shape.length
  }

  /** Whether a training batch has draws. */
  get isRandom(): boolean {
    const { augment, shape } = this.recipe
    return Boolean(augment?.methods?.length || augment?.images?.length) || this.cropped < shape.length
  }

  /** `read` gives a row's raw values, which get changed. With a `key` this is a training batch, whose draws it names. */
  batch(size: number, read: (row: number) => Float32Array, key?: RandomKey): Float32Array {
    const { shape, augment } = this.recipe
    const through = (steps: RowStep[], rows: Float32Array[]): Float32Array[] =>
      rows.map((row, channel) => steps.reduce((values, step) => step(values, channel), row))
    const methods = key && augment?.methods ? chooseAugmentations(augment.methods, key) : []
    const batch = new Float32Array(size * this.output.channels * this.output.length)
    for (let index = 0; index < size; index++) {
      const raw = read(index)
      let rows = through(
        this.early,
        range(shape.channels).map((at) => raw.subarray(at * shape.length, (at + 1) * shape.length)),
      )
      if (key && shape.image && augment?.images?.length) {
        rows = augmentImage(augment.images, rows, shape.image, randomFor(...key, index, 'image'))
      }
      if (key && (methods.length > 0 || this.cropped < shape.length)) {
        rows = augmentWith(methods, rows, augment?.level ?? 1, [...key, index])
        rows = cropAtRandom(rows, this.cropped, randomFor(...key, index, 'crop').uniform())
      }
      through(this.late, rows).forEach((row, channel) =>
        batch.set(row, (index * shape.channels + channel) * row.length),
      )
    }
    return batch
  }
}
