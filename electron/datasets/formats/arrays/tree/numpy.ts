// NumPy's arrays as nodes, and its .npz, a zip file of them, as a tree.
import { randomUUID } from 'node:crypto'
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { product } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { openFile, readAt, removeFile } from '../../../../files/disk'
import { readNpyHeader, type NpyHeader } from '../../../../files/npy'
import { listZip, unzip, type Member } from '../../../../files/zip'
import { fileBytes, type ReadBytes } from './bytes'
import { inflater } from './inflating'
import { named, structOf, unreadable, type Named, type Node, type Numbers, type Tree } from './node'
import { storedTexts } from './values'

const STORED = 0
const LOCAL_HEADER_BYTES = 30

export function npyNode(at: Named, { shape, isFortran, description, type }: NpyHeader, read: Numbers['read']): Node {
  const shaped = { ...at, shape, isFortran }
  if (type.number) return { ...shaped, kind: 'numbers', description, type: { ...type, number: type.number }, read }
  return { ...shaped, kind: 'texts', read: () => storedTexts(product(shape), type, read) }
}

/** Headers are read in place. Values are unpacked into `scratch`, which checks them; without it they are read in place too. */
export function openNpz(path: string, scratch?: string): Tree {
  const members = listZip(path)
  const { descriptor } = openFile(path)
  const unpacker = inflater()
  const cleanups = [() => closeSync(descriptor), unpacker.close]

  function inPlace({ method, offset, size, packedSize }: Member, place: string): ReadBytes {
    const local = Buffer.alloc(LOCAL_HEADER_BYTES)
    readAt(descriptor, local, offset)
    const start = offset + LOCAL_HEADER_BYTES + local.readUInt16LE(26) + local.readUInt16LE(28)
    const read = fileBytes(path, descriptor)
    const content: ReadBytes =
      method === STORED
        ? (target, position) => read(target, start + position)
        : unpacker.content({ place, read, start, size: packedSize, isRaw: true }, size)
    return (target, position) => content(target.subarray(0, Math.max(0, size - position)), Math.min(position, size))
  }

  function unpacked(member: Member, folder: string): ReadBytes {
    const copy = join(folder, `${randomUUID()}.npy`)
    cleanups.push(() => removeFile(copy))
    unzip(path, member, copy)
    const opened = openSync(copy, 'r')
    cleanups.push(() => closeSync(opened))
    return fileBytes(path, opened)
  }

  function open(member: Member, name: string): Node {
    const at = { name, place: `${path}, array ${quote(name)}` }
    try {
      const direct = inPlace(member, at.place)
      const header = readNpyHeader(at.place, direct, member.size)
      let read = scratch === undefined ? direct : undefined
      return npyNode(at, header, (target, start) => {
        read ??= unpacked(member, scratch ?? '')
        read(target, header.offset + start * header.type.bytes)
      })
    } catch (error) {
      // A pickle must not hide the arrays beside it.
      if (!(error instanceof InputError)) throw error
      return { ...unreadable(at, 'no plain array', ''), error }
    }
  }

  const arrays = members.map((member): [string, () => Node] => {
    const name = member.name.replace(/\.npy$/, '')
    return [name, () => open(member, name)]
  })
  return {
    root: structOf(named(path, ''), new Map(arrays)),
    close: () => cleanups.toReversed().forEach((cleanup) => cleanup()),
  }
}
