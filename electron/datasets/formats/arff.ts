// Weka's .arff as the UCR/UEA archive writes it: a sample a row, with several channels inside one relational attribute.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { linesOf } from '../../files/text'
import { joinCells } from '../labels/cells'
import { canonicalName, isMissingName } from '../names'
import type { Roles } from '../roles/roles'
import type { Format } from './format'
import { joinRows, mayLackLabels, type Findings, type RawSample, type Source } from './reader'
import { chooseColumns, type Columns } from './tables/columns'
import { LABEL_NAME, patternOf, simplify } from './tables/header'
import { NumberReader } from './tables/numbers'

interface Attribute {
  name: string
  /** In lower case, or `nominal`. */
  type: string
  /** The values that a nominal attribute declares. */
  values?: Set<string>
}

const ESCAPES: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t' }

/** Splits at the separators outside quotes, and takes the quotes off. */
function fieldsOf(
  text: string,
  place: string,
  isSeparator = (character: string): boolean => character === ',',
): string[] {
  const fields: string[] = []
  let field = ''
  let open = ''
  for (let at = 0; at < text.length; at++) {
    const character = text[at]
    if (open && character === '\\') field += ESCAPES[text[++at]] ?? text.charAt(at)
    else if (character === open) open = ''
    else if (!open && (character === "'" || character === '"') && field.trim() === '') open = character
    else if (!open && isSeparator(character)) {
      fields.push(field.trim())
      field = ''
    } else field += character
  }
  if (open) throw new InputError(`${place}: a quote is opened and never closed.`)
  return [...fields, field.trim()]
}

function readAttribute(text: string, place: string): Attribute {
  const declared = /\{(.*)\}$/s.exec(text.slice(text.indexOf('{')))
  const before = declared ? text.slice(0, text.indexOf('{')) : text
  const [, name, type = declared ? 'nominal' : undefined] = fieldsOf(before, place, (character) =>
    /\s/.test(character),
  ).filter(Boolean)
  if (type === undefined || !name) throw new InputError(`${place}: an @attribute needs a name and a type.`)
  return {
    name,
    type: type.toLowerCase(),
    values: declared ? new Set(fieldsOf(declared[1], place).map(canonicalName)) : undefined,
  }
}

const isContent = (text: string): boolean => text !== '' && !/^[%#]/.test(text)

/** For a look at the values. */
function* rowsBelow(path: string, after: number): Generator<{ cells: string[] }> {
  for (const { text, number } of linesOf(path)) {
    if (number > after && isContent(text.trim())) yield { cells: fieldsOf(text.trim(), `${path}, line ${number}`) }
  }
}

const NUMERIC_TYPES = ['numeric', 'real', 'integer']
const HEAD_ROWS = 500
const HEAD_CELLS = 2 ** 20

function columnsOf(attributes: readonly Attribute[], source: Source, line: number, findings: Findings): Columns {
  const place = `${source.path}, line ${line}`
  if (attributes.length === 0) throw new InputError(`${place}: there is no @attribute above @data.`)
  const names = attributes.map(({ name }) => name)
  const isNamed = names.some((name) => LABEL_NAME.test(simplify(name)))
  const last = attributes[attributes.length - 1]
  // A number is only the target where it does not go on a series, as att100 does after att99.
  const isTarget =
    !mayLackLabels(source) &&
    NUMERIC_TYPES.includes(last.type) &&
    names.length > 1 &&
    patternOf(last.name) !== patternOf(names[names.length - 2]) &&
    !names.some((name) => simplify(name) === 'y')
  const isLast = !isNamed && (isTarget || ['nominal', 'string'].includes(last.type))
  const rows = (): Generator<{ cells: string[] }> => rowsBelow(source.path, line)
  const head: string[][] = []
  for (const { cells } of rows()) if (head.push(cells) === HEAD_ROWS || head.length * cells.length > HEAD_CELLS) break
  function byFormat(roles: Roles): void {
    const nested = attributes.findIndex(({ type }) => type === 'relational')
    if (nested >= 0) roles.give(nested, { role: 'signal', why: 'It is the relational attribute.' })
    if (isLast && roles.first('label') === undefined) {
      roles.give(names.length - 1, { role: 'label', why: 'It is the last attribute.' })
    }
  }
  const columns = chooseColumns(
    source,
    { header: names, width: names.length, place, rowIs: 'sample', head, rows, byFormat },
    findings,
  )
  if (columns.values.length > 1 && columns.values.some((column) => attributes[column].type === 'relational')) {
    throw new InputError(
      `${place}: beside a relational attribute, every other must be the label or the group, or be given another role in data.roles.`,
    )
  }
  const labels = columns.roles.labels()
  if (labels.length === 1 && attributes[labels[0]].values) findings.labelKind = 'classes'
  return columns
}

function* readArff(source: Source, findings: Findings): Generator<RawSample> {
  const attributes: Attribute[] = []
  const numbers = new NumberReader(source)
  let columns: Columns | undefined = undefined
  let labels: number[] = []
  let isNested = false
  for (const line of linesOf(source.path)) {
    const text = line.text.trim()
    const place = `${source.path}, line ${line.number}`
    if (!isContent(text)) continue
    if (!columns) {
      const tag = /^@\w+/.exec(text)?.[0].toLowerCase()
      if (!tag) throw new InputError(`${place}: expected an @tag or a % comment before @data, found ${quote(text)}.`)
      if (tag === '@data') {
        columns = columnsOf(attributes, source, line.number, findings)
        labels = columns.roles.labels()
      } else if (tag === '@end') isNested = false
      else if (tag === '@attribute' && !isNested) {
        attributes.push(readAttribute(text, place))
        isNested = attributes[attributes.length - 1].type === 'relational'
      }
      continue
    }

    if (text.startsWith('{')) throw new InputError(`${place}: sparse rows are not supported. Save the file in full.`)
    const cells = fieldsOf(text, place)
    if (cells.length !== attributes.length) {
      throw new InputError(
        `${place}: this row has ${cells.length} values, but there are ${attributes.length} attributes.`,
      )
    }
    const { values: signal, channels } = columns
    const label = labels.length === 0 ? null : joinCells(labels.map((column) => cells[column]))
    const origin = columns.originOf((column) => cells[column])
    const declared = labels.length === 1 ? attributes[labels[0]].values : undefined
    if (label !== null && declared && !isMissingName(label) && !declared.has(canonicalName(label))) {
      throw new InputError(
        `${place}: the label ${quote(label)} is not among those declared (${listSome([...declared])}).`,
      )
    }
    if (attributes[signal[0]].type === 'relational') {
      yield { ...joinRows(numbers.readRows(cells[signal[0]].split('\n'), place), place), label, ...origin }
    } else {
      const values = Float32Array.from(signal, (column) =>
        numbers.read(cells[column], () => `${place}, ${attributes[column].name}`),
      )
      yield { values, channels, label, ...origin, place }
    }
  }
}

export const arffFormat: Format = {
  name: '.arff',
  extensions: ['.arff'],
  read: readArff,
  settings: ['label', 'group', 'ignore', 'channels'],
}
