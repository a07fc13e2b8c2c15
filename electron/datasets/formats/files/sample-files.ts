// A dataset with a file for each sample.
import { InputError } from '#shared/errors'
import { reportProgress } from '../../../process/progress'
import { Units } from '../../recordings/units'
import type { Findings, RawSample, Source } from '../reader'
import type { Entry } from './entry'
import { refuseWithoutWindow } from './recording-files'

export function* readSampleFiles(entries: readonly Entry[], source: Source, findings: Findings): Generator<RawSample> {
  const notes = new Set<string>()
  const units = new Units(source.like?.units?.slice())
  let hasGroups: boolean | undefined
  for (const [index, entry] of entries.entries()) {
    reportProgress('Reading the dataset', index / entries.length)
    const { path, format } = entry
    if (!format.readSample || entry.annotations) refuseWithoutWindow(entry, source)
    const given = { label: entry.label ?? entry.folder ?? null, group: entry.subject ?? null }
    const own = format.readSample(path, { source, findings, notes, units, given })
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
