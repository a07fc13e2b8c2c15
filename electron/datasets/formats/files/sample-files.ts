// A dataset with a file for each sample.
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { openNpy } from '../../../files/npy'
import { shownLabel } from '../../labels/cells'
import { isEdf } from '../../recordings/annotations'
import { readPointTable, type Run } from '../../recordings/point-table'
import { unitIn } from '../../recordings/table'
import { scaled, Units } from '../../recordings/units'
import { readArrays } from '../arrays/arrays'
import { pickChannels } from '../channels'
import { hasExtension, joinRows, type Findings, type RawSample, type Source } from '../reader'
import { evenRateOf } from '../tables/times'
import type { Entry } from './entries'
import { channelsOf, SUBJECT_OVERRULES } from './file-channels'
import { refuseWithoutWindow } from './recording-files'

function onlyValue(runs: readonly Run[] | undefined, what: string, path: string): string | null {
  if (!runs || runs.length === 1) return runs ? (runs[0].value ?? '') : null
  throw new InputError(
    `${path}: the ${what} changes from ${runs
      .slice(0, 2)
      .map(({ value }) => quote(shownLabel(value ?? '')))
      .join(' to ')} at point ${runs[1].first + 1}, but the file is one sample. For a recording, set data.window.`,
  )
}

/** A table's own label and subject count where the entry has none. */
function readSample(entry: Entry, source: Source, findings: Findings, notes: Set<string>, units: Units): RawSample {
  const { path, subject = null } = entry
  const label = entry.label ?? entry.folder ?? null
  if (hasExtension(path, '.npy')) {
    function signals(): ReturnType<typeof openNpy> {
      const file = openNpy(path)
      return { ...file, shape: [1, ...file.shape] }
    }
    const [sample] = readArrays({ signals }, path, findings)
    if (!source.pick) return { ...sample, label, group: subject, place: path }
    const length = sample.values.length / sample.channels
    const picked = pickChannels(
      Array.from({ length: sample.channels }, (_, index) => String(index + 1)),
      source.pick,
      path,
    )
    return {
      ...sample,
      label,
      group: subject,
      ...joinRows(
        picked.map((row) => sample.values.subarray(row * length, (row + 1) * length)),
        path,
      ),
    }
  }
  const { names, isNamed, columns, labels, groups, time, ...table } = readPointTable(path, source, true)
  for (const note of table.notes) notes.add(note)
  if (label === null) Object.assign(findings, table.labelFindings)
  if (labels && label !== null) notes.add('The folder or the manifest overrules the labels in the files.')
  if (groups && subject !== null) notes.add(SUBJECT_OVERRULES)
  const rows = (isNamed ? channelsOf(path, names, source, findings) : [...columns.keys()]).map((index, row) =>
    scaled(columns[index], source.literal ? 1 : units.factorFor(row, table.units[index], `${path}: ${names[index]}`)),
  )
  const rate = time && evenRateOf(time.values)
  return {
    ...joinRows(rows, path),
    label: label ?? onlyValue(labels, 'label', path),
    group: subject ?? onlyValue(groups, 'subject', path),
    rate: rate && rate / (unitIn(time.name) ?? 1),
  }
}

export function* readSampleFiles(entries: readonly Entry[], source: Source, findings: Findings): Generator<RawSample> {
  const notes = new Set<string>()
  const units = new Units(source.like?.units?.slice())
  let hasGroups: boolean | undefined
  for (const entry of entries) {
    if (isEdf(entry.path) || entry.annotations) refuseWithoutWindow(entry.path, source)
    const sample = readSample(entry, source, findings, notes, units)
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
