// Collects the cells beside each sample, and keeps the columns that sort samples into kinds or measure something of them.
import { range } from '#shared/arrays'
import { isDecimal } from '#shared/csv'
import { quote } from '#shared/format'
import { ATTRIBUTE_LIMITS, isShared, type Attribute } from '#shared/samples/attributes'
import { asIsoDates } from '#shared/samples/designs/dates'
import { secondsIn, throughMidnight } from '../formats/tables/times'
import { canonicalName, compareNames, foldedName, isMissingName } from '../names'
import { meaningOf, plainName } from '../roles/words'
import type { Cell } from './cell'
import { namesStaff } from './privacy'

interface Column {
  isTime: boolean
  /** By the folded name. */
  places: Map<string, number>
  /** As each was first spelt. */
  values: string[]
  codes: number[]
}

const MEASURES = /^(age|height|weight|bmi|alter|edad|eta|leeftijd|gewicht|poids|peso|taille|altura)(years|yrs|cm|kg)?$/
/** Whole numbers with no more values than this are codes, unless their name says otherwise. */
const MOST_CODES = 12
const FEWEST_MEASURED = 6

const isMissing = (text: string): boolean => isMissingName(text) || /^(n\/?a|null)$/i.test(text)

function isMeasured(name: string, values: readonly string[]): boolean {
  if (values.length < FEWEST_MEASURED || !values.every(isDecimal)) return false
  if (MEASURES.test(plainName(name))) return true
  const meaning = meaningOf(name)
  if (meaning !== undefined && meaning !== 'counter') return false
  return values.length > MOST_CODES || values.some((value) => !Number.isInteger(Number(value)))
}

/** With the values in order. Past `most`, neighbours become one, under the first's name. */
export function inOrder(
  { values, codes }: { values: readonly string[]; codes: readonly number[] },
  compare: (a: number, b: number) => number = (a, b) => compareNames(values[a], values[b]),
  most = Infinity,
): Pick<Attribute, 'values' | 'codes'> {
  const step = Math.max(1, Math.ceil(values.length / most))
  const order = range(values.length).sort(compare)
  const places = new Int32Array(values.length)
  order.forEach((code, place) => (places[code] = Math.floor(place / step)))
  return {
    values: order.filter((_, place) => place % step === 0).map((code) => values[code]),
    codes: Int32Array.from(codes, (code) => (code < 0 ? -1 : places[code])),
  }
}

function asTimes(name: string, { values: given, codes }: Column): Attribute | undefined {
  const values = given.every((value) => Number.isFinite(secondsIn(value))) ? given : asIsoDates(given)
  if (!values) {
    const odd = given.find((value) => Number.isNaN(secondsIn(value)) && !asIsoDates([value]))
    const unread = odd
      ? `${quote(odd)} is no date or time`
      : `in ${quote(given[0])} and others, the day or the month may come first`
    return { name, role: 'time', unread, values: [], codes: new Int32Array(codes.length).fill(-1) }
  }
  const seconds = values.every((value) => /^\d\d?:/.test(value))
    ? throughMidnight(values.map(secondsIn))
    : values.map(secondsIn)
  if (!seconds) return undefined
  const ordered = inOrder({ values, codes }, (a, b) => seconds[a] - seconds[b], ATTRIBUTE_LIMITS.numbers)
  return { name, role: 'time', isMeasured: true, ...ordered }
}

/** Undefined for a column that is the same throughout, names each subject or sample, or holds free text. */
function attributeOf(name: string, column: Column, groups: Int32Array | null): Attribute | undefined {
  const { values, codes, isTime } = column
  if (values.length < 2) return undefined
  if (isTime) return asTimes(name, column)
  if (isMeasured(name, values)) return { name, isMeasured: true, ...inOrder(column) }
  if (values.length > ATTRIBUTE_LIMITS.texts) return undefined
  const attribute = {
    name,
    ...inOrder({ codes, values: namesStaff(name) ? values.map((_, place) => `#${place + 1}`) : values }),
  }
  const isKnown = ['fact', 'session', 'recording'].includes(meaningOf(name) ?? '')
  return isKnown || isShared(attribute, groups) ? attribute : undefined
}

export class GatheredAttributes {
  /** Null once a column has shown itself to be none. */
  private readonly columns = new Map<string, Column | null>()
  private samples = 0

  /** Call once for each sample. Of two cells with one name, the first counts. */
  push(cells: readonly Cell[] = []): void {
    for (const cell of cells) this.add(cell)
    this.samples++
    let kept = 0
    for (const [name, column] of this.columns) {
      if (!column) continue
      if (column.codes.length < this.samples) column.codes.push(-1)
      if (++kept * this.samples > ATTRIBUTE_LIMITS.cells) this.columns.set(name, null)
    }
  }

  finish(groups: Int32Array | null): Attribute[] {
    return [...this.columns]
      .flatMap(([name, column]) => (column && attributeOf(name, column, groups)) ?? [])
      .slice(0, ATTRIBUTE_LIMITS.columns)
  }

  private add({ name, text, isTime = false }: Cell): void {
    if (!this.columns.has(name) && this.columns.size < 2 * ATTRIBUTE_LIMITS.columns) {
      const codes = new Array<number>(this.samples).fill(-1)
      this.columns.set(name, { isTime, places: new Map(), values: [], codes })
    }
    const column = this.columns.get(name)
    const value = canonicalName(text)
    if (!column || column.codes.length > this.samples || isMissing(value)) return
    const { places, values, codes } = column
    const key = foldedName(value)
    if (!places.has(key)) places.set(key, values.push(value) - 1)
    codes.push(places.get(key) ?? -1)
    const hasTooMany = values.length > ATTRIBUTE_LIMITS.numbers && !column.isTime
    if (hasTooMany || Math.max(name.length, value.length) > ATTRIBUTE_LIMITS.length) this.columns.set(name, null)
  }
}
