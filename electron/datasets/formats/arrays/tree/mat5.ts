// The variables of a MAT file of version 5, 6 or 7.
import { InputError } from '#shared/errors'
import { formatBytes, formatCount } from '#shared/format'
import { pageCache, type ReadBytes } from './bytes'
import type { Inflater } from './inflating'
import { ARRAY_LIMITS } from './limits'
import { arrayAt, variableName } from './mat5-arrays'
import { COMPRESSED, damaged, elementAt, MATRIX, wordAt, type Element, type Store } from './mat5-elements'
import type { Node } from './node'

export const HEADER_BYTES = 128

export interface MatFile {
  path: string
  size: number
  read: ReadBytes
}

export function checkVariableCount(path: string, count: number): void {
  if (count < ARRAY_LIMITS.names) return
  throw new InputError(`${path}: a MAT file may have up to ${formatCount(ARRAY_LIMITS.names)} variables.`)
}

export function mat5Variables(file: MatFile, isLittle: boolean, inflater: Inflater): Map<string, () => Node> {
  const { path, size } = file
  const cached = pageCache()
  const whole: Store = { path, isLittle, read: cached(file.read, size) }

  function unpacked(element: Element, place: string): [Store, Element] {
    const packed = { place, read: file.read, start: element.start, size: element.size }
    const claimed = 8 + wordAt(Buffer.from(inflater.head(packed, 8)), 4, isLittle)
    if (claimed > ARRAY_LIMITS.ratio * element.size) {
      throw damaged(place, `it claims ${formatBytes(claimed)}, which the file cannot hold`)
    }
    const store = { path, isLittle, read: cached(inflater.content(packed, claimed), claimed) }
    return [store, elementAt(store, 0, claimed, place)]
  }

  const variables = new Map<string, () => Node>()
  for (let position = HEADER_BYTES, count = 0; position < size; count++) {
    checkVariableCount(path, count)
    const place = `${path}, variable ${count + 1}`
    const outer = elementAt(whole, position, size, place)
    const [store, element] = outer.type === COMPRESSED ? unpacked(outer, place) : [whole, outer]
    if (element.type !== MATRIX) throw damaged(place, 'an array was expected')
    const name = variableName(store, element, place)
    // The variable without a name holds the insides of objects.
    if (name !== '') variables.set(name, () => arrayAt(store, element, name))
    position = outer.next
  }
  return variables
}
