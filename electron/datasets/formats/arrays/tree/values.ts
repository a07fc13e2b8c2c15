// The values of a tree's arrays.
import { product, range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatBytes } from '#shared/format'
import { elementType, type ElementType } from '../../../../files/npy-types'
import { ARRAY_LIMITS } from './limits'
import { shapeText, unexpected, type Node, type Numbers } from './node'

const BLOCK_VALUES = 2 ** 17

type Viewer = new (buffer: ArrayBuffer, offset: number, length: number) => ArrayLike<number>
const VIEWERS: Partial<Record<string, Viewer>> = {
  '<f8': Float64Array,
  '<f4': Float32Array,
  '<i4': Int32Array,
  '<u4': Uint32Array,
  '<i2': Int16Array,
  '<u2': Uint16Array,
  '|i1': Int8Array,
  '|u1': Uint8Array,
  '|b1': Uint8Array,
}

/** From a code such as `f8`. Undefined if that is no real number. */
export function numberType(code: string, isLittle: boolean): Pick<Numbers, 'description' | 'type'> | undefined {
  const order = isLittle ? '<' : '>'
  const description = (code.slice(1) === '1' ? '|' : order) + code
  const type = elementType(description)
  return type?.number && { description, type: { ...type, number: type.number } }
}

export const countOf = ({ shape }: Node): number => product(shape)

let stored: ArrayBuffer | undefined

/** Fills `target` from the element at `start`, in the order of the file. */
export function readInto<Target extends Float32Array | Float64Array>(node: Numbers, target: Target, start = 0): Target {
  const { bytes, number } = node.type
  const Viewer = VIEWERS[node.description]
  if (Viewer === target.constructor) {
    node.read(new Uint8Array(target.buffer, target.byteOffset, target.byteLength), start)
    return target
  }
  stored ??= new ArrayBuffer(16 * BLOCK_VALUES)
  for (let done = 0; done < target.length; done += BLOCK_VALUES) {
    const count = Math.min(BLOCK_VALUES, target.length - done)
    node.read(new Uint8Array(stored, 0, count * bytes), start + done)
    if (Viewer) {
      target.set(new Viewer(stored, 0, count), done)
      continue
    }
    const view = new DataView(stored)
    for (let index = 0; index < count; index++) target[done + index] = number(view, index * bytes)
  }
  return target
}

export function checkWholeSize(node: Pick<Node, 'place' | 'shape'>, bytes: number): void {
  if (bytes <= ARRAY_LIMITS.wholeBytes) return
  const limit = formatBytes(ARRAY_LIMITS.wholeBytes)
  throw new InputError(`${node.place}: the shape is ${shapeText(node)}; labels, names and text may be up to ${limit}.`)
}

export function asNumbers(node: Node): Numbers {
  if (node.kind !== 'numbers') throw unexpected(node, 'numbers')
  return node
}

/** All of a small array, in the order of the file. */
export function numbersIn(node: Node): Float64Array {
  checkWholeSize(node, 8 * countOf(node))
  return readInto(asNumbers(node), new Float64Array(countOf(node)))
}

/** Undefined unless it is exactly one number. */
export const numberIn = (node: Node | undefined): number | undefined =>
  node?.kind === 'numbers' && countOf(node) === 1 ? numbersIn(node)[0] : undefined

/** One string or number, also inside a cell of its own. An empty array gives '', and anything else undefined. */
export function textIn(node: Node | undefined): string | undefined {
  const inner = node?.kind === 'cells' && countOf(node) === 1 ? node.at(0) : node
  if (!inner || inner.kind === 'struct' || inner.kind === 'unreadable') return undefined
  if (countOf(inner) === 0) return ''
  return countOf(inner) === 1 && inner.kind !== 'cells' ? textsIn(inner)[0] : undefined
}

/** A string for each number, string or cell, in the order of the file. */
export function textsIn(node: Node): string[] {
  if (node.kind === 'texts') return node.read()
  const count = countOf(node)
  if (node.kind === 'cells') {
    return range(count).map((index) => {
      const cell = node.at(index)
      const text = textIn(cell)
      if (text === undefined) throw unexpected(cell, 'one name or number')
      return text
    })
  }
  if (node.kind !== 'numbers') throw unexpected(node, 'names or numbers')
  checkWholeSize(node, 4 * count)
  return storedTexts(count, node.type, node.read)
}

export function storedTexts(count: number, { bytes, text }: ElementType, read: Numbers['read']): string[] {
  const perBlock = Math.min(count, Math.ceil(BLOCK_VALUES / bytes))
  const view = new DataView(new ArrayBuffer(perBlock * bytes))
  return range(count).map((index) => {
    if (index % perBlock === 0) read(new Uint8Array(view.buffer, 0, Math.min(perBlock, count - index) * bytes), index)
    return text(view, (index % perBlock) * bytes)
  })
}
