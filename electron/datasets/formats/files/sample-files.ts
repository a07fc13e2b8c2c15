// A dataset with a file for each sample, or for each set of trials.
import { spreadOver } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { reportProgress } from '../../../process/progress'
import { Units } from '../../recordings/units'
import type { SampleContext, Trial } from '../format'
import { noFindings, type Findings, type RawSample, type Source } from '../reader'
import { FROM_FOLDER } from '../tables/point-columns'
import type { Entry } from './entry'
import { refuseWithoutWindow } from './recording-files'

const MOST_PEEKED_FILES = 12
const NOTHING_GIVEN = { label: null, group: null }

/** Epochs of rest all have one event, or none, and then their folders are the classes. */
export function haveOwnLabels(entries: readonly Entry[], given: Source): boolean {
  const source = { ...given, unlabelled: true }
  const labels = new Set<string>()
  for (const place of spreadOver(entries.length, Math.min(entries.length, MOST_PEEKED_FILES))) {
    const { path, format } = entries[place]
    const context = {
      source,
      findings: noFindings(),
      notes: new Set<string>(),
      units: new Units(),
      given: NOTHING_GIVEN,
    }
    for (const { label } of format.readTrials?.(path, context) ?? []) {
      if (label && labels.add(label).size > 1) return true
    }
  }
  return false
}

/** Trials of one file were recorded together, so without a subject the file is their group. */
function* trialsOf(
  { path, name, session }: Entry,
  trials: Iterable<Trial>,
  { given, findings }: SampleContext,
): Generator<RawSample> {
  let count = 0
  for (const trial of trials) {
    const group = given.group ?? trial.group ?? null
    if (group === null) findings.areGroupsFiles = true
    count++
    yield {
      ...trial,
      label: given.label ?? trial.label ?? null,
      group: group ?? name,
      id: `${name}, trial ${count}`,
      session: trial.session ?? session,
      recording: name,
      place: trial.place ?? `${path}, trial ${count}`,
      origin: [name, trial.span?.[0]],
    }
  }
}

export function* readSampleFiles(entries: readonly Entry[], source: Source, findings: Findings): Generator<RawSample> {
  const notes = new Set<string>()
  const units = new Units(source.like?.units?.slice())
  const areTrialsLabelled = haveOwnLabels(entries, source)
  let hasGroups: boolean | undefined
  for (const [index, entry] of entries.entries()) {
    reportProgress('Reading the dataset', index / entries.length)
    const { path, format } = entry
    const folder =
      source.label !== FROM_FOLDER && (format.hasLabels ?? (format.readTrials && areTrialsLabelled))
        ? undefined
        : entry.folder
    const given = { label: entry.label ?? folder ?? null, group: entry.subject ?? null }
    const context = { source, findings, notes, units, given, describe: entry.describe }
    if (format.readTrials) {
      findings.format = 'files of trials'
      yield* trialsOf(entry, format.readTrials(path, context), context)
      continue
    }
    if (!format.readSample || entry.annotations) refuseWithoutWindow(entry, source)
    const own = format.readSample(path, context)
    const sample = {
      ...own,
      label: given.label ?? own.label ?? null,
      group: given.group ?? own.group ?? null,
      place: path,
    }
    if ((hasGroups ??= sample.group !== null) !== (sample.group !== null) && !source.forModel) {
      throw new InputError(
        `${entry.path} has ${hasGroups ? 'no' : 'a'} column for the subject, unlike ${entries[0].name}. Name the subjects in a manifest, or with data.subject.`,
      )
    }
    yield { ...sample, id: entry.name, session: entry.session, origin: [entry.name] }
  }
  findings.notes.push(...notes, ...units.notes)
  findings.units = units.settled
}
