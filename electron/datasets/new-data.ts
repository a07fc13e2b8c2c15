// Data for a trained model to predict: it must have the model's shape, and need not have labels.
import { createHash } from 'node:crypto'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Target } from '#shared/runs/export'
import type { DatasetInfo } from '#shared/samples/dataset'
import { alignNewSamples } from './alignment/new-samples'
import { shortHash } from './cache'
import { withReader } from './convert'
import { locateDataset } from './formats'
import type { Findings, RawSample, Source } from './formats/reader'
import { canonicalLabel } from './labels/cells'
import { renamerFor } from './labels/renaming'
import { doubtsAbout, refuseOtherOrder, refuseOtherRate, refuseOtherShape } from './prediction/checks'
import { classNamer, targetGiver } from './prediction/labels'
import { likeTraining } from './prediction/like-training'
import { sourceFor } from './prediction/source'
import { subjectsOf, type Identified } from './prediction/subjects'
import type { WindowUse } from './recordings/course'
import { NeedsWindow } from './recordings/recording'
import { writeSignals } from './signals/write'

/** A sample as the user gave it. Those without a problem are in the converted signals, in this order. */
export interface NewRow extends Pick<RawSample, 'label' | 'origin' | 'ids' | 'problem' | 'place'> {
  /** One for each of the targets that were asked for, if the row has them all. */
  targets?: number[]
  subject?: string
  session?: string
  recording?: string
  use?: Omit<WindowUse, 'twin'>
  /** Of the nearest window that training would have cut, if that is another. */
  twinHash?: number
}

export interface NewData extends Pick<DatasetInfo, 'notes' | 'warnings'> {
  path: string
  rows: NewRow[]
  hashes: number[]
  /** All that were read. */
  files: string[]
  /** For an annotation's label: what the rows would have, and whether the model can be scored on it. */
  meaningOf: (label: string) => Pick<NewRow, 'label' | 'targets'> & { isKnown: boolean }
}

/** Adding 0 turns −0 into 0, as in the values that are stored. */
const hashOf = (values: Float32Array): number =>
  shortHash(
    createHash('sha256')
      .update(values.map((value) => value + 0))
      .digest(),
  )

function rowOf({ label, origin, ids, problem, place, session, recording, use }: RawSample): NewRow {
  const row = { label, origin, ids, problem, place, session, recording }
  if (!use) return row
  const { twin, ...kept } = use
  return { ...row, recording: use.course.name, use: kept, twinHash: twin && hashOf(twin) }
}

function writeNewData(
  source: Source,
  samples: Iterable<RawSample>,
  findings: Findings,
  target: Target,
  folder: string,
  targetNames: readonly string[],
): Omit<NewData, 'files'> {
  const { path } = source
  const { classes } = target
  const most = Math.min(LIMITS.samples, Math.floor(LIMITS.predictedValues / (targetNames.length || classes.length)))
  const rows: NewRow[] = []
  const identities: Identified[] = []
  const hashes: number[] = []
  function* predictable(): Generator<RawSample> {
    for (const sample of samples) {
      const { group, origin, id, recording, place } = sample
      identities.push({ group, origin, id, recording })
      if (rows.push(rowOf(sample)) > most) {
        throw new InputError(`${place}: up to ${formatCount(most)} samples can be predicted at once. Split the data.`)
      }
      if (sample.problem) continue
      refuseOtherShape(path, sample, target, findings)
      yield sample
    }
    if (rows.length > 0 && hashes.length === 0) throw new InputError(`No sample can be predicted. ${rows[0].problem}`)
  }
  writeSignals(path, predictable(), folder, (_, digest) => void hashes.push(shortHash(digest)))
  refuseOtherOrder(path, findings, target)
  refuseOtherRate(path, findings, target)

  const nameOf = classNamer(classes)
  const targetsOf = targetGiver(targetNames, source, findings)
  // An empty cell is the empty set, but not in a column that has yet to be filled in.
  const hasLabels = rows.some(({ label }) => canonicalLabel(label ?? '') !== '')
  const knows = (label: string): boolean => source.forModel?.knows?.(label) ?? false
  const subjects = subjectsOf(identities, source, findings)
  rows.forEach((row, index) => {
    // To a model of several labels, any other annotation would pass for the empty set.
    if (hasLabels && (!row.use || knows(row.label ?? ''))) row.targets = targetsOf(row.label)
    row.label = nameOf(row.label)
    row.subject = subjects.at(index)
  })
  const rename = renamerFor(source.labelMap)
  function meaningOf(given: string): ReturnType<NewData['meaningOf']> {
    const label = rename(given) ?? given
    const isKnown = knows(given)
    return { label: nameOf(label), targets: isKnown ? targetsOf(label) : undefined, isKnown }
  }
  const converted = rows.flatMap((row, index) => {
    const { group, id, recording } = identities[index]
    // A name in a column may hold the session too, which `subject` has lost.
    const owner = group && !findings.areGroupsFiles ? group : (row.subject ?? group)
    return row.problem ? [] : { ...row, group: owner, id, recording }
  })
  const aligned = alignNewSamples(path, folder, converted, target)
  const notes = [...findings.notes, ...aligned.notes]
  const warnings = [...findings.warnings, ...doubtsAbout(source, findings, target), ...aligned.warnings]
  return { path, rows, hashes, meaningOf, notes, warnings }
}

/** As its first window shows it. */
function rateOfRecording(asked: DataSource, target: Target, folder: string): number | undefined {
  const { values, channels, use } = withReader(
    sourceFor({ ...asked, window: 1 }, target, []),
    folder,
    (_, [first]) => first,
  )
  return use && Number((values.length / channels / (use.span[1] - use.span[0])).toPrecision(6))
}

function convertWith(asked: DataSource, target: Target, folder: string, targetNames: readonly string[]): NewData {
  function convert(given: DataSource): NewData {
    const source = sourceFor(given, target, targetNames)
    const located = locateDataset({ ...source, unlabelled: true })
    const data = withReader(
      source,
      folder,
      (settled, samples, findings) => writeNewData(settled, samples, findings, target, folder, targetNames),
      located,
    )
    return { ...data, files: located.files }
  }
  try {
    return convert(asked)
  } catch (error) {
    if (!(error instanceof NeedsWindow)) throw error
    // A model that learnt from ready-made windows still says how many points they have.
    const known = asked.rate ?? target.input.samplingRate
    const rate = known ?? rateOfRecording(asked, target, folder)
    if (rate === undefined) throw error
    const data = convert({ ...asked, window: target.input.length / rate })
    const message = `The model does not know the rate of its training data, so this recording is taken at its own ${rate} Hz. If they differ, give the training data's with --rate.`
    return known === null ? { ...data, warnings: [...data.warnings, { code: 'rate-assumed', message }] } : data
  }
}

/** Writes the signals into `folder`. */
export const convertNewData = (
  asked: DataSource,
  target: Target,
  folder: string,
  targetNames: readonly string[] = [],
): NewData => likeTraining(asked, target.settings.data, (source) => convertWith(source, target, folder, targetNames))
