// How one element of each NumPy type is read.
import { shortestFloat32 } from '#shared/csv'

export interface ElementType {
  bytes: number
  /** Absent for text. */
  number?: (view: DataView, offset: number) => number
  /** Exact even for 64-bit integers, which serve as subject ids. */
  text: (view: DataView, offset: number) => string
}

type Getter = (view: DataView, offset: number, little: boolean) => number | bigint

function float16(view: DataView, offset: number, little: boolean): number {
  const bits = view.getUint16(offset, little)
  const sign = bits >> 15 ? -1 : 1
  const exponent = (bits >> 10) & 31
  const fraction = bits & 1023
  if (exponent === 31) return fraction ? NaN : sign * Infinity
  return sign * (exponent ? 1 + fraction / 1024 : fraction / 512) * 2 ** (exponent - 15)
}

/** x86's 80-bit long double, padded to 16 bytes. Other processors' forms lack its leading bit and read as NaN. */
function float80(view: DataView, offset: number, little: boolean): number {
  const mantissa = view.getBigUint64(offset + (little ? 0 : 8), little)
  const top = view.getUint16(offset + (little ? 8 : 6), little)
  if (mantissa === 0n && (top & 0x7fff) === 0) return 0
  return mantissa >> 63n ? (top >> 15 ? -1 : 1) * (Number(mantissa) / 2 ** 63) * 2 ** ((top & 0x7fff) - 16383) : NaN
}

const GETTERS: Partial<Record<string, Getter>> = {
  b1: (view, offset) => view.getUint8(offset),
  i1: (view, offset) => view.getInt8(offset),
  u1: (view, offset) => view.getUint8(offset),
  i2: (view, offset, little) => view.getInt16(offset, little),
  u2: (view, offset, little) => view.getUint16(offset, little),
  i4: (view, offset, little) => view.getInt32(offset, little),
  u4: (view, offset, little) => view.getUint32(offset, little),
  i8: (view, offset, little) => view.getBigInt64(offset, little),
  u8: (view, offset, little) => view.getBigUint64(offset, little),
  f2: float16,
  f4: (view, offset, little) => view.getFloat32(offset, little),
  f8: (view, offset, little) => view.getFloat64(offset, little),
  f16: float80,
}

function unicode(characters: number, little: boolean): ElementType {
  const text = (view: DataView, offset: number): string => {
    let result = ''
    for (let i = 0; i < characters; i++) {
      const code = view.getUint32(offset + 4 * i, little)
      if (code === 0) break
      result += code <= 0x10ffff ? String.fromCodePoint(code) : '\uFFFD'
    }
    return result
  }
  return { bytes: 4 * characters, text }
}

/** From a description such as `<f4`; undefined for what is neither a real number nor text. */
export function elementType(description: string): ElementType | undefined {
  const [, order, kind, digits] = /^([<>|=]?)([a-zA-Z])([1-9]\d{0,4})$/.exec(description) ?? []
  const little = order !== '>'
  const size = Number(digits)
  if (kind === 'U') return unicode(size, little)
  if (kind === 'S') {
    return {
      bytes: size,
      text: (view, offset) =>
        Buffer.from(view.buffer, view.byteOffset + offset, size)
          .toString()
          .split('\0')[0],
    }
  }
  const get = GETTERS[kind + digits]
  if (!get) return undefined
  const number = (view: DataView, offset: number): number => Number(get(view, offset, little))
  const isSingle = kind === 'f' && size === 4
  return {
    bytes: size,
    number,
    text(view, offset) {
      const value = get(view, offset, little)
      return String(isSingle && !Number.isInteger(value) ? shortestFloat32(Number(value)) : value)
    },
  }
}
