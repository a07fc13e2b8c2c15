// A table that lists a dataset's files, with their labels and subjects.
import { dirname } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { statOf } from '../../../files/disk'
import { attributeColumnsOf, cellReader } from '../../attributes/columns'
import { columnsAsked, numberIn } from '../../labels/cells'
import { EMPTY_SET, separatorsOf } from '../../labels/sets'
import type { Roles } from '../../roles/roles'
import { assignRoles, BY_NAME } from '../../roles/table'
import type { Format, Probe } from '../format'
import { LabelColumns } from '../tables/label-columns'
import { ListedFiles } from '../tables/listed-files'
import { checkWidth, namesOf, tableOf, withHeader, type Sheet } from '../tables/sheet'
import { annotationFile, besideFinder } from './annotation-files'
import { checkCount, memberExtensions, memberFormatOf, nameFrom, type Entry, type Listing } from './entry'

const ANNOTATIONS_NAME = /^(annotations?|hypnogram|events)(file|path)?$/

const MANIFEST_BYTES = 2 ** 27

/** Among sets, an empty cell is the empty set. Otherwise it leaves the label to the file. */
function separatorsIn(sheet: Sheet, labels: LabelColumns): string | undefined {
  if (labels.columns.length !== 1) return undefined
  const cells = new Set<string>()
  for (const row of sheet.rows()) checkCount(sheet.path, cells.add(labels.read(row) ?? '').size)
  return [...cells].every((cell) => cell === '' || Number.isFinite(numberIn(cell)))
    ? undefined
    : separatorsOf([...cells])
}

/** A table that only lies in the dataset's folder may be anything, so its faults are not the dataset's. */
function openListing(path: string, probe: Probe, isSure: boolean): Sheet | undefined {
  try {
    return withHeader(probe.headOf(path))
  } catch (error) {
    if (error instanceof InputError && probe.isFolder && !isSure) return undefined
    throw error
  }
}

/** Undefined for a table that is not one. */
export function readManifest(path: string, probe: Probe, isSure: boolean): Listing | undefined {
  const { source, formats } = probe
  const { layout, label: labelName, group, ignore, window } = source
  if (!isSure && (layout || ignore || statOf(path).size > MANIFEST_BYTES)) return undefined
  const sheet = openListing(path, probe, isSure)
  if (!sheet) return undefined
  const listed = new ListedFiles(path, formats)
  const file = listed.columnIn(sheet, isSure, probe.isFolder)
  if (!isSure && file === undefined) return undefined
  if (file === undefined) throw new InputError(`${sheet.at(sheet.first.line)}: a manifest needs a column named file.`)
  const named = namesOf(sheet)
  named.mark(file)
  // The same options may name columns inside the listed files.
  const ifHere = (name: typeof group): string | undefined =>
    typeof name === 'string' && named.matching(name).length > 0 ? name : undefined
  const asked = columnsAsked(labelName, named.names)
  // One label column that is here speaks for the others, so that a misspelt one is reported.
  const labelsHere = asked.some(ifHere) ? asked : undefined
  const inManifest = (['label', 'group'] as const).filter((key) => (key === 'label' ? labelsHere : ifHere(group)))
  const beside = besideFinder(formats)
  const annotationsColumn = named.takeFirst(ANNOTATIONS_NAME)
  function byFormat(own: Roles): void {
    own.give(file, { role: 'recording', why: BY_NAME })
    own.give(annotationsColumn, { role: 'ignored', why: "It names the file of a recording's labels." })
  }
  const roles = assignRoles(
    { ...tableOf(sheet, 'file'), byFormat, hasSubjects: source.subject !== undefined },
    {
      label: labelsHere,
      group: ifHere(group),
      roles: source.roles,
      literal: source.literal,
      ignore: ignore?.filter(ifHere),
    },
  )
  const columns = [file, annotationsColumn, roles.first('subject'), roles.first('session')]
  const labels = new LabelColumns(sheet, roles, source)
  const setSeparators = source.like?.setSeparators ?? separatorsIn(sheet, labels)
  const described = attributeColumnsOf(roles, 'time').filter(
    (column) => column !== file && column !== annotationsColumn,
  )
  const cellsOf = cellReader(roles, described)
  const spareColumns = (labels.columns.length === 0 ? roles.all('ignored') : [])
    .filter((column) => column !== annotationsColumn)
    .map((column) => ({ column, name: roles.nameOf(column), values: new Set<string>() }))
  const entries: Entry[] = []
  const lines = new Map<string, number>()
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    const [own, annotations, subject, session] = columns.map((column) => sheet.nameIn(row, column) ?? undefined)
    const label = labels.read(row) || (setSeparators && labels.columns.length > 0 ? EMPTY_SET : undefined)
    const mayHaveOwn = window !== undefined && !label
    const place = sheet.at(row.line)
    function find(name = ''): { path: string; format: Format } {
      const files = listed.find(name)
      if (name === '') throw new InputError(`${place}: the file is missing.`)
      if (files.length === 0) throw new InputError(`${place}: ${listed.pathOf(name)} does not exist.`)
      if (files.length > 1) {
        const names = listSome(files.map((file) => nameFrom(dirname(path), file)))
        throw new InputError(`${place}: ${quote(name)} could be any of ${names}. Give its folder and extension.`)
      }
      const format = memberFormatOf(formats, files[0])
      if (format) return { path: files[0], format }
      throw new InputError(`${place}: ${files[0]} is not a file in ${memberExtensions(formats)}.`)
    }
    const { path: found, format } = find(own)
    if (lines.has(found)) {
      throw new InputError(`${place}: ${own} is already listed in ${sheet.rowWord} ${lines.get(found)}.`)
    }
    if (subject === '') throw new InputError(`${place}: the subject is missing.`)
    lines.set(found, row.line)
    for (const { column, values } of spareColumns) {
      const text = sheet.nameIn(row, column)
      if (text) values.add(text)
    }
    entries.push({
      path: found,
      format,
      name: nameFrom(dirname(path), found),
      subject,
      session,
      cells: cellsOf((column) => sheet.nameIn(row, column) ?? ''),
      label,
      annotations: annotationFile(
        formats,
        annotations ? find(annotations).path : (mayHaveOwn && beside(found)) || undefined,
      ),
    })
    checkCount(path, entries.length)
  }
  if (entries.length === 0) throw new InputError(`${path}: there is nothing below the header.`)
  return {
    entries,
    manifest: path,
    others: [],
    roles: roles.entries(),
    inManifest,
    labelFindings: labels.finish(),
    spareColumns,
  }
}
