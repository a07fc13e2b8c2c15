// One array of a MAT file of version 5 to 7, after MathWorks' "MAT-File Format".
import { product, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { ARRAY_LIMITS } from './limits'
import { bytesAt, damaged, elementAt, MATRIX, partsOf, untilZero } from './mat5-elements'
import type { Element, Parts, Store } from './mat5-elements'
import { cellName, charArray, complexArray, fieldName, matlabObject, sparseMatrix } from './matlab'
import { named, shapeText, type Named, type Node, type Numbers, type Struct } from './node'
import { checkWholeSize, numbersIn, numberType } from './values'

const CLASSES = { cell: 1, struct: 2, object: 3, char: 4, sparse: 5, function: 16, opaque: 17 }
const COMPLEX_FLAG = 0x800
const UTF8 = 16
/** By the type in a tag. The last three are Unicode's. */
const CODES: Partial<Record<number, string>> = {
  1: 'i1',
  2: 'u1',
  3: 'i2',
  4: 'u2',
  5: 'i4',
  6: 'u4',
  7: 'f4',
  9: 'f8',
  12: 'i8',
  13: 'u8',
  16: 'u1',
  17: 'u2',
  18: 'u4',
}
const MOST_FIELD_BYTES = 256

/** Whole numbers may be stored in a narrower type than their class, so only the tag's type counts. */
function numbersOf(store: Store, data: Element, at: Named, shape: number[]): Numbers {
  const stored = numberType(CODES[data.type] ?? '', store.isLittle)
  if (!stored) throw damaged(at.place, `${data.type} is no type of number`)
  const { bytes } = stored.type
  if (data.size !== product(shape) * bytes) {
    throw damaged(at.place, `the shape ${shapeText({ shape })} does not fit its ${formatCount(data.size)} bytes`)
  }
  const read: Numbers['read'] = (target, start) => store.read(target, data.start + start * bytes)
  return { ...at, ...stored, kind: 'numbers', shape, isFortran: true, read }
}

export const charactersOf = (codes: Numbers): string[] =>
  Array.from(numbersIn(codes), (code) => (code >= 0 && code <= 0x10ffff ? String.fromCodePoint(code >> 0) : '\uFFFD'))

function charsOf(store: Store, data: Element, at: Named, shape: number[]): Node {
  const count = product(shape)
  // MATLAB 5 writes a blank as no bytes.
  if (data.size === 0) return charArray(at, [0, 0], () => '')
  if (count > data.size) throw damaged(at.place, 'a text is shorter than its shape')
  return charArray(at, shape, () => {
    if (data.type !== UTF8) return charactersOf(numbersOf(store, data, at, shape))
    checkWholeSize({ ...at, shape }, 8 * data.size)
    const text = bytesAt(store, data.start, data.size).toString()
    // MATLAB's shape counts units of UTF-16, and SciPy's whole characters.
    return text.length === count ? text : Array.from(text)
  })
}

/** The arrays of a cell array or a struct follow one another, so finding one takes the tags of all before it. */
function itemsOf(
  store: Store,
  first: number,
  end: number,
  count: number,
  { place }: Named,
): (index: number) => Element {
  if (count > ARRAY_LIMITS.items) {
    throw new InputError(`${place}: a cell or struct array may hold up to ${formatCount(ARRAY_LIMITS.items)} arrays.`)
  }
  if (count > 0 && first + 8 * count > end) throw damaged(place, 'it has fewer arrays than it claims')
  const starts = [first]
  return (index) => {
    while (starts.length <= index) starts.push(elementAt(store, starts[starts.length - 1], end, place).next)
    return elementAt(store, starts[index], end, place)
  }
}

function structOf(store: Store, parts: Parts, end: number, at: Named, shape: number[]): Struct {
  const [width = 0] = parts.words(1)
  const names = parts.bytes(ARRAY_LIMITS.names * Math.min(width, MOST_FIELD_BYTES))
  const fields = range(width > 0 ? Math.floor(names.length / width) : 0).map((field) =>
    untilZero(names.subarray(field * width, (field + 1) * width)),
  )
  const places = new Map(fields.map((field, place) => [field, place]))
  const count = product(shape)
  const item = itemsOf(store, parts.position(), end, count * fields.length, at)
  function get(field: string, index = 0): Node | undefined {
    const place = places.get(field)
    if (place === undefined || index >= count) return undefined
    return arrayAt(store, item(index * fields.length + place), fieldName(at.name, field, index, count))
  }
  return { ...at, kind: 'struct', shape, isFortran: true, fields: [...places.keys()], get }
}

interface Header {
  arrayClass: number
  isComplex: boolean
  shape: number[]
  name: string
}

function headerOf(parts: Parts, place: string): Header {
  const [flags = 0] = parts.words(2)
  const arrayClass = flags & 0xff
  const shape = arrayClass === CLASSES.opaque ? [1, 1] : parts.words(ARRAY_LIMITS.axes)
  if (shape.length === 0 || shape.some((size) => size >= 2 ** 31)) throw damaged(place, 'a shape makes no sense')
  return { arrayClass, isComplex: (flags & COMPLEX_FLAG) !== 0, shape, name: parts.name() }
}

export const variableName = (store: Store, element: Element, place: string): string =>
  element.size === 0 ? '' : headerOf(partsOf(store, element, place), place).name

export function arrayAt(store: Store, element: Element, name: string): Node {
  const at = named(store.path, name)
  if (element.type !== MATRIX) throw damaged(at.place, 'an array was expected')
  // An empty array inside another may be no more than its tag.
  if (element.size === 0) return numbersOf(store, { ...element, type: 9 }, at, [0, 0])
  const parts = partsOf(store, element, at.place)
  const end = element.start + element.size
  const { arrayClass, isComplex, shape } = headerOf(parts, at.place)
  switch (arrayClass) {
    case CLASSES.cell: {
      const item = itemsOf(store, parts.position(), end, product(shape), at)
      const cellAt = (index: number): Node => arrayAt(store, item(index), cellName(name, index))
      return { ...at, kind: 'cells', shape, isFortran: true, at: cellAt }
    }
    case CLASSES.struct:
      return structOf(store, parts, end, at, shape)
    case CLASSES.char:
      return charsOf(store, parts.element(), at, shape)
    case CLASSES.sparse:
      return sparseMatrix(at, shape)
    case CLASSES.function:
      return matlabObject(at, 'function_handle')
    case CLASSES.object:
      return matlabObject(at, parts.name())
    case CLASSES.opaque:
      // The system of classes comes before the class.
      parts.name()
      return matlabObject(at, parts.name())
  }
  if (arrayClass === 0 || arrayClass > CLASSES.opaque) return matlabObject(at, '')
  return isComplex ? complexArray(at, shape) : numbersOf(store, parts.element(), at, shape)
}
