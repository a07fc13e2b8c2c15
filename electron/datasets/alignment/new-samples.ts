// Does to new data what was done to a model's training data: each subject, session or recording by itself.
import { availableParallelism } from 'node:os'
import type { Alignment } from '#shared/alignment/alignment'
import { alignmentTitle } from '#shared/alignment/words'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
import type { Target } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import { openKernels } from '../../trainer/kernels/open'
import { signalsPath } from '../cache'
import type { RawSample } from '../formats/reader'
import { canonicalName } from '../names'
import { personsIn, sessionIn, subjectKey } from '../roles/subject-names'
import { keepsNames } from '../subjects'
import { alignSignals } from './align'
import { batchesOf, listBatches, whyTooSmall, type Batch, type Occasion } from './batches'

/** `label` is null where it is unknown. */
export type NewSample = Pick<RawSample, 'label' | 'group' | 'session' | 'recording' | 'origin'>
type Model = Pick<Target, 'input' | 'settings'>

/** Below this many samples, a batch's statistics are mostly those of the few that it happens to have. */
const FEW = 20

/** A window has a place in its file. A sample that has a file to itself has none. */
const recordingFileOf = ({ origin }: NewSample): string | undefined =>
  origin?.[1] === undefined ? undefined : origin[0]

function occasionsOf(samples: readonly NewSample[], model: Model): (sample: number) => Occasion {
  const given = samples.map((sample) => (sample.group ? canonicalName(sample.group) : recordingFileOf(sample)))
  const names = [...new Set(given)].filter((name) => name !== undefined)
  const mayMerge = !keepsNames(model.settings.data)
  const persons = mayMerge ? personsIn(names) : names
  const spellings = new Map(persons.map((person) => [mayMerge ? subjectKey(person) : person, person]))
  const subjects = new Map<string | undefined, Occasion>(
    names.map((name, place) => [
      name,
      mayMerge ? { subject: spellings.get(subjectKey(persons[place])), session: sessionIn(name) } : { subject: name },
    ]),
  )
  return (sample) => {
    const { session, recording } = samples[sample]
    const named = subjects.get(given[sample])
    // Two files that name no session may well be two.
    return {
      subject: named?.subject,
      session: named?.session ?? session ?? recordingFileOf(samples[sample]),
      recording,
    }
  }
}

function* warningsFor(batches: readonly Batch[], samples: readonly NewSample[], { by }: Alignment): Generator<Warning> {
  const small = batches.filter((batch) => batch.samples.length < FEW)
  if (small.length > 0) {
    const message = `The alignment is rough where it is estimated from few samples: ${listBatches(small)}. Give more of each ${by}'s data at once.`
    yield { code: 'aligned-on-few', message }
  }
  const alike = batches.filter(({ samples: own }) =>
    own.every((sample) => samples[sample].label !== null && samples[sample].label === samples[own[0]].label),
  )
  if (alike.length > 0) {
    const message = `Aligning samples that all have one label can erase what marks that label: ${listBatches(alike)}, of one label.`
    yield { code: 'aligned-on-one-label', message }
  }
}

/**
 * Aligns the converted signals in `folder` in place, if the model was trained on aligned data. `samples` are the ones that
 * are there, in their order, and `path` is where they were read from.
 */
export function alignNewSamples(
  path: string,
  folder: string,
  samples: readonly NewSample[],
  model: Model,
): { notes: string[]; warnings: Warning[] } {
  const { alignment } = model.input
  if (!alignment) return { notes: [], warnings: [] }
  const { by } = alignment
  const batches = batchesOf(samples.length, by, occasionsOf(samples, model))
  const fault = whyTooSmall(batches, alignment, model.input)
  if (fault) {
    throw new InputError(
      `${path}: this model's data is aligned first. Its ${fault} Give more of each ${by}'s data at once; it needs no labels.`,
    )
  }
  const members = batches.map((batch) => batch.samples)
  alignSignals(signalsPath(folder), members, alignment, openKernels(availableParallelism()).kernels)

  const which = batches.some(({ name }) => name)
    ? `each ${by} by its own samples, where ${listBatches(batches)}`
    : `all ${plural(samples.length, 'sample')} together, as one ${by}'s, since the data names none`
  const note = `Aligned by ${alignmentTitle(alignment)}, as in training: ${which}. So each prediction depends on the other samples, which should have a mix of labels like the training data's.`
  return { notes: [note], warnings: [...warningsFor(batches, samples, alignment)] }
}
