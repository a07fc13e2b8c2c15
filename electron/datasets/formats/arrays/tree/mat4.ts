// The variables of a MAT file of version 4: matrices, one after the other, each under five numbers and its name.
import { charactersOf } from './mat5-arrays'
import { damaged, untilZero, wordAt } from './mat5-elements'
import { checkVariableCount, type MatFile } from './mat5'
import { charArray, complexArray, sparseMatrix } from './matlab'
import { named, type Node, type Numbers } from './node'
import { numberType } from './values'

const HEADER_BYTES = 20
const MOST_NAME_BYTES = 4096
const CODES = ['f8', 'f4', 'i4', 'i2', 'u2', 'u1']
const TEXT = 1
const SPARSE = 2

/** The first number's decimal digits give the byte order, a zero, the type and the kind of matrix. */
function kindOf(header: Buffer): { isLittle: boolean; code: string; kind: number } | undefined {
  const isLittle = header.readUInt32LE() < 1000
  const digits = wordAt(header, 0, isLittle) - (isLittle ? 0 : 1000)
  const code = digits >= 0 ? CODES.at(Math.floor(digits / 10)) : undefined
  return code && digits % 10 <= SPARSE ? { isLittle, code, kind: digits % 10 } : undefined
}

export const isMat4 = (head: Buffer): boolean => head.length >= HEADER_BYTES && kindOf(head) !== undefined

export function mat4Variables({ path, size, read }: MatFile): Map<string, () => Node> {
  const variables = new Map<string, () => Node>()
  for (let position = 0, count = 0; position < size; count++) {
    checkVariableCount(path, count)
    const place = `${path}, variable ${count + 1}`
    const header = Buffer.alloc(HEADER_BYTES)
    if (position + HEADER_BYTES > size) throw damaged(place, 'a part of it is missing')
    read(header, position)
    const found = kindOf(header)
    const stored = found && numberType(found.code, found.isLittle)
    if (!stored) throw damaged(place, 'its type is unknown')
    const [rows, columns, imaginary, nameBytes] = [4, 8, 12, 16].map((at) => wordAt(header, at, found.isLittle))
    if (nameBytes === 0 || nameBytes > MOST_NAME_BYTES) throw damaged(place, 'its name makes no sense')
    const { bytes } = stored.type
    const start = position + HEADER_BYTES + nameBytes
    position = start + rows * columns * bytes * (imaginary ? 2 : 1)
    if (position > size) throw damaged(place, 'it claims more bytes than there are')

    const name = Buffer.alloc(nameBytes)
    read(name, start - nameBytes)
    const at = named(path, untilZero(name))
    const shape = [rows, columns]
    const readFrom: Numbers['read'] = (target, first) => read(target, start + first * bytes)
    const numbers: Numbers = { ...at, ...stored, kind: 'numbers', shape, isFortran: true, read: readFrom }
    variables.set(at.name, () => {
      if (found.kind === SPARSE) return sparseMatrix(at)
      if (found.kind === TEXT) return charArray(at, shape, () => charactersOf(numbers))
      return imaginary ? complexArray(at, shape) : numbers
    })
  }
  return variables
}
