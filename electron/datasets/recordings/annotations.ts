// Annotations in a table of their own.
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Source } from '../formats/reader'
import { isLabelTrack, readLabelTrack } from '../formats/sound/label-track'
import { LABEL_NAME } from '../formats/tables/header'
import { NumberReader } from '../formats/tables/numbers'
import { FROM_FOLDER } from '../formats/tables/point-columns'
import { checkWidth, namesOf, openWithHeader, type Sheet } from '../formats/tables/sheet'
import { columnsAsked } from '../labels/cells'
import { isMissingName } from '../names'
import { isSureMark } from './bad'
import type { Annotation } from './recording'

type Options = Pick<Source, 'label' | 'forModel' | 'inManifest' | 'unlabelled' | 'literal'>

const NEVER = -1e15

const isAbsent = (name: string): boolean => isMissingName(name) || /^n\/a$/i.test(name)

/** Many BIDS studies give every event one type, or none, and its code in the column value. */
function tellsNothing(sheet: Sheet, column: number): boolean {
  for (const row of sheet.rows()) {
    const name = sheet.nameIn(row, column) ?? ''
    if (!isAbsent(name) && !isSureMark(name) && !/^(stimulus|status|trigger|event|marker)$/i.test(name)) return false
  }
  return true
}

export function readAnnotationTable(
  path: string,
  { label: asked, forModel, inManifest, unlabelled, literal }: Options,
): Annotation[] {
  if (/\.txt$/i.test(path) && isLabelTrack(path)) return readLabelTrack(path)
  const sheet = openWithHeader(path)
  const named = namesOf(sheet)
  const take = (names: string): number | undefined => named.takeFirst(new RegExp(`^(${names})(time)?(s|sec|seconds)?$`))
  const onset = take('onset|start|begin')
  const duration = take('duration|dur|length')
  const end = take('end|stop|offset')
  const isElsewhere =
    asked === FROM_FOLDER || inManifest?.includes('label') || (forModel && named.matching(String(asked)).length === 0)
  const columns = isElsewhere ? [] : columnsAsked(asked, named.names)
  if (columns.length > 1) {
    throw new InputError(`${path}: an annotation has one label, but data.label lists ${columns.length} columns.`)
  }
  const set = named.take('label', columns.at(0))
  const usual =
    set ??
    named.takeFirst(LABEL_NAME, /^(trialtype|description|annotation|stage|event|activity)$/, /^(type|value|text)$/)
  const code = set === undefined ? named.takeFirst(/^value$/) : undefined
  const label = usual !== undefined && code !== undefined && tellsNothing(sheet, usual) ? code : usual
  // A mark of a bad stretch stands in the column of types, whichever column has the classes.
  const types = sheet.first.cells.indexOf('trial_type')
  if (onset === undefined || (label === undefined && !unlabelled)) {
    throw new InputError(
      `${sheet.at(sheet.first.line)}: annotations need the columns onset and label, and duration or end. Times are in seconds.`,
    )
  }
  const otherUnit = named
    .matching(
      /^(duration|dur|length|end|stop|offset)(time)?(in)?(ms|msec|us|min|minutes|milliseconds|samples?|epochs?)$/,
    )
    .at(0)
  if (otherUnit !== undefined && duration === undefined && end === undefined) {
    throw new InputError(
      `${sheet.at(sheet.first.line)}: column ${named.title(otherUnit)} is not in seconds. Give a duration or an end in seconds.`,
    )
  }
  const numbers = new NumberReader({})
  const annotations: Annotation[] = []
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    const [from, seconds, to] = [onset, duration, end].map((column) =>
      column === undefined
        ? NaN
        : numbers.read(row.cells.at(column) ?? '', () => `${sheet.at(row.line)}, column ${named.title(column)}`),
    )
    const length = seconds || to - from || 0
    // BIDS writes n/a for an onset that is not known. Such an event lies in no recording.
    const isUntimed = /^n\/a$/i.test(row.cells.at(onset) ?? '')
    if (Number.isNaN(from) && !isUntimed) throw new InputError(`${sheet.at(row.line)}: the onset is missing.`)
    if (length < 0) throw new InputError(`${sheet.at(row.line)}: this annotation ends before its onset.`)
    const type = types < 0 || literal ? '' : (sheet.nameIn(row, types) ?? '')
    // Foldwise's own events have an apostrophe before a name that a spreadsheet would take for a formula.
    const name = isSureMark(type) ? type : (sheet.nameIn(row, label) ?? '').replace(/^'(?=[=+\-@])/, '')
    const annotation = {
      onset: isUntimed ? NEVER : from,
      duration: length,
      label: isAbsent(name) || isUntimed ? null : name,
    }
    if (annotations.push(annotation) > LIMITS.annotations) {
      throw new InputError(`${path}: a recording may have up to ${formatCount(LIMITS.annotations)} annotations.`)
    }
  }
  numbers.finish()
  return annotations
}
