// The bytes of NIfTI-1 and NIfTI-2 headers, which hold the same fields in other places and types.
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'

type Type = 'Uint8' | 'Int16' | 'Int32' | 'BigInt64' | 'Float32' | 'Float64'
type Slot = [offset: number, type: Type]

const FIELDS = {
  dim: { count: 8, 1: [40, 'Int16'], 2: [16, 'BigInt64'] },
  datatype: { count: 1, 1: [70, 'Int16'], 2: [12, 'Int16'] },
  bitpix: { count: 1, 1: [72, 'Int16'], 2: [14, 'Int16'] },
  pixdim: { count: 8, 1: [76, 'Float32'], 2: [104, 'Float64'] },
  voxOffset: { count: 1, 1: [108, 'Float32'], 2: [168, 'BigInt64'] },
  /** scl_slope and scl_inter. */
  scaling: { count: 2, 1: [112, 'Float32'], 2: [176, 'Float64'] },
  units: { count: 1, 1: [123, 'Uint8'], 2: [500, 'Int32'] },
  /** qform_code and sform_code. */
  formCodes: { count: 2, 1: [252, 'Int16'], 2: [344, 'Int32'] },
  /** quatern_b, c and d, then qoffset_x, y and z. */
  qform: { count: 6, 1: [256, 'Float32'], 2: [352, 'Float64'] },
  sform: { count: 12, 1: [280, 'Float32'], 2: [400, 'Float64'] },
} satisfies Record<string, { count: number; 1: Slot; 2: Slot }>
type Field = keyof typeof FIELDS
const NAMES = Object.keys(FIELDS) as Field[]

const WIDTHS: Record<Type, number> = { Uint8: 1, Int16: 2, Int32: 4, BigInt64: 8, Float32: 4, Float64: 8 }
const VERSIONS = {
  1: { length: 348, magicAt: 344, magic: 'n+1\0' },
  2: { length: 540, magicAt: 4, magic: 'n+2\0\r\n\x1a\n' },
}
export const LONGEST_HEADER = VERSIONS[2].length

export type Header = Record<Field, number[]> & { version: 1 | 2; isLittleEndian: boolean }

/** Four bytes after the header say whether extensions follow. */
export const firstVoxelOffset = (version: 1 | 2): number => VERSIONS[version].length + 4

export function parseHeader(path: string, bytes: Buffer): Header {
  const claimed = bytes.length < 4 ? [] : [bytes.readInt32LE(), bytes.readInt32BE()]
  const version = ([1, 2] as const).find((version) => claimed.includes(VERSIONS[version].length))
  if (!version) throw new InputError(`${path}: it does not start as a NIfTI file does.`)
  const { length, magicAt, magic } = VERSIONS[version]
  if (bytes.length < length) throw new InputError(`${path}: the file ends inside its header.`)
  const found = bytes.toString('latin1', magicAt, magicAt + 4)
  if (found !== magic.slice(0, 4)) {
    throw new InputError(
      found === `ni${version}\0`
        ? `${path}: this header belongs to a pair of .hdr and .img files. Save the volume as one .nii file.`
        : `${path}: its header lacks the mark of NIfTI, "n+${version}".`,
    )
  }
  const isLittleEndian = claimed[0] === length
  const view = new DataView(bytes.buffer, bytes.byteOffset, length)
  const read = (name: Field): number[] => {
    const [offset, type] = FIELDS[name][version]
    return range(FIELDS[name].count).map((i) => Number(view[`get${type}`](offset + i * WIDTHS[type], isLittleEndian)))
  }
  const fields = Object.fromEntries(NAMES.map((name) => [name, read(name)])) as Record<Field, number[]>
  return { ...fields, version, isLittleEndian }
}

/** Little-endian, and all that comes before the voxels. */
export function headerBytes(header: Omit<Header, 'isLittleEndian' | 'voxOffset'>): Buffer {
  const { version } = header
  const { length, magicAt, magic } = VERSIONS[version]
  const bytes = Buffer.alloc(firstVoxelOffset(version))
  const view = new DataView(bytes.buffer, bytes.byteOffset, length)
  bytes.writeInt32LE(length)
  bytes.write(magic, magicAt, 'latin1')
  for (const name of NAMES) {
    const [offset, type] = FIELDS[name][version]
    for (const [i, value] of (name === 'voxOffset' ? [bytes.length] : header[name]).entries()) {
      if (type === 'BigInt64') view.setBigInt64(offset + i * 8, BigInt(value), true)
      else view[`set${type}`](offset + i * WIDTHS[type], value, true)
    }
  }
  return bytes
}
