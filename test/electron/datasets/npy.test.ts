import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { npyHeader, writeNpy } from '#electron/files/npy'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { npy } from '../../oracles/expected.json'
import { convert } from '../../support/convert'
import { fileWith, npyFolder, sines } from '../../support/data'
import { scratch } from '../../support/setting'

function folderWith(files) {
  const folder = scratch()
  for (const [name, content] of Object.entries({ signals: npy.signals['<f4'], labels: npy.labels.unicode, ...files })) {
    writeFileSync(join(folder, `${name}.npy`), Buffer.from(content, 'base64'))
  }
  return folder
}

test.each(Object.entries(npy.signals))("reads NumPy's %s", (_, signals) => {
  expect(convert(folderWith({ signals }))).toMatchObject({ samples: 4, channels: 2, length: 3, values: range(24) })
})

test.each(Object.entries(npy.labels))('reads labels saved as %s', (_, labels) => {
  expect(convert(folderWith({ labels })).labelOf).toEqual(['b', 'é', 'b', 'a'])
})

test('keeps float labels and 64-bit ids as they were meant', () => {
  const found = convert(folderWith({ labels: npy.floatLabels, domains: npy.hugeIds }))
  expect(found.classes.map(({ name }) => name)).toEqual(['-1', '0.1', '2'])
  expect(found.groupOf).toEqual(['4611686018427387904', '4611686018427387905', '4611686018427387904', '5'])
})

test('takes [samples, time] as one channel, index.npy as cuts, and a file for its folder', () => {
  const folder = npyFolder({ ...sines({ channels: 1 }), shape: [120, 16] })
  writeNpy(join(folder, 'index.npy'), Int32Array.of(40, 80))
  expect(convert(join(folder, 'labels.npy'))).toMatchObject({
    channels: 1,
    length: 16,
    cuts: [40, 80],
    source: { path: folder },
  })
})

test.each(Object.entries(npy.refused))('refuses an array with the cause: %s', (cause, signals) => {
  expect(() => convert(folderWith({ signals }))).toThrow(new RegExp(`signals.npy: .*${cause}`))
})

test('refuses a pickle whatever it is called', () => {
  for (const name of ['data.pkl', 'data.npy', 'data.csv']) {
    expect(() => convert(fileWith(name, Buffer.from([0x80, 4, 0x95, 1])))).toThrow('pickle')
  }
})

test('refuses a header that claims more than the file has, at once', () => {
  expect(() => convert(folderWith({ signals: npyHeader('<f4', [1e12, 1e6, 5]) }))).toThrow('cut short')
})

test('names the sample with a NaN, and a list of the wrong length', () => {
  const data = sines()
  expect(() =>
    convert(npyFolder({ ...data, signals: data.signals.with(32 * 7 + 18, NaN) }), { missing: 'refuse' }),
  ).toThrow('sample 7, channel 2, point 2: a value is missing')
  expect(() => convert(npyFolder({ ...data, labels: data.labels.slice(1) }))).toThrow('labels.npy: the shape is [119]')
})

test('a damaged file is read or refused as bad input, never a crash', { tags: ['thorough'] }, () => {
  const folder = folderWith({ signals: npy.signals['Fortran order'], domains: npy.hugeIds })
  fc.assert(
    fc.property(
      fc.constantFrom('signals', 'labels', 'domains'),
      fc.nat(200),
      fc.option(fc.nat(255)),
      (name, position, byte) => {
        const path = join(folder, `${name}.npy`)
        const whole = readFileSync(path)
        writeFileSync(path, byte === null ? whole.subarray(0, position) : whole.with(position % whole.length, byte))
        try {
          expect(convert(folder).values.every(Number.isFinite)).toBe(true)
        } catch (error) {
          expect(error).toBeInstanceOf(InputError)
        }
        writeFileSync(path, whole)
      },
    ),
    { numRuns: 300 },
  )
})
