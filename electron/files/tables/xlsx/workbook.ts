// What the sheets of a workbook share: their list, the styles and the strings.
// No library is used for the whole, since those that there are hold a sheet in memory or can only be waited for.
import { closeSync } from 'node:fs'
import { basename, posix } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { openFile, readAt } from '../../disk'
import { listZip, type Member } from '../../zip'
import { TABLE_LIMITS } from '../limits'
import { builtInStyle, styleOfFormat, type DateStyle } from './dates'
import { CellText, damaged, localName, parseWhole, parsing, type Attributes } from './xml'

export interface SheetEntry {
  name: string
  isHidden: boolean
  /** A chart on a sheet of its own has none. */
  member?: Member
}

export interface Workbook {
  path: string
  sheets: SheetEntry[]
  dateSystem: 1900 | 1904
  /** The program that wrote it left the formulas for a spreadsheet to work out. */
  awaitsCalculation: boolean
  /** By a cell's style. */
  dateStyles: (DateStyle | undefined)[]
  stringAt(index: number): string | undefined
}

const COMPOUND_FILE = 'd0cf11e0a1b11ae1'

function refuseOtherKinds(path: string): void {
  if (basename(path).startsWith('~$')) {
    throw new InputError(
      `${path}: this is the lock that Excel keeps beside an open workbook. Choose ${basename(path).slice(2)}.`,
    )
  }
  const { descriptor, size } = openFile(path)
  const start = Buffer.alloc(8)
  try {
    readAt(descriptor, start, 0)
  } finally {
    closeSync(descriptor)
  }
  if (size === 0) throw new InputError(`${path}: the file is empty.`)
  if (start.toString('hex') === COMPOUND_FILE) {
    throw new InputError(
      `${path}: this workbook is encrypted, or is an old .xls under another name. Save it as .xlsx without a password.`,
    )
  }
  if (start.toString('latin1', 0, 2) !== 'PK') {
    throw new InputError(`${path}: this is not an Excel workbook. If it is text, rename it to end in .csv.`)
  }
}

interface Related {
  id?: string
  /** The last word of its type, which the strict and the usual form of the standard share. */
  type: string
  member?: Member
}

function relationsOf(path: string, members: ReadonlyMap<string, Member>, part: string): Related[] {
  const folder = posix.dirname(part)
  const list = members.get(posix.join(folder, '_rels', `${posix.basename(part)}.rels`))
  const related: Related[] = []
  function open(name: string, { Id, Type = '', Target = '' }: Attributes): void {
    if (name !== 'Relationship') return
    const target = partName(Target.startsWith('/') ? Target : posix.join(folder, Target))
    related.push({ id: Id, type: posix.basename(Type), member: members.get(target) })
  }
  if (list) parseWhole(path, list, { open })
  return related
}

const partName = (name: string): string => name.replaceAll('\\', '/').replace(/^\//, '').toLowerCase()

const isTrue = (flag: string | undefined): boolean => flag === '1' || flag === 'true'

function readDateStyles(path: string, member: Member): Workbook['dateStyles'] {
  const own = new Map<number, DateStyle | undefined>()
  const formats: number[] = []
  let section = ''
  parseWhole(path, member, {
    open(name, { numFmtId, formatCode = '' }) {
      if (name === 'numFmts' || name === 'cellXfs') section = name
      else if (name === 'numFmt' && section === 'numFmts') own.set(Number(numFmtId), styleOfFormat(formatCode))
      else if (name === 'xf' && section === 'cellXfs') formats.push(Number(numFmtId))
    },
    close(name) {
      if (name === section) section = ''
    },
  })
  return formats.map((id) => (own.has(id) ? own.get(id) : builtInStyle(id)))
}

/** Parses no further than the string that is asked for, and the first rows have the first strings. */
function sharedStrings(path: string, member: Member): Workbook['stringAt'] {
  const strings: string[] = []
  const text = new CellText(path)
  const steps = parsing(path, member, TABLE_LIMITS.sharedStringBytes, {
    open: (name) => text.open(name),
    text: (piece) => text.add(piece),
    close(name) {
      text.close(name)
      if (name === 'si' && strings.push(text.take()) > TABLE_LIMITS.sharedStrings) {
        throw new InputError(
          `${path}: a workbook may have up to ${formatCount(TABLE_LIMITS.sharedStrings)} different texts. Save the table as CSV.`,
        )
      }
    },
  })
  return (index) => {
    while (index >= strings.length && !steps.next().done);
    return strings[index]
  }
}

export function openWorkbook(path: string): Workbook {
  refuseOtherKinds(path)
  const members = new Map(listZip(path).map((member) => [partName(member.name), member]))
  const main =
    relationsOf(path, members, '').find(({ type }) => type === 'officeDocument')?.member ??
    members.get('xl/workbook.xml')
  if (!main || !/\.xml$/i.test(main.name)) {
    throw new InputError(`${path}: this archive is no .xlsx workbook. Open it in a spreadsheet and save it as one.`)
  }
  const related = relationsOf(path, members, partName(main.name))
  const styles = related.find(({ type }) => type === 'styles')?.member
  const strings = related.find(({ type }) => type === 'sharedStrings')?.member ?? members.get('xl/sharedstrings.xml')
  const workbook: Workbook = {
    path,
    sheets: [],
    dateSystem: 1900,
    awaitsCalculation: false,
    dateStyles: styles ? readDateStyles(path, styles) : [],
    stringAt: strings ? sharedStrings(path, strings) : () => undefined,
  }
  function addSheet({ name = '', state = 'visible', ...others }: Attributes): void {
    const id = Object.entries(others).find(([key]) => localName(key) === 'id')?.[1]
    const { type = 'worksheet', member } = related.find((one) => one.id === id) ?? {}
    if (type === 'worksheet' && !member) throw damaged(path, `the sheet ${quote(name)} is missing`)
    const entry = { name, isHidden: state !== 'visible', member: type === 'worksheet' ? member : undefined }
    if (workbook.sheets.push(entry) > TABLE_LIMITS.sheets) {
      throw new InputError(`${path}: a workbook may have up to ${formatCount(TABLE_LIMITS.sheets)} sheets.`)
    }
  }
  parseWhole(path, main, {
    open(name, attributes) {
      if (name === 'sheet') addSheet(attributes)
      if (name === 'workbookPr' && isTrue(attributes.date1904)) workbook.dateSystem = 1904
      if (name === 'calcPr') workbook.awaitsCalculation = isTrue(attributes.fullCalcOnLoad)
    },
  })
  return workbook
}
