// Opens a MAT file of any version, or an HDF5 file, as a tree.
import { closeSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { openFile, readAt, statOf } from '../../../../files/disk'
import { onDemand } from '../../../../files/on-demand'
import { openWith } from '../../../volumes/formats/hdf5/file'
import { loadHdf5 } from '../../../volumes/formats/hdf5/library'
import { fileBytes, spillIn } from './bytes'
import { groupNode } from './hdf5'
import { inflater } from './inflating'
import { isMat4, mat4Variables } from './mat4'
import { HEADER_BYTES, mat5Variables } from './mat5'
import { mat73Root } from './mat73'
import { named, structOf, type Struct, type Tree } from './node'

const HDF5_MARK = '\x89HDF\r\n\x1a\n'
const VERSION_7_3 = 0x200

const hdf5 = onDemand(loadHdf5)

export function treeOf(open: () => Struct, close: () => void): Tree {
  try {
    return { root: open(), close }
  } catch (error) {
    close()
    throw error
  }
}

function headOf(path: string): Buffer {
  const { descriptor } = openFile(path)
  try {
    const head = Buffer.alloc(HEADER_BYTES)
    return head.subarray(0, readAt(descriptor, head, 0))
  } finally {
    closeSync(descriptor)
  }
}

/** Undefined if the header is not that of version 5 or later. */
function versionIn(head: Buffer): { version: number; isLittle: boolean } | undefined {
  const order = head.toString('latin1', 126)
  if (order !== 'IM' && order !== 'MI') return undefined
  const isLittle = order === 'IM'
  return { version: isLittle ? head.readUInt16LE(124) : head.readUInt16BE(124), isLittle }
}

/** `scratch` is as for `openMat`. Throws `NotLoaded` the first time. */
export function openHdf5Tree(path: string, scratch?: string): Tree {
  const isMatlab = versionIn(headOf(path))?.version === VERSION_7_3
  const { library, root, close } = openWith(hdf5(), path)
  const spill = scratch === undefined ? undefined : spillIn(scratch)
  const context = { path, size: statOf(path).size, library, spill }
  return treeOf(
    () => (isMatlab ? mat73Root(context, root) : groupNode(context, root, named(path, ''))),
    () => {
      spill?.close()
      close()
    },
  )
}

function notMat(path: string, head: Buffer): InputError {
  const text = head.toString('latin1')
  const refuse = (cause: string): InputError => new InputError(`${path}: ${cause}.`)
  if (text === '') return refuse('the file is empty')
  if (text.startsWith('MATLAB')) return refuse('the MAT file is damaged or cut short in its header. Copy it again')
  if (/^(# Created by Octave|# name:|Octave-1-)/.test(text)) {
    return refuse("this is Octave's own format. In Octave, load it and run save -v7 data.mat")
  }
  if (/^[\s\d.eE+-]+$/.test(text)) return refuse('this is text, as save -ascii writes it. Rename it to .txt')
  return refuse("this is not a MAT file. In MATLAB, write one with save('data.mat', '-v7')")
}

/**
 * Compressed arrays are unpacked into `scratch`, and removed by `close`. Without it nothing is written, which suits a look at
 * names, shapes and small values: only what lies before them is unpacked, and past `mostSkipped` bytes of that
 * `TooFarToLook` is thrown. For version 7.3, throws `NotLoaded` the first time.
 */
export function openMat(path: string, scratch?: string, mostSkipped?: number): Tree {
  const head = headOf(path)
  const isOld = isMat4(head)
  const header = isOld ? undefined : versionIn(head)
  if (header?.version === VERSION_7_3 || head.toString('latin1', 0, 8) === HDF5_MARK) return openHdf5Tree(path, scratch)
  if (!header && !isOld) throw notMat(path, head)

  const { descriptor, size } = openFile(path)
  const file = { path, size, read: fileBytes(path, descriptor) }
  const spill = scratch === undefined ? undefined : spillIn(scratch)
  const unpacker = inflater(spill, mostSkipped)
  return treeOf(
    () => structOf(named(path, ''), header ? mat5Variables(file, header.isLittle, unpacker) : mat4Variables(file)),
    () => {
      unpacker.close()
      spill?.close()
      closeSync(descriptor)
    },
  )
}
