// Files that other programs wrote.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync } from 'node:zlib'
import { describe, expect, test } from 'vitest'
import { range, sum } from '#shared/arrays'
import { convertLoading } from '../../../support/convert'
import { fileWith } from '../../../support/data'
import { DATA, lacksData } from '../../../support/setting'

const study = JSON.parse(gunzipSync(readFileSync('test/oracles/formats/arrays.json.gz')).toString())
const pathOf = (name) => fileWith(name, Buffer.from(study.files[name].bytes, 'base64'))
const having = (key) => Object.keys(study.files).filter((name) => study.files[name][key])

describe('a study saved by SciPy, hdf5storage, h5py or NumPy', { tags: ['slow'] }, () => {
  test.each(having('labels'))('is the same from %s', async (name) => {
    expect(await convertLoading(pathOf(name))).toMatchObject({
      channels: 2,
      length: 7,
      values: study.values,
      labelOf: study.labels[study.files[name].labels],
      groupOf: study.subjects,
    })
  })

  test.each(having('refusal'))('is refused as %s', async (name) => {
    await expect(convertLoading(pathOf(name))).rejects.toThrow(study.files[name].refusal)
  })

  test('has its test part found by the name that Keras gives it', async () => {
    const found = await convertLoading(pathOf('train_and_test.h5'), { array: 'x_test' })
    expect(found).toMatchObject({ samples: 3, labelOf: ['0', '1', '2'] })
  })
})

describe.skipIf(lacksData())('the real files', () => {
  const read = (name, options = {}) =>
    convertLoading(join(DATA, 'formats/mat', `${name}.mat`), { unlabelled: true, ...options })
  const near = (values) => values.map((value) => expect.closeTo(value, 5))

  test.each(['v7', 'v73'])("FieldTrip's trials in %s", async (version) => {
    const found = await read(`fieldtrip_epoched_${version}`, { unlabelled: undefined })
    expect(found).toMatchObject({ samples: 3, channels: 125, length: 8, rate: 400, labelOf: ['7', '7', '109'] })
    expect(found.values[0]).toBeCloseTo(60.59265, 4)
    expect(sum(found.values)).toBeCloseTo(-92478.485, 2)
  })

  test.each(['6.1_SOL2', '7.4_GLNX86'])('three axes, structs and cells in %s', async (version) => {
    const cube = await read(`test3dmatrix_${version}`)
    expect(cube).toMatchObject({ samples: 2, channels: 3, length: 4 })
    expect(cube.values[1 * 4 + 2]).toBe(15)
    expect(cube.values.toSorted((a, b) => a - b)).toEqual(range(24).map((value) => value + 1))
    expect(cube.warnings.map(({ code }) => code)).toContain('axes-guessed')

    const struct = `teststruct_${version}`
    expect((await read(struct)).values).toEqual(near([1.414214, 2.718282, 3.141593]))
    await expect(read(struct, { array: 'stringfield' })).rejects.toThrow('holds text, not numbers')
    await expect(read(struct, { array: 'teststruct.complexfield' })).rejects.toThrow('complex numbers')
    await expect(read(`testcell_${version}`)).rejects.toThrow('no array holds signals')
  })

  test('a row, a matrix, and a choice between them', async () => {
    const row = near(range(9).map((step) => (step * Math.PI) / 4))
    const rows = [1, 2, 3, 4, 5, 2, 0, 0, 0, 0, 3, 0, 0, 0, 0]
    expect(await read('testdouble_7.4_GLNX86')).toMatchObject({ samples: 1, values: row })
    expect(await read('testmatrix_7.4_GLNX86')).toMatchObject({ samples: 3, values: rows })
    const options = [
      { value: 'a', detail: '[3, 5]' },
      { value: 'theta', detail: '[1, 9]' },
    ]
    await expect(read('testmulti_7.4_GLNX86')).rejects.toMatchObject({ choice: { key: 'data.array', options } })
    expect((await read('testmulti_7.4_GLNX86', { array: 'a' })).values).toEqual(rows)
    expect((await read('testmulti_7.4_GLNX86', { array: 'theta' })).values).toEqual(row)
  })

  test.each([
    ['teststructarr', 'no array holds signals'],
    ['teststructnest', 'no array holds signals'],
    ['testcomplex', 'complex numbers'],
    ['testsparse', 'testsparse = full(testsparse)'],
    ['teststringarray', 'no array holds signals. Its arrays are "teststringarray" (3 texts)'],
    ['testunicode', 'no array holds signals'],
  ])('%s is refused', async (name, cause) => {
    await expect(read(`${name}_7.4_GLNX86`)).rejects.toThrow(cause)
  })

  test('one study has one fingerprint as CSV, MAT and HDF5', async () => {
    const inFormat = (extension) => convertLoading(join(DATA, '../cases/reading', `study.${extension}`))
    const { fingerprint } = await inFormat('csv')
    expect(await inFormat('mat')).toMatchObject({ fingerprint, samples: 360, format: 'MAT' })
    expect(await inFormat('h5')).toMatchObject({ fingerprint, samples: 360, format: 'HDF5' })
  })
})
