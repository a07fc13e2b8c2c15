// Writes HDF5 files, and MAT files of version 7.3 from the values of mat.ts.
import { mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { loadHdf5 } from '#electron/datasets/volumes/formats/hdf5/library'
import { ARRAYS, described, matHeader } from './mat'

const USER_BLOCK_BYTES = 512

export async function writeHdf5(path, fill) {
  const { h5, run } = await loadHdf5()
  run(() => {
    const file = new h5.File(path, 'w')
    fill(file)
    file.close()
  }, path)
}

async function bytesOf(fill) {
  const folder = mkdtempSync(join(tmpdir(), 'foldwise-hdf5-'))
  try {
    await writeHdf5(join(folder, 'a.h5'), fill)
    return readFileSync(join(folder, 'a.h5'))
  } finally {
    rmSync(folder, { recursive: true })
  }
}

/** A member with `data` is a dataset, with h5wasm's options; any other is a group. Either may have `attrs`. */
function fillGroup(group, { attrs = {}, ...members }) {
  for (const [name, value] of Object.entries(attrs)) group.create_attribute(name, value)
  for (const [name, member] of Object.entries(members)) {
    if (member.linkTo) group.create_external_link(member.linkTo, 'x', name)
    else if (!member.data || member.data.data) fillGroup(group.create_group(name), member)
    else fillGroup(group.create_dataset({ name, ...member }), { attrs: member.attrs })
  }
}

export const hdf5File = (members) => bytesOf((file) => fillGroup(file, members))

export async function mat73File(variables) {
  const body = await bytesOf((file) => {
    const referred = file.create_group('#refs#')
    let count = 0
    function references(group, name, items, shape) {
      const data = items.map((item) => put(referred, `r${count++}`, item).create_reference())
      return group.create_dataset({ name, data, shape: shape.toReversed() })
    }
    function make(group, name, { is, shape, values, type, items }) {
      if (is === 'object') return group.create_dataset({ name, data: Uint32Array.of(1, 2) })
      if (shape.includes(0)) {
        const empty = group.create_dataset({ name, data: BigUint64Array.from(shape, BigInt) })
        empty.create_attribute('MATLAB_empty', 1)
        return empty
      }
      if (is === 'cell') return references(group, name, items, shape)
      if (is !== 'struct') {
        return group.create_dataset({ name, data: ARRAYS[type].from(values), shape: shape.toReversed() })
      }
      const struct = group.create_group(name)
      for (const field of Object.keys(items[0])) {
        const column = items.map((item) => item[field])
        if (items.length === 1) put(struct, field, column[0])
        else references(struct, field, column, shape)
      }
      return struct
    }
    function put(group, name, value) {
      const own = described(value)
      const made = make(group, name, own)
      const className = own.className ?? (own.is === 'matrix' ? 'double' : own.is)
      made.create_attribute('MATLAB_class', className, [], `S${className.length}`)
      return made
    }
    for (const [name, value] of Object.entries(variables)) put(file, name, value)
  })
  return Buffer.concat([Buffer.concat([matHeader({ version: 0x200 })], USER_BLOCK_BYTES), body])
}
