// Stored values as cells: numbers where a double holds them exactly, and otherwise text.
import { isUtf8 } from 'node:buffer'
import type { DecodedArray, SchemaElement } from 'hyparquet'
import { parseFloat16 } from 'hyparquet/src/convert.js'
import { Flaw } from './flaw'

export interface Values {
  /** NaN for a null, and for what is in `texts`. */
  numbers: Float64Array
  texts?: (string | undefined)[]
}

type Stored = number | bigint | boolean | Uint8Array
type Convert = (stored: Stored) => number | string

export interface ValueType {
  /** Undefined where the stored value is the number. */
  convert?: Convert
  isNumber: boolean
}

const DIGITS = { MILLIS: 3, MICROS: 6, NANOS: 9 }
const DAY = 86_400
const JULIAN_1970 = 2_440_588n
/** 10000-01-01 */
const LAST_SECOND = 253_402_300_800
const LONGEST_DECIMAL = 64

const bufferOf = (stored: Stored): Buffer => {
  const { buffer, byteOffset, length } = stored as Uint8Array
  return Buffer.from(buffer, byteOffset, length)
}

function wholeOf(stored: Stored): bigint {
  if (!(stored instanceof Uint8Array)) return BigInt(stored)
  if (stored.length > LONGEST_DECIMAL) throw new Flaw('a decimal is too long')
  return BigInt.asIntN(8 * stored.length, BigInt(`0x0${bufferOf(stored).toString('hex')}`))
}

function exactly(whole: bigint): number | string {
  const number = Number(whole)
  return Number.isSafeInteger(number) ? number : String(whole)
}

/** As 2024-03-01 12:00:00.25, from ticks since 1970 of which 10 to the `digits` make a second. */
function momentText(ticks: bigint, digits: number): string {
  const second = 10n ** BigInt(digits)
  const rest = ((ticks % second) + second) % second
  const seconds = Number((ticks - rest) / second)
  if (Math.abs(seconds) >= LAST_SECOND) return String(seconds)
  const fraction = `.${String(rest).padStart(digits, '0')}`.replace(/\.?0+$/, '')
  return new Date(1000 * seconds).toISOString().slice(0, -5).replace('T', ' ') + fraction
}

function textOf(stored: Stored): string {
  const bytes = bufferOf(stored)
  if (isUtf8(bytes)) return bytes.toString().trim()
  return bytes.length <= LONGEST_DECIMAL ? `0x${bytes.toString('hex')}` : `(${bytes.length} bytes)`
}

function timeConverter({
  type,
  converted_type: old = 'UTF8',
  logical_type: logical,
}: SchemaElement): Convert | undefined {
  if (type === 'INT96') {
    return (stored) => {
      const days = (wholeOf(stored) >> 64n) - JULIAN_1970
      return momentText(days * BigInt(DAY * 1e9) + BigInt.asUintN(64, wholeOf(stored)), DIGITS.NANOS)
    }
  }
  if (old === 'DATE' || logical?.type === 'DATE') {
    return (stored) => momentText(wholeOf(stored) * BigInt(DAY), 0).split(' ')[0]
  }
  const [kind, unit] = logical && 'unit' in logical ? [logical.type, logical.unit] : old.split('_')
  const digits = DIGITS[unit as keyof typeof DIGITS]
  if (kind === 'TIMESTAMP') return (stored) => momentText(wholeOf(stored), digits)
  return kind === 'TIME' ? (stored) => momentText(wholeOf(stored), digits).replace(/.* /, '') : undefined
}

function numberType(element: SchemaElement): ValueType | undefined {
  const { type, converted_type: old, logical_type: logical } = element
  const numbers = (convert?: Convert): ValueType => ({ convert, isNumber: true })
  if (old === 'DECIMAL' || logical?.type === 'DECIMAL') {
    const scale = logical?.type === 'DECIMAL' ? logical.scale : element.scale
    return numbers((stored) => (scale ? Number(`${wholeOf(stored)}e${-scale}`) : exactly(wholeOf(stored))))
  }
  if (logical?.type === 'FLOAT16') return numbers((stored) => parseFloat16(stored as Uint8Array) ?? NaN)
  const isUnsigned = logical?.type === 'INTEGER' ? !logical.isSigned : old?.startsWith('UINT')
  if (type === 'INT64') {
    return numbers((stored) => exactly(isUnsigned ? BigInt.asUintN(64, stored as bigint) : (stored as bigint)))
  }
  if (type === 'INT32') return numbers(isUnsigned ? (stored) => Number(stored) >>> 0 : undefined)
  return type === 'FLOAT' || type === 'DOUBLE' ? numbers() : undefined
}

export function valueTypeOf(element: SchemaElement): ValueType {
  const time = timeConverter(element)
  if (time) return { convert: time, isNumber: false }
  // As pandas writes them in a CSV.
  if (element.type === 'BOOLEAN') return { convert: (stored) => (stored ? 'True' : 'False'), isNumber: false }
  return numberType(element) ?? { convert: textOf, isNumber: false }
}

export function convertValues(decoded: DecodedArray, { convert }: ValueType): Values {
  if (!convert) return { numbers: decoded instanceof Float64Array ? decoded : new Float64Array(decoded as number[]) }
  const numbers = new Float64Array(decoded.length)
  let texts: Values['texts']
  for (let at = 0; at < numbers.length; at++) {
    const value = convert(decoded[at] as Stored)
    numbers[at] = typeof value === 'number' ? value : NaN
    if (typeof value === 'string') (texts ??= new Array<string | undefined>(numbers.length))[at] = value
  }
  return { numbers, texts }
}
