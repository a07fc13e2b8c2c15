// Rows of cells from a delimited text file, whichever separator it uses.
import { parse } from 'csv-parse/sync'
import { isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import { linesOf, type Line } from '../text'
import type { Row, Table } from './rows'

const SPACES = ' '
/** In order of preference: with decimal commas, a comma also seems to separate. */
const SEPARATORS = ['\t', ';', '|', SPACES, ',']
const SAMPLED_LINES = 30
const SAMPLED_CHARACTERS = 2 ** 24
const LINES_IN_A_CELL = 1000
/** Excel's, which it does not show as a row. */
const SEPARATOR_HINT = /^"?sep=.\W*$/i

export const looksNumeric = (cell: string): boolean => !cell.endsWith(',') && isDecimal(cell.replace(',', '.'))

function splitLine(text: string, separator: string): string[] | undefined {
  const line = separator === SPACES ? text.trim().replace(/ +/g, SPACES) : text
  if (!line.includes('"')) return line.split(separator)
  try {
    const options = { delimiter: separator, relax_quotes: true, record_delimiter: '\0', ltrim: separator.trim() !== '' }
    return parse(line, options).at(0)
  } catch {
    return undefined
  }
}

function tidy(cells: readonly string[]): string[] {
  const trimmed = cells.map((cell) => cell.trim())
  return trimmed.slice(0, trimmed.findLastIndex((cell) => cell !== '') + 1)
}

const isContent = ({ text }: Line): boolean => /[^\s,;|"]/.test(text) && !SEPARATOR_HINT.test(text)

function sampleLines(path: string): Line[] {
  const sample: Line[] = []
  let characters = 0
  for (const line of linesOf(path)) {
    if (isContent(line)) sample.push(line)
    characters += line.text.length
    if (sample.length === SAMPLED_LINES || (sample.length > 2 && characters > SAMPLED_CHARACTERS)) break
  }
  return sample
}

/** Split at spaces, "a.edf,Patient 1" leaves the real separator inside a word. */
const holdsSeparator = (cell: string): boolean => /[\t;|,]/.test(cell) && !/^[-+\d:.,TeE]*\d$/.test(cell)

/** Nobody writes the whole numbers −0 or 05, so these commas are decimal marks. */
function isOneColumn(sample: readonly Line[]): boolean {
  const texts = sample.map(({ text }) => text.trim())
  const values = texts.slice(texts.findIndex(looksNumeric))
  return (
    !texts.some((text) => text.includes(',') && !looksNumeric(text)) &&
    values.every((text) => !text.includes('.')) &&
    values.some((text) => /^-0,|,0\d/.test(text)) &&
    !values.some((text) => /^0\d|[\s;|]/.test(text))
  )
}

/** The separator that cuts out the most numbers. */
function detectSeparator(sample: readonly Line[]): string {
  if (isOneColumn(sample)) return ';'
  const cellsBy = (separator: string): string[][] => sample.map(({ text }) => tidy(splitLine(text, separator) ?? []))
  const spaced = cellsBy(SPACES)
  const isSpaced =
    spaced.filter((row) => row.some(holdsSeparator)).length <=
    spaced.filter((row) => row.filter(looksNumeric).length > 1 && !row.some(holdsSeparator)).length
  const scores = SEPARATORS.map((separator) => {
    const rows = separator === SPACES && !isSpaced ? [] : cellsBy(separator).filter((row) => row.length > 1)
    const cells = rows.flat()
    const numbers = cells.filter(looksNumeric).length
    // Each cell that is not a number counts against, which is what tells "1,5;2,5" from a list with commas.
    // In a table of words alone, the one that splits the most lines wins.
    return cells.length === 0 ? 0 : (1 + numbers) * (numbers / cells.length) ** 2 + 1e-9 * rows.length
  })
  const strong = [0, 1].find(
    (index) =>
      scores[index] > 1 && cellsBy(SEPARATORS[index]).every((row, at) => row.length > 1 || at < sample.length / 2),
  )
  return SEPARATORS[strong ?? scores.indexOf(Math.max(...scores))]
}

function* rowsOf(path: string, separator: string, firstLine: number): Generator<Row> {
  let open: Line | undefined
  let nextLine = firstLine
  let lastBlank = -1
  let hasBegun = false
  for (const line of linesOf(path)) {
    if (line.number < firstLine) continue
    const isBlank = !/[^ ]/.test(line.text)
    hasBegun ||= !isBlank && !SEPARATOR_HINT.test(line.text)
    if (!hasBegun) nextLine++
    if (!open && isBlank) lastBlank = line.number
    if (!open && !isContent(line)) continue
    const record: Line = open ? { number: open.number, text: `${open.text}\n${line.text}` } : line
    const cells = !open || line.text.includes('"') ? splitLine(record.text, separator) : undefined
    open = cells ? undefined : record
    if (cells) {
      const { number } = record
      yield { line: number, cells: tidy(cells), emptyAbove: number - nextLine, isAfterBlank: lastBlank === number - 1 }
      nextLine = line.number + 1
    } else if (line.number - record.number > LINES_IN_A_CELL) break
  }
  if (open) throw new InputError(`${path}, line ${open.number}: a quote is opened and never closed.`)
}

export function openDelimited(path: string): Table {
  const sample = sampleLines(path)
  if (sample.length === 0) throw new InputError(`${path}: the file is empty.`)
  const separator = detectSeparator(sample)
  const rows = sample.map(({ text }) => tidy(splitLine(text, separator) ?? []))
  const width = rows.map((row) => row.length).sort((a, b) => a - b)[Math.floor(rows.length * 0.75)]
  // A short line that starts with a number may be a damaged sample, so it is never taken for a title.
  const isTitle = (cells: string[], { text }: Line): boolean =>
    cells.length > 0 &&
    cells.length !== width &&
    (/^\s*#/.test(text) ||
      (cells.length <= Math.max(2, width / 2) && !looksNumeric(cells[0]) && cells.filter(looksNumeric).length < 2))
  const start = Math.max(
    0,
    rows.findIndex((cells, index) => !isTitle(cells, sample[index])),
  )
  const titleLines = sample.slice(0, start).map(({ number }) => String(number))
  return {
    separator,
    rowWord: 'line',
    notes: start > 0 ? [`Passed over as a title: line ${listSome(titleLines)}.`] : [],
    at: (line) => `${path}, line ${line}`,
    rows: () => rowsOf(path, separator, start > 0 ? sample[start].number : 1),
  }
}
