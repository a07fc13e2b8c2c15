// The parser of MAT files, and the reading of arrays in blocks.
import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { samplesIn } from '#electron/datasets/formats/arrays/blocks'
import { TooFarToLook } from '#electron/datasets/formats/arrays/tree/inflating'
import { using } from '#electron/datasets/formats/arrays/tree/node'
import { openHdf5Tree, openMat } from '#electron/datasets/formats/arrays/tree/open'
import { numberIn, numbersIn, readInto, textIn, textsIn } from '#electron/datasets/formats/arrays/tree/values'
import { withLibraries } from '#electron/files/on-demand'
import { product, range } from '#shared/arrays'
import { fileWith } from '../../../support/data'
import { scratch } from '../../../support/setting'
import { hdf5File, mat73File } from '../../../support/writers/hdf5'
import {
  ARRAYS,
  arrayElement,
  cell,
  chars,
  compressed,
  mat4File,
  matFile,
  matHeader,
  matrix,
  structs,
} from '../../../support/writers/mat'

const inMat = (bytes, use, folder = scratch()) => using(openMat(fileWith('a.mat', bytes), folder), use)
const counting = (count) => Float32Array.from({ length: count }, (_, index) => index)

const MIXED = {
  a: matrix([2, 3], [1, 2, 3, 4, 5, -6], 'i1'),
  c: cell(['größe', 3, [], '']),
  s: structs([{ x: 1 }, { x: { y: chars(['one', 'three']) } }]),
}

test.each([
  ['plain', () => matFile(MIXED)],
  ['big-endian and compressed', () => matFile(MIXED, { isBig: true, isCompressed: true })],
  ['of version 7.3', () => mat73File(MIXED)],
])('a file that is %s gives the same tree', async (_, write) => {
  const bytes = await write()
  await withLibraries(() =>
    inMat(bytes, (root) => {
      expect(root.get('a').shape).toEqual([2, 3])
      expect([...numbersIn(root.get('a'))]).toEqual([1, 2, 3, 4, 5, -6])
      expect(textsIn(root.get('c'))).toEqual(['größe', '3', '', ''])
      expect(numberIn(root.get('s').get('x'))).toBe(1)
      expect(root.get('s').get('x', 2)).toBeUndefined()
      const inner = root.get('s').get('x', 1).get('y')
      expect(inner.name).toBe('s(2).x.y')
      expect(textsIn(inner)).toEqual(['one', 'three'])
    }),
  )
})

test.each([false, true])('version 4 is read, big-endian: %s', (isBig) => {
  inMat(mat4File({ a: matrix([2, 2], [1, 2, 3, -4], 'i2'), note: 'hello' }, { isBig }), (root) => {
    expect([...numbersIn(root.get('a'))]).toEqual([1, 2, 3, -4])
    expect(textIn(root.get('note'))).toBe('hello')
  })
})

test('any slice of any type comes back as it went in', () => {
  const values = fc.array(fc.nat(100), { minLength: 1, maxLength: 40 })
  const type = fc.constantFrom(...Object.keys(ARRAYS))
  const options = fc.record({ isBig: fc.boolean(), isCompressed: fc.boolean() })
  const property = fc.property(values, type, options, fc.nat(), (all, own, how, draw) => {
    const start = draw % all.length
    const bytes = matFile({ before: 'x', a: matrix([1, all.length], all, own) }, how)
    const read = inMat(bytes, (root) => readInto(root.get('a'), new Float32Array(all.length - start), start))
    expect([...read]).toEqual(all.slice(start))
  })
  fc.assert(property, { seed: 1, numRuns: 40 })
})

describe('a large compressed variable', () => {
  const bytes = matFile({ s: { first: 1, big: matrix([1, 1e5], counting(1e5)), last: 2 } }, { isCompressed: true })

  test('is unpacked to disk only while the file is open', () => {
    const folder = scratch()
    inMat(
      bytes,
      (root) => {
        expect(numberIn(root.get('s').get('first'))).toBe(1)
        expect(readdirSync(folder)).toEqual([])
        expect(numbersIn(root.get('s').get('big')).at(-1)).toBe(99_999)
        expect(readdirSync(folder)).toHaveLength(1)
      },
      folder,
    )
    expect(readdirSync(folder)).toEqual([])
  })

  test('is looked into without a folder, as far as is allowed', () => {
    const path = fileWith('a.mat', bytes)
    const last = (root) => numberIn(root.get('s').get('last'))
    expect(using(openMat(path), last)).toBe(2)
    expect(() => using(openMat(path, undefined, 1e5), last)).toThrow(TooFarToLook)
  })

  test('is refused if its checksum is wrong', () => {
    const changed = Buffer.from(bytes)
    changed[changed.length - 1] ^= 1
    expect(() => inMat(changed, (root) => numbersIn(root.get('s').get('big')))).toThrow('compressed data is damaged')
  })
})

function withWord(bytes, offset, word) {
  bytes.writeUInt32LE(word, offset)
  return bytes
}
const packed = (bytes) => Buffer.concat([matHeader(), compressed(bytes)])
const element = () => arrayElement([1, 2, 3], 'a')

test.each([
  ['cut short', matFile({ a: range(9) }).subarray(0, 200), 'claims more bytes than there are'],
  ['a shape beyond its bytes', withWord(matFile({ a: [1, 2] }), 164, 2 ** 30), 'does not fit its 16 bytes'],
  ['cells that are not there', withWord(matFile({ a: cell([1]) }), 164, 1e6), 'fewer arrays than it claims'],
  ['too many cells', withWord(matFile({ a: cell([1]) }), 164, 2 ** 30), 'may hold up to 10,000,000 arrays'],
  ['a claim beyond deflate', packed(withWord(element(), 4, 2 ** 31)), 'claims 2.0 GiB, which the file cannot hold'],
  ['more than it claims', packed(Buffer.concat([element(), Buffer.alloc(1e6)])), 'longer than it claims'],
  ["Octave's text", '# Created by Octave 9\n', 'save -v7'],
  ['numbers as text', ' 1.0e+00 2.0e+00\n', 'Rename it to .txt'],
  ['something else', 'hello', 'not a MAT file'],
])('a file is refused for %s', (_, bytes, cause) => {
  expect(() => inMat(bytes, (root) => textsIn(root.get('a')))).toThrow(cause)
})

describe('samples come out in order', { tags: ['slow'] }, () => {
  /** Each value is its own place in the file. */
  function check(node, axes) {
    const { shape, isFortran } = node
    const step = (axis) => product(isFortran ? shape.slice(0, axes.indexOf(axis)) : shape.slice(axes.indexOf(axis) + 1))
    const [bySample, byChannel, byPoint] = ['samples', 'channels', 'time'].map(step)
    const points = shape[axes.indexOf('time')]
    let sample = 0
    for (const values of samplesIn(node, axes, scratch())) {
      const expected = (at) => sample * bySample + Math.floor(at / points) * byChannel + (at % points) * byPoint
      expect(values.findIndex((value, at) => value !== expected(at))).toBe(-1)
      sample++
    }
    expect(sample).toBe(shape[axes.indexOf('samples')])
  }

  test.each([
    [[410, 3, 1700], 'samples channels time'],
    [[3, 410, 2100], 'channels samples time'],
    [[3, 1700, 410], 'channels time samples'],
    [[2100, 700, 2], 'samples time channels'],
  ])('from a MAT array of %j as %s', (shape, axes) => {
    inMat(matFile({ a: matrix(shape, counting(product(shape)), 'f4') }), (root) =>
      check(root.get('a'), axes.split(' ')),
    )
  })

  test.each([[undefined], [[7, 2, 300]], [[300, 1, 9]]])('from an HDF5 array in chunks of %j', async (chunks) => {
    const shape = [410, 3, 1700]
    const path = fileWith('a.h5', await hdf5File({ a: { data: counting(product(shape)), shape, chunks } }))
    await withLibraries(() =>
      using(openHdf5Tree(path, scratch()), (root) => {
        check(root.get('a'), ['samples', 'channels', 'time'])
        check(root.get('a'), ['time', 'channels', 'samples'])
      }),
    )
  })
})
