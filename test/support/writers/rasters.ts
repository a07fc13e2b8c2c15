// Synthetic NRRD and MetaImage files, and those that test/oracles/formats/make_volumes.py made.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { ROOT } from '../setting'

const made = JSON.parse(gunzipSync(readFileSync(join(ROOT, 'test/oracles/formats/volumes.json.gz'))))

export const ORACLE = {
  read: made.read,
  files: Object.fromEntries(Object.entries(made.files).map(([name, bytes]) => [name, Buffer.from(bytes, 'base64')])),
}

const TYPES = {
  Uint8Array: ['uchar', 'MET_UCHAR'],
  Int16Array: ['short', 'MET_SHORT'],
  Float32Array: ['float', 'MET_FLOAT'],
}

const withLines = (lines, values) =>
  Buffer.concat([
    Buffer.from(`${lines.join('\n')}\n`),
    Buffer.from(values.buffer, values.byteOffset, values.byteLength),
  ])

const linesOf = (fields, between) =>
  Object.entries(fields).flatMap(([name, value]) => (value === undefined ? [] : `${name}${between}${value}`))

/** `size` is depth, height and width. By default it lies where the series of dicom.ts do. */
export function nrrd(values, size, fields = {}, pairs = {}) {
  const all = {
    type: TYPES[values.constructor.name][0],
    dimension: size.length,
    sizes: size.toReversed().join(' '),
    endian: 'little',
    encoding: 'raw',
    space: 'left-posterior-superior',
    'space directions': '(1,0,0) (0,1,0) (0,0,2)',
    'space origin': '(0,0,0)',
    ...fields,
  }
  return withLines(['NRRD0004', ...linesOf(all, ': '), ...linesOf(pairs, ':='), ''], values)
}

export function metaImage(values, size, { ElementDataFile = 'LOCAL', ...fields } = {}) {
  const all = {
    NDims: size.length,
    DimSize: size.toReversed().join(' '),
    ElementSpacing: '1 1 2',
    ElementType: TYPES[values.constructor.name][1],
    ...fields,
    ElementDataFile,
  }
  return withLines(linesOf(all, ' = '), values)
}

/** The pairs with which 3D Slicer describes segments, each given as its name, layer and value. */
export const segments = (...all) =>
  Object.fromEntries(
    all.flatMap(([Name, Layer, LabelValue], index) =>
      Object.entries({ ID: `id${index}`, Name, Layer, LabelValue }).map(([key, value]) => [
        `Segment${index}_${key}`,
        value,
      ]),
    ),
  )
