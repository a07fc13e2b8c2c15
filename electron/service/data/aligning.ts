// The alignment that an experiment asks of a dataset: its batches, its refusals and what the user must know of it.
import { ALIGNMENT_LIMITS, alignmentIn, mixesChannels, type Alignment } from '#shared/alignment/alignment'
import { InputError } from '#shared/errors'
import { taskOfDraft } from '#shared/experiment/applies'
import type { Experiment } from '#shared/experiment/schema'
import { formatCount, plural } from '#shared/format'
import { attributeWith } from '#shared/samples/attributes'
import type { DatasetEntry, SampleIndex, Warning } from '#shared/samples/dataset'
import { specOf } from '#shared/tasks/index'
import { batchesOf, whyTooSmall, type Batch } from '../../datasets/alignment/batches'
import { checkFilter } from '../../datasets/dsp/filters'
import { filterOf } from '../../datasets/signals/preprocess'
import { hasNamedFeatures } from '../planning/members'

export type Reading = Pick<Experiment, 'task' | 'data' | 'preprocess'> & Partial<Pick<Experiment, 'adapt'>>
type Indexed = DatasetEntry & { index: SampleIndex }

/** Undefined if the experiment asks for none. */
export function alignmentFor({ data, preprocess }: Reading, dataset: DatasetEntry): Alignment | undefined {
  const asked = alignmentIn(preprocess)
  if (!asked) return undefined
  if (dataset.image) throw new InputError('preprocess.align is for signals, and this dataset has images.')
  const isPerFeature = preprocess.normalize === 'per-feature' || hasNamedFeatures(dataset)
  if (mixesChannels(asked) && isPerFeature) {
    throw new InputError(
      `preprocess.align: ${asked.method} works on covariances between channels, and this is a table of features. Use standardize.`,
    )
  }
  if (mixesChannels(asked) && dataset.channels > ALIGNMENT_LIMITS.channels) {
    throw new InputError(
      `preprocess.align: ${asked.method} takes up to ${ALIGNMENT_LIMITS.channels} channels, and there are ${formatCount(dataset.channels)}. Use standardize, or fewer channels.`,
    )
  }
  const alignment = { ...asked, ...(isPerFeature && { isPerFeature }) }
  // Recordings have been filtered whole.
  const filter = data.window === undefined ? filterOf(preprocess) : undefined
  if (!filter) return alignment
  const { rate } = dataset
  if (rate === undefined) throw new InputError('A filter needs the sampling rate. Set data.rate, in Hz.')
  checkFilter(filter, rate, dataset.length)
  return { ...alignment, filter: { ...filter, rate } }
}

const HOW_TO_NAME: Record<Alignment['by'], string> = {
  subject: 'Name their column with data.group',
  session: 'Give a column the role of the session, or set preprocess.alignBy to subject',
  recording: 'Give a column the role of the recording, or set preprocess.alignBy to subject',
}

/** Beside a test or a target set, a file that names no subjects or sessions is taken for one. */
export function batchesIn({ data, adapt }: Reading, dataset: Indexed, alignment: Alignment): Batch[] {
  const { by } = alignment
  const { groups, attributes } = dataset.index
  const [session, recording] = (['session', 'recording'] as const).map((role) => attributeWith(role, attributes))
  const { path } = dataset.source
  if (!{ subject: groups, session, recording }[by] && data.test === undefined && adapt?.target === undefined) {
    throw new InputError(`preprocess.align aligns each ${by} by itself, and ${path} names none. ${HOW_TO_NAME[by]}.`)
  }
  const batches = batchesOf(dataset.samples, by, (sample) => ({
    subject: groups ? dataset.groups[groups[sample]].name : undefined,
    session: session?.values[session.codes[sample]],
    recording: recording?.values[recording.codes[sample]],
  }))
  const fault = whyTooSmall(batches, alignment, dataset)
  if (fault) throw new InputError(`${path}: ${fault} Leave those out, or do without preprocess.align.`)
  return batches
}

function hasOneLabel({ labels, targets }: SampleIndex, { samples }: Batch): boolean {
  const [first] = samples
  if (!targets) return samples.every((sample) => labels[sample] === labels[first])
  const width = targets.length / labels.length
  const rowOf = (sample: number): Float64Array => targets.subarray(sample * width, (sample + 1) * width)
  return samples.every((sample) => rowOf(sample).every((value, at) => value === targets[first * width + at]))
}

export function* alignmentWarnings(
  reading: Reading,
  { index }: Indexed,
  { by }: Alignment,
  batches: readonly Batch[],
): Generator<Warning> {
  yield {
    code: 'aligned-on-scored',
    message: `Each ${by} is aligned by all of its own samples, the scored and later ones included, without their labels. So the score holds given a whole batch of a ${by}'s data, with a mix of labels like that in training, and not for one sample at a time.`,
  }
  const alike = batches.filter((batch) => hasOneLabel(index, batch)).length
  if (alike > 0 && specOf({ task: taskOfDraft(reading) }).learns !== 'nothing') {
    yield {
      code: 'alignment-erases-label',
      message: `${formatCount(alike)} of the ${plural(batches.length, by)} ${alike > 1 ? 'have' : 'has'} only one label. Aligning removes differences between ${by}s, and so can erase the very signal that marks it. Compare with a run that has no preprocess.align.`,
    }
  }
}
