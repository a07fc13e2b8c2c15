// Writes MAT files of versions 4 and 5. A number, a list of numbers and a string are themselves, and an object is a struct.
import { deflateSync } from 'node:zlib'

export const ARRAYS = {
  f8: Float64Array,
  f4: Float32Array,
  i1: Int8Array,
  u1: Uint8Array,
  i2: Int16Array,
  u2: Uint16Array,
  i4: Int32Array,
  u4: Uint32Array,
}
const TYPES = { i1: 1, u1: 2, i2: 3, u2: 4, i4: 5, u4: 6, f4: 7, f8: 9 }

/** `values` are in column order. */
export const matrix = (shape, values, type = 'f8') => ({ is: 'matrix', shape, values, type })
export const cell = (items, shape = [1, items.length]) => ({ is: 'cell', shape, items })
export const structs = (items, shape = [1, items.length]) => ({ is: 'struct', shape, items })
/** As MATLAB keeps a table, a string or a categorical array. */
export const object = (className) => ({ is: 'object', className })

export function chars(rows) {
  const width = Math.max(...rows.map(({ length }) => length))
  const values = Array.from({ length: width }, (_, at) => rows.map((row) => row.padEnd(width).charCodeAt(at))).flat()
  return { is: 'char', shape: [width > 0 ? rows.length : 0, width], values, type: 'u2' }
}

export function described(value) {
  if (typeof value === 'number') return matrix([1, 1], [value])
  if (typeof value === 'string') return chars([value])
  if (Array.isArray(value)) return matrix([Math.sign(value.length), value.length], value)
  return value.is ? value : structs([value])
}

function stored(values, type, isBig) {
  const bytes = Buffer.from(ARRAYS[type].from(values).buffer)
  return isBig && type[1] !== '1' ? bytes[`swap${8 * type[1]}`]() : bytes
}

export function element(type, bytes, isBig = false) {
  if (bytes.length > 0 && bytes.length <= 4) {
    return Buffer.concat([stored([bytes.length * 2 ** 16 + type], 'u4', isBig), bytes], 8)
  }
  return Buffer.concat([stored([type, bytes.length], 'u4', isBig), bytes], 8 + 8 * Math.ceil(bytes.length / 8))
}

export function arrayElement(value, name, isBig = false) {
  const { is, shape, values, type, items, className } = described(value)
  const numbers = (all, own) => element(TYPES[own], stored(all, own, isBig), isBig)
  const text = (own) => element(1, Buffer.from(own), isBig)
  const inner = (item) => arrayElement(item, '', isBig)
  const head = (arrayClass) => [numbers([arrayClass, 0], 'u4'), numbers(shape, 'i4'), text(name)]
  const fields = is === 'struct' ? Object.keys(items[0] ?? {}) : []
  const parts = {
    matrix: () => [...head(type === 'f4' ? 7 : 6), numbers(values, type)],
    char: () => [...head(4), numbers(values, type)],
    cell: () => [...head(1), ...items.map(inner)],
    struct: () => [
      ...head(2),
      numbers([32], 'i4'),
      text(fields.map((field) => field.padEnd(32, '\0')).join('')),
      ...items.flatMap((item) => fields.map((field) => inner(item[field]))),
    ],
    object: () => [numbers([17, 0], 'u4'), text(name), text('MCOS'), text(className), inner([1, 2])],
  }
  return element(14, Buffer.concat(parts[is]()), isBig)
}

export function matHeader({ isBig = false, version = 0x100 } = {}) {
  const text = Buffer.from('MATLAB MAT-file, synthetic'.padEnd(116))
  return Buffer.concat([text, Buffer.alloc(8), stored([version, 0x4d49], 'u2', isBig)])
}

export function compressed(bytes, isBig = false) {
  const packed = deflateSync(bytes)
  return Buffer.concat([stored([15, packed.length], 'u4', isBig), packed])
}

export function matFile(variables, { isCompressed = false, isBig = false } = {}) {
  const elements = Object.entries(variables).map(([name, value]) => arrayElement(value, name, isBig))
  return Buffer.concat([matHeader({ isBig }), ...elements.map((own) => (isCompressed ? compressed(own, isBig) : own))])
}

export function mat4File(variables, { isBig = false } = {}) {
  const parts = Object.entries(variables).flatMap(([name, value]) => {
    const { is, shape, values, type } = described(value)
    const kind = 1000 * isBig + 10 * ['f8', 'f4', 'i4', 'i2', 'u2', 'u1'].indexOf(type) + (is === 'char')
    return [
      stored([kind, ...shape, 0, name.length + 1], 'i4', isBig),
      Buffer.from(`${name}\0`),
      stored(values, type, isBig),
    ]
  })
  return Buffer.concat(parts)
}
