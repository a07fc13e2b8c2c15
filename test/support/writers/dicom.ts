// Synthetic DICOM files in explicit little-endian, written from the standard.
import { range } from '#shared/arrays'

const LONG = ['OB', 'OW', 'SQ', 'UN']
const STORAGE = '1.2.840.10008.5.1.4.1.1.'
export const KINDS = {
  CT: `${STORAGE}2`,
  report: `${STORAGE}88.22`,
  SEG: `${STORAGE}66.4`,
  RTSTRUCT: `${STORAGE}481.3`,
  DICOMDIR: '1.2.840.10008.1.3.10',
}

/** In the order of their tags. */
const ELEMENTS = {
  type: [0x00080008, 'CS'],
  kind: [0x00080016, 'UI'],
  modality: [0x00080060, 'CS'],
  description: [0x0008103e, 'LO'],
  name: [0x00100010, 'PN'],
  id: [0x00100020, 'LO'],
  birth: [0x00100030, 'DA'],
  thickness: [0x00180050, 'DS'],
  padding: [0x00191000, 'OB'],
  study: [0x0020000d, 'UI'],
  series: [0x0020000e, 'UI'],
  number: [0x00200011, 'IS'],
  instance: [0x00200013, 'IS'],
  position: [0x00200032, 'DS'],
  orientation: [0x00200037, 'DS'],
  samples: [0x00280002, 'US'],
  photometric: [0x00280004, 'CS'],
  frames: [0x00280008, 'IS'],
  rows: [0x00280010, 'US'],
  columns: [0x00280011, 'US'],
  spacing: [0x00280030, 'DS'],
  allocated: [0x00280100, 'US'],
  stored: [0x00280101, 'US'],
  high: [0x00280102, 'US'],
  signed: [0x00280103, 'US'],
  intercept: [0x00281052, 'DS'],
  slope: [0x00281053, 'DS'],
  pixels: [0x7fe00010, 'OW'],
}

function valueOf(vr, value) {
  if (ArrayBuffer.isView(value)) return Buffer.from(value.buffer, value.byteOffset, value.byteLength)
  return vr === 'US' ? Buffer.from(Uint16Array.of(value).buffer) : Buffer.from([value].flat().join('\\'))
}

function element([tag, vr], value) {
  const bytes = valueOf(vr, value)
  const padding = Buffer.alloc(bytes.length % 2, vr === 'UI' || LONG.includes(vr) ? 0 : ' ')
  const head = Buffer.alloc(LONG.includes(vr) ? 12 : 8)
  head.writeUInt16LE(tag >>> 16)
  head.writeUInt16LE(tag & 0xffff, 2)
  head.write(vr, 4)
  if (LONG.includes(vr)) head.writeUInt32LE(bytes.length + padding.length, 8)
  else head.writeUInt16LE(bytes.length + padding.length, 6)
  return Buffer.concat([head, bytes, padding])
}

/** A field that is undefined is left out. `pixels` is a typed array. */
export function dicom({ syntax = '1.2.840.10008.1.2.1', ...given }) {
  const { pixels } = given
  const bits = 8 * pixels?.BYTES_PER_ELEMENT
  const ofPixels = pixels && {
    samples: 1,
    photometric: 'MONOCHROME2',
    allocated: bits,
    stored: bits,
    high: (given.stored ?? bits) - 1,
    signed: Number(pixels instanceof Int16Array),
  }
  const fields = { kind: KINDS.CT, modality: 'CT', study: '1.2.3', series: '1.2.3.1', number: 1, ...ofPixels, ...given }
  return Buffer.concat([
    Buffer.alloc(128),
    Buffer.from('DICM'),
    element([0x00020002, 'UI'], fields.kind),
    element([0x00020010, 'UI'], syntax),
    ...Object.entries(ELEMENTS).flatMap(([name, own]) =>
      fields[name] === undefined ? [] : element(own, fields[name]),
    ),
  ])
}

/** Axial slices, 2 mm apart and named against their order. `change` gives what differs in a slice. */
export function series(folder, values, [depth, rows, columns], fields = {}, change = () => ({})) {
  const slice = (z) =>
    dicom({
      ...{
        rows,
        columns,
        spacing: [1, 1],
        orientation: [1, 0, 0, 0, 1, 0],
        position: [0, 0, 2 * z],
        instance: depth - z,
      },
      pixels: values.subarray(z * rows * columns, (z + 1) * rows * columns),
      ...fields,
      ...change(z),
    })
  return Object.fromEntries(range(depth).map((z) => [`${folder}/IM${depth - z}`, slice(z)]))
}
