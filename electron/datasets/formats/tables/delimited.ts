// Tables, whose rows may be samples, or points in time of many samples or of one recording.
import { basename } from 'node:path'
import type { ReadOption } from '#shared/samples/dataset'
import {
  DELIMITED_EXTENSIONS,
  EXCEL_EXTENSIONS,
  looksNumeric,
  PARQUET_EXTENSIONS,
  readHead,
  type Head,
} from '../../../files/table'
import { partsIn } from '../../../files/tables/parquet/parts'
import { columnsKept } from '../../labels/cells'
import { readAnnotationTable } from '../../recordings/annotations'
import { surveyTables } from '../../recordings/point-table'
import { NeedsWindow } from '../../recordings/recording'
import { openTableRecording } from '../../recordings/table'
import { SAMPLE_NAMES } from '../../roles/table'
import { hasExtension, type Format, type Probe } from '../format'
import type { Findings, ForModel, RawSample, Source } from '../reader'
import { familiesOf, isMonotonic, TIME_NAME } from './header'
import { readLong } from './long'
import { NamedColumns } from './named-columns'
import { findTrainedColumns, refuseDoubtfulHeader, repeatsOneWord, type TrainedColumns } from './new-table'
import { readRows } from './rows'
import { readSampleTable } from './sample-table'
import { sheetOf, type Sheet } from './sheet'
import { secondsIn } from './times'

/** More columns than this, named as t0, t1 and so on are, are points in time and not channels. */
const MOST_NUMBERED_CHANNELS = 16
const POINT_NAMES = /(^|[^a-z])(t|time|s|sample|x|v|value|f|att)?[^a-z]?#/

function layoutOf({ header, below, path }: Sheet, { ignore }: Source): 'rows' | 'long' | 'recording' {
  const named = new NamedColumns(header, header?.length ?? 0, path)
  for (const column of ignore ?? []) {
    if (typeof column === 'number' || named.matching(column).length > 0) named.take('ignore', column)
  }
  const time = named.takeFirst(TIME_NAME)
  const id = named.takeFirst(...SAMPLE_NAMES)
  const hasPoints = familiesOf(named.names, named.rest(), undefined).some(
    ({ pattern, columns }) => columns.length > MOST_NUMBERED_CHANNELS && POINT_NAMES.test(pattern),
  )
  if (time === undefined || hasPoints || below.length < 2) return 'rows'
  const cellsOf = (column: number): string[] => below.map(({ cells }) => cells.at(column) ?? '')
  const times = cellsOf(time)
  const isRepeating = (cells: string[]): boolean => new Set(cells).size < cells.length
  if (id !== undefined && (isRepeating(cellsOf(id)) || isRepeating(times))) return 'long'
  const rises = times.filter((cell, row) => row > 0 && secondsIn(cell) > secondsIn(times[row - 1])).length
  return rises > 0.9 * (times.length - 1) ? 'recording' : 'rows'
}

/** The names that the model was trained on make a header, even where they are numbers. */
function openForModel(head: Head, source: Source, model: ForModel, findings: Findings): Sheet {
  let trained: TrainedColumns | undefined
  const sheet = sheetOf(head, ({ cells }) => {
    trained = source.header === 'no' ? undefined : findTrainedColumns(cells, model)
    return {
      header: trained ? 'yes' : (source.header ?? (repeatsOneWord(cells) ? 'no' : undefined)),
      label: columnsKept(source.label, cells, (column) => cells.includes(String(column))),
    }
  })
  if (trained) return { ...sheet, header: trained.header }
  const { header, first, below, at } = sheet
  if (model.columns && !header && !source.header) refuseDoubtfulHeader(first, below, at(first.line))
  if (
    model.columns &&
    header &&
    isMonotonic(header) &&
    header.filter(looksNumeric).length === model.channels * model.length
  ) {
    const message = `The numbers in the header${first.line > 0 ? `, ${sheet.rowWord} ${first.line},` : ''} are not those that the model was trained with. Was this measured at the same wavelengths or times?`
    findings.warnings.push({ code: 'other-columns', message })
  }
  return sheet
}

interface TableKind {
  name: string
  extensions: string[]
  /** Its name in the long form. */
  longName?: string
  labelWithoutHeader?: number
  /** Besides those of all tables. */
  settings?: ReadOption[]
}

const OF_TABLES = ['label', 'group', 'ignore', 'channels', 'layout'] as const
const OF_TEXT: ReadOption[] = ['header', 'decimal']

function readTable(head: Head, source: Source, findings: Findings, kind: TableKind): Iterable<RawSample> {
  if (source.sheet !== undefined && !hasExtension(head.path, EXCEL_EXTENSIONS)) {
    findings.warnings.push({ code: 'idle-sheet', message: 'data.sheet has no effect, since this is no workbook.' })
  }
  const sheet = source.forModel ? openForModel(head, source, source.forModel, findings) : sheetOf(head, () => source)
  findings.notes.push(...sheet.notes)
  const layout = source.layout ?? layoutOf(sheet, source)
  if (layout === 'recording') {
    throw new NeedsWindow(
      `${source.path}: this is a continuous recording, with a point in time in each row. Set data.window to the seconds that a sample should have. If each row is a sample, set data.layout to rows.`,
    )
  }
  return layout === 'long'
    ? readLong(sheet, source, findings, kind.longName ?? kind.name)
    : readRows(sheet, source, findings, kind.labelWithoutHeader)
}

function tableFormat(kind: TableKind): Format {
  const { name, extensions } = kind
  // The look that recognising took at a workbook or a Parquet file is too short to read by.
  const headFor = ({ path, headOf }: Probe, source: Source): Head =>
    hasExtension(path, DELIMITED_EXTENSIONS) ? headOf(path) : readHead(path, source)
  return {
    name,
    extensions,
    settings: [...OF_TABLES, ...(kind.settings ?? [])],
    recognise: (probe) =>
      probe.isFolder || !hasExtension(probe.path, extensions)
        ? undefined
        : {
            files: [probe.path],
            read: (source, findings) => readTable(headFor(probe, source), source, findings, kind),
          },
    readSample: readSampleTable,
    openRecording: openTableRecording,
    readAnnotations: (path, _, options) => readAnnotationTable(path, options),
    surveyColumns: surveyTables,
  }
}

const [CSV, ...OTHERS] = DELIMITED_EXTENSIONS

export const csvFormat = tableFormat({ name: 'CSV', extensions: [CSV], settings: OF_TEXT })

/** The UCR archive's files have no header, and the label first. */
export const ucrFormat = tableFormat({
  name: 'UCR text',
  extensions: OTHERS,
  longName: 'CSV',
  labelWithoutHeader: 1,
  settings: OF_TEXT,
})

export const excelFormat = tableFormat({ name: 'Excel', extensions: EXCEL_EXTENSIONS, settings: [...OF_TEXT, 'sheet'] })

const PARQUET = { name: 'Parquet', extensions: PARQUET_EXTENSIONS }

export const parquetFormat = tableFormat(PARQUET)

export const parquetPartsFormat: Format = {
  name: 'Parquet in parts',
  extensions: [],
  description: 'a folder with the parts of one Parquet table',
  settings: [...OF_TABLES, 'window'],
  recognise({ path, isFolder, source }) {
    // With a window, each file is a recording.
    const parts = isFolder && source.window === undefined ? partsIn(path) : undefined
    return (
      parts && {
        files: parts.map((part) => part.path),
        name: basename(path).replace(/\.parquet$/i, ''),
        read: (own, findings) => readTable(readHead(path, own), own, findings, PARQUET),
      }
    )
  },
}
