// Data for a trained model to predict: it must have the model's shape, and need not have labels.
import { InputError } from '#shared/errors'
import { READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import { describeShape, formatCount, listSome } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Target } from '#shared/runs/export'
import { axesOf, type DatasetInfo, type SampleShape } from '#shared/samples/dataset'
import { TABLE_EXTENSIONS } from '../files/table'
import { shortHash } from './cache'
import { shapeOfRaw, withReader, writeSignals } from './convert'
import { holdsSamplesOnly } from './formats'
import { withoutUnits } from './formats/files/file-channels'
import { hasExtension } from './formats/format'
import type { Findings, RawSample, Source } from './formats/reader'
import { canonicalLabel, isMissingLabel, shownLabel } from './labels/cells'
import { cellReader, placesAmong, setReader } from './labels/targets'
import { foldedName, isMissingName } from './names'

/** A sample as the user gave it. Those without a problem are in the converted signals, in this order. */
export interface NewRow extends Pick<RawSample, 'label' | 'origin' | 'ids' | 'problem' | 'place'> {
  /** One for each of the targets that were asked for, if the row has them all. */
  targets?: number[]
}

export interface NewData extends Pick<DatasetInfo, 'notes' | 'warnings'> {
  path: string
  rows: NewRow[]
  hashes: number[]
}

function refuseOtherShape(path: string, sample: RawSample, { input }: Target, { notes }: Findings): void {
  const { channels, length, image } = shapeOfRaw(sample)
  if (channels === input.channels && length === input.length && image?.[0] === input.image?.[0]) return
  const shapeOf = (shape: SampleShape): string => `${describeShape(shape)}, [${axesOf(shape).join(', ')}]`
  let advice = ''
  if (channels === input.length && length === input.channels) advice = ' Its last two axes seem to be swapped.'
  else if (channels === 1 && length === input.channels * input.length) {
    advice = hasExtension(path, TABLE_EXTENSIONS)
      ? ` If a row has one channel after the other, set data.channels (--channels) to ${input.channels}.`
      : ' Give the channels an axis of their own.'
  }
  throw new InputError(
    `${sample.place}: this sample has ${shapeOf({ channels, length, image })}, but the model takes ${shapeOf(input)}.${advice} ${notes.join(' ')}`.trim(),
  )
}

function refuseOtherOrder(path: string, { columns, channelNames }: Findings, { data, input }: Target): void {
  const sorted = (names: readonly string[]): string => names.toSorted().join().toLowerCase()
  const theirs = channelNames ?? []
  const ours = input.channelOrder
  const areChannelsMoved = sorted(theirs) === sorted(ours) && theirs.join().toLowerCase() !== ours.join().toLowerCase()
  if (areChannelsMoved) {
    throw new InputError(
      `${path}: its channels are ${listSome(theirs, 12)}, but the model takes them as ${listSome(ours, 12)}.`,
    )
  }
  if (columns && columns.set === data.columns?.set && columns.order !== data.columns.order) {
    throw new InputError(
      `${path} has the signal columns of the training data, but in another order. Put them in the same order.`,
    )
  }
}

/** Those that are about one file, and so are never taken over from the training data. */
const OWN_OPTIONS = ['header', 'annotations', 'subject', 'length', 'layout', 'array']
const OF_RECORDINGS = ['window', 'stride', 'offset', 'pick']

function sourceFor(asked: DataSource, { classes, input, data, settings }: Target): Omit<Source, 'scratch'> {
  // Arrays and the like are windows already, whatever the model was trained on.
  const own = [...OWN_OPTIONS, ...(holdsSamplesOnly(asked.path) ? OF_RECORDINGS : [])]
  const inherited = READ_OPTION_NAMES.map(
    (name) => [name, asked[name] ?? (own.includes(name) ? undefined : settings.data[name])] as const,
  )
  const source = {
    ...(Object.fromEntries(inherited) as Partial<DataSource>),
    path: asked.path,
    like: data.conventions,
    // A model of 0.1.0 learnt from every column that its names left.
    literal: asked.literal ?? settings.data.literal ?? !data.conventions,
    forModel: {
      ...input,
      classes,
      columns: data.columns,
      given: READ_OPTION_NAMES.filter((name) => asked[name] !== undefined),
    },
  }
  const isRecording = source.window !== undefined
  return {
    ...source,
    ...((asked.lengths ?? input.lengthRule) && { lengths: asked.lengths ?? input.lengthRule, length: input.length }),
    ...(isRecording && {
      rate: source.rate ?? input.samplingRate ?? undefined,
      pick:
        source.pick ?? (input.areChannelsNamed && settings.data.window !== undefined ? input.channelOrder : undefined),
      filter: input.recordingFilter,
    }),
  }
}

/** It is read with the options of the training data, unless others are given. Writes the signals into `folder`. */
export const convertNewData = (
  asked: DataSource,
  target: Target,
  folder: string,
  targetNames: readonly string[] = [],
): NewData =>
  withReader(sourceFor(asked, target), folder, (source, samples, findings) =>
    writeNewData(source, samples, findings, target, folder, targetNames),
  )

/** `labels` are those of the rows, as they were read. */
function giveTargets(
  rows: NewRow[],
  labels: readonly (string | null)[],
  names: readonly string[],
  source: Source,
  found: Findings,
): void {
  const { labelNames = ['target'], labelDoubt } = found
  const separators = source.like?.setSeparators
  // An empty cell is the empty set, but not in a column that has yet to be filled in.
  if (names.length === 0 || !labels.some(Boolean)) return
  if (labelDoubt && !separators) throw new InputError(labelDoubt)
  const read = separators ? setReader(names, separators) : cellReader(labelNames.length, source.decimal)
  const places = separators ? [...names.keys()] : placesAmong(labelNames, names)
  labels.forEach((label, row) => {
    if (label === null || (label !== '' && isMissingLabel(label))) return
    const values = read(label)
    const targets = places.map((place) => values[place])
    if (targets.every(Number.isFinite)) rows[row].targets = targets
  })
}

function writeNewData(
  source: Source,
  samples: Iterable<RawSample>,
  findings: Findings,
  target: Target,
  folder: string,
  targetNames: readonly string[],
): NewData {
  const { path, window } = source
  const { classes, input } = target
  const most = Math.min(LIMITS.samples, Math.floor(LIMITS.predictedValues / (targetNames.length || classes.length)))
  const spellings = new Map(classes.map((name) => [foldedName(name), name]))
  const rows: NewRow[] = []
  const labels: (string | null)[] = []
  const hashes: number[] = []
  function* predictable(): Generator<RawSample> {
    for (const sample of samples) {
      const { origin, ids, problem, place } = sample
      const read = canonicalLabel(sample.label ?? '')
      labels.push(sample.label === null ? null : read)
      const given = isMissingLabel(read) ? '' : shownLabel(read).slice(0, LIMITS.labelLength)
      const label = classes.includes(given) ? given : (spellings.get(foldedName(given)) ?? given)
      if (rows.push({ label: isMissingName(label) ? null : label, origin, ids, problem, place }) > most) {
        throw new InputError(`${place}: up to ${formatCount(most)} samples can be predicted at once. Split the data.`)
      }
      if (problem) continue
      refuseOtherShape(path, sample, target, findings)
      yield sample
    }
    if (rows.length > 0 && hashes.length === 0) throw new InputError(`No sample can be predicted. ${rows[0].problem}`)
  }
  writeSignals(path, predictable(), folder, (_, digest) => void hashes.push(shortHash(digest)))
  refuseOtherOrder(path, findings, target)
  giveTargets(rows, labels, targetNames, source, findings)
  const warnings = [...findings.warnings]
  if (
    input.areChannelsNamed &&
    findings.channelNames &&
    withoutUnits(findings.channelNames).join().toLowerCase() !== withoutUnits(input.channelOrder).join().toLowerCase()
  ) {
    warnings.push({
      code: 'other-channels',
      message: `The channels are named ${listSome(findings.channelNames)}, and are taken for the model's ${listSome(input.channelOrder)}.`,
    })
  }
  if (input.recordingFilter && window === undefined) {
    const message =
      'The model was trained on recordings that were filtered before they were cut. These samples are taken as filtered already.'
    warnings.push({ code: 'not-filtered', message })
  }
  if (findings.rate !== undefined && input.samplingRate !== null && findings.rate !== input.samplingRate) {
    throw new InputError(`${path} is sampled at ${findings.rate} Hz, but the model takes ${input.samplingRate} Hz.`)
  }
  return { path, rows, hashes, notes: findings.notes, warnings }
}
