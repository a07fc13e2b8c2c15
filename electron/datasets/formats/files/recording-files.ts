// A dataset of continuous recordings.
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote } from '#shared/format'
import { reportProgress } from '../../../process/progress'
import { MarkSurvey } from '../../recordings/bad'
import { NeedsWindow, type Recording } from '../../recordings/recording'
import { Units } from '../../recordings/units'
import { Cutter } from '../../recordings/windows'
import { rolesOfChannels } from '../../roles/channels'
import { mayLackLabels, NO_LABELS_ADVICE, Reread, type Findings, type RawSample, type Source } from '../reader'
import { FROM_FOLDER } from '../tables/point-columns'
import type { Entry } from './entry'
import { channelsOf, SUBJECT_OVERRULES } from './file-channels'
import { BY_FOLDER, labellingOf } from './labelling'

function openRecording({ path, format, describe }: Entry, source: Source): Recording & { picked: number[] } {
  if (!format.openRecording) {
    throw new InputError(`${path}: data.window is for recordings, and ${format.name} files are samples.`)
  }
  const opened = format.openRecording(path, source)
  const recording = describe?.(opened) ?? opened
  const names = recording.channels.map(({ name }) => name)
  if (names.length === 0) {
    throw new InputError(
      `${path} has annotations and no signals. Choose its recording, and give this as data.annotations.`,
    )
  }
  const chosen = format.surveyColumns
    ? { picked: [...names.keys()] }
    : rolesOfChannels(
        path,
        names,
        source,
        recording.channels.map(({ whyIgnored }) => whyIgnored),
      )
  if (chosen.picked.length === 0) {
    throw new InputError(`${path}: no channel is left for the signal. Choose some with data.pick.`)
  }
  return { ...recording, ...chosen }
}

export function refuseWithoutWindow(entry: Entry, source: Source): never {
  const { path } = entry
  const { channels, annotations, spareEvents, startsAt } = openRecording(entry, source)
  const own = annotations.length > 0 ? annotations : (spareEvents?.read() ?? [])
  const events = entry.annotations?.read(startsAt, { unlabelled: true }) ?? own
  const labels = [...new Set(events.filter(({ label }) => label !== null).map(({ label }) => quote(label ?? '')))]
  throw new NeedsWindow(
    `${path} is a continuous recording. Set data.window to the seconds that a sample should have. Its channels are ${listSome(
      channels.map(({ name, rate }) => `${name} (${rate} Hz)`),
      12,
    )}${labels.length > 0 ? `, and its annotations ${listSome(labels, 12)}` : ''}.`,
  )
}

/** Rates that differ, and triggers under odd names, show only once every recording has been seen. */
function rereadIfNeeded({ rates, watch }: Cutter, source: Source, { channelNames = [] }: Findings): void {
  const dropped = source.dropped ? [] : watch.dropped(channelNames)
  if (dropped.length > 0) throw new Reread({ dropped })
  const band = source.band ? undefined : rates.band()
  if (band) throw new Reread({ band })
}

/** With `mayLearn`, it may have all of them read again. */
export function* readRecordings(
  entries: readonly Entry[],
  source: Source & { window: number },
  findings: Findings,
  mayLearn: boolean,
): Generator<RawSample> {
  const notes = new Set<string>()
  const ways = new Set<string>()
  const passedOver = new Map<string, number>()
  const units = new Units(source.like?.units?.slice())
  const survey = new MarkSurvey()
  let cutter: Cutter | undefined
  let refusal: InputError | undefined
  let labelledBy: string | undefined
  let hasSubjects = true
  const isAnyAnnotated = entries.some(({ annotations }) => annotations)
  for (const [done, entry] of entries.entries()) {
    reportProgress('Reading the dataset', done / entries.length)
    const { path, name, subject } = entry
    const { picked, ...recording } = openRecording(entry, source)
    if (!cutter) findings.roles.push(...(recording.roles ?? []))
    const channels = channelsOf(
      path,
      picked.map((index) => recording.channels[index].name),
      source,
      findings,
    ).map((index) => picked[index])
    cutter ??= new Cutter(
      source,
      source.rate ??
        source.band?.rate ??
        channels.reduce((most, index) => Math.max(most, recording.channels[index].rate), 0),
    )
    for (const note of recording.notes) notes.add(note)
    const factors = channels.map((index, row) => {
      const { name: channel, unit = '' } = recording.channels[index]
      return source.literal ? 1 : units.factorFor(row, unit, `${path}: ${channel}`)
    })
    if (subject !== undefined && recording.stretches.some(({ group }) => group !== undefined)) {
      notes.add(SUBJECT_OVERRULES)
      recording.stretches = recording.stretches.map((stretch) => ({ ...stretch, group: subject }))
    }

    const { by, ...labelling } = labellingOf(entry, recording, source, notes, entries.length === 1)
    if (entry.label === undefined && !entry.labelledBy) {
      const inColumn = recording.stretches.flatMap((stretch) => stretch.annotations ?? [])
      survey.see([...(labelling.annotations ?? []), ...labelling.bad, ...inColumn])
    }
    // In a study, a recording of rest may lie between those of a task. It then gives no window, and is named.
    const isIdle = by === undefined && !mayLackLabels(source)
    if (isIdle && !(entry.bids && isAnyAnnotated)) {
      refusal ??= new InputError(
        `${path} has no annotations or labels. Give them in data.annotations or a manifest. ${NO_LABELS_ADVICE}`,
      )
      // A later recording may show that its marks are a class.
      if (labelling.bad.length === 0) throw refusal
    }
    labelledBy ??= by
    if (by !== undefined && by !== labelledBy && [by, labelledBy].includes(BY_FOLDER) && !source.forModel) {
      throw new InputError(
        `${path} is labelled by ${by}, but the first recording by ${labelledBy}. Set data.label to ${FROM_FOLDER} to go by folders, or give each its annotations.`,
      )
    }
    if (by !== undefined) ways.add(by)
    for (const [kind, count] of recording.passedOver ?? []) {
      if (kind !== by && !entry.annotations) passedOver.set(kind, (passedOver.get(kind) ?? 0) + count)
    }
    if (labelling.label === null && !entry.annotations) Object.assign(findings, recording.labelFindings)
    hasSubjects &&= subject !== undefined || recording.stretches.every(({ group }) => group)
    yield* cutter.cut({
      path,
      name,
      recording,
      channels,
      factors,
      session: entry.session,
      ...labelling,
      group: subject ?? name,
    })
  }
  const labelKinds = source.labelKinds || source.literal ? undefined : survey.correction()
  if (labelKinds) throw new Reread({ labelKinds })
  if (refusal) throw refusal
  if (cutter && mayLearn) rereadIfNeeded(cutter, source, findings)
  Object.assign(findings, { rate: cutter?.rate, units: units.settled, band: source.band, areGroupsFiles: !hasSubjects })
  findings.notes.push(
    ...notes,
    ...units.notes,
    ...(labelledBy ? [`Each recording is labelled by ${[...ways].join(' or ')}.`] : []),
  )
  const marks = [...passedOver].map(([kind, count]) => `${kind} (${formatCount(count)})`)
  if (marks.length > 0) findings.notes.push(`Passed over, since they are no labels: ${listSome(marks)}.`)
  const others = findings.roles.filter(({ name, role }) => role === 'ignored' && !name.startsWith('folder '))
  if (others.length > 0 && !entries[0].format.surveyColumns) {
    findings.notes.push(`Not part of the signal: ${listSome(others.map(({ name }) => quote(name)))}.`)
  }
  cutter?.report(findings)
}
