// A table that is one sample, with a column for each channel.
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { shownLabel } from '../../labels/cells'
import { readPointTable, type Run } from '../../recordings/point-table'
import { unitIn } from '../../recordings/table'
import { scaled } from '../../recordings/units'
import { channelsOf, SUBJECT_OVERRULES } from '../files/file-channels'
import type { FileSample, SampleContext } from '../format'
import { joinRows } from '../reader'
import { evenRateOf } from './times'

function onlyValue(runs: readonly Run[] | undefined, what: string, path: string): string | null {
  if (!runs || runs.length === 1) return runs ? (runs[0].value ?? '') : null
  throw new InputError(
    `${path}: the ${what} changes from ${runs
      .slice(0, 2)
      .map(({ value }) => quote(shownLabel(value ?? '')))
      .join(' to ')} at point ${runs[1].first + 1}, but the file is one sample. For a recording, set data.window.`,
  )
}

export function readSampleTable(path: string, { source, findings, notes, units, given }: SampleContext): FileSample {
  const { names, isNamed, columns, labels, groups, time, ...table } = readPointTable(path, source, true)
  for (const note of table.notes) notes.add(note)
  if (given.label === null) Object.assign(findings, table.labelFindings)
  if (labels && given.label !== null) notes.add('The folder or the manifest overrules the labels in the files.')
  if (groups && given.group !== null) notes.add(SUBJECT_OVERRULES)
  const rows = (isNamed ? channelsOf(path, names, source, findings) : [...columns.keys()]).map((index, row) =>
    scaled(columns[index], source.literal ? 1 : units.factorFor(row, table.units[index], `${path}: ${names[index]}`)),
  )
  const rate = time && evenRateOf(time.values)
  return {
    ...joinRows(rows, path),
    label: given.label ?? onlyValue(labels, 'label', path),
    group: given.group ?? onlyValue(groups, 'subject', path),
    cells: table.cells?.between(0, columns[0].length, (row) => row),
    rate: rate && rate / (unitIn(time.name) ?? 1),
  }
}
