import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { locateDataset } from '#electron/datasets/formats/index'
import { range } from '#shared/arrays'
import { convert } from '../../../support/convert'
import { folderWith } from '../../../support/data'
import { convertFiles, counting, maskOf } from '../../../support/formats/volumes'
import { nifti, readBack } from '../../../support/volumes'
import { dicom, KINDS, series } from '../../../support/writers/dicom'
import { metaImage, nrrd } from '../../../support/writers/rasters'

const SIZE = [4, 3, 5]
const VALUES = counting(SIZE)
const MASK = Uint8Array.from(VALUES, (value) => value % 3)
const JANE = { name: 'Quimby^Jane', id: '7730412', birth: '19540317' }

/** Each number is another patient, study and image. */
const scan = (folder, number, fields = {}, change = undefined) =>
  series(
    folder,
    VALUES.map((value) => (value * value * (number + 1)) % 251),
    SIZE,
    { id: `H${number}`, study: `1.2.${number}`, ...fields },
    change,
  )
const read = (files) => readBack(join(folderWith(files), 'a'))
const namesOf = ({ folder }) => JSON.parse(readFileSync(join(folder, 'cases.json'), 'utf8')).map(({ name }) => name)

describe('a series', () => {
  test.each([
    [(z) => ({ position: [0, 0, [0, 2, 6, 8][z]] }), /gaps of 2.*4 mm. There is room for 1 slice between IM3 and IM2/],
    [(z) => ({ position: [0, 0, [0, 2, 5, 8][z]] }), /unevenly spaced, with gaps of 2.*3 mm. Resample/],
    [(z) => ({ position: [0, 0, [0, 2, 2, 4][z]] }), /IM2 and IM3 lie at the same position/],
    [(z) => ({ position: [z === 1 ? 3 : 0, 0, z] }), /IM3 is shifted sideways/],
    [(z) => (z === 3 ? { rows: 5, columns: 3 } : {}), /IM1: it has another size or tilt/],
    [(z) => (z === 3 ? { spacing: [2, 2] } : {}), /pixels of another size/],
    [(z) => (z === 3 ? { pixels: new Int16Array(4) } : {}), /IM1: .* fewer pixels/],
    [(z) => (z === 3 ? { pixels: undefined } : {}), /IM1: .* ends before its pixels/],
    [() => ({ type: 'ORIGINAL\\PRIMARY\\MOSAIC' }), /Siemens mosaic.*dcm2niix/],
    [() => ({ syntax: '1.2.840.10008.1.2.4.90' }), /compressed as JPEG 2000.*gdcmconv --raw/],
    [() => ({ syntax: '1.2.840.10008.1.2.4.80' }), /compressed as JPEG-LS/],
  ])('is refused with the cause (%#)', async (change, message) => {
    await expect(read(scan('a', 0, {}, change))).rejects.toThrow(message)
  })

  test('may have rounded positions, a long header, and other objects beside it', async () => {
    const change = (z) => ({ position: [0, 0, (0.625 * z).toFixed(1)], padding: new Uint8Array(50_000 * z) })
    const found = await read({
      ...series('a', VALUES, SIZE, {}, change),
      'a/DICOMDIR': dicom({ kind: KINDS.DICOMDIR }),
      'a/SR1': dicom({ kind: KINDS.report }),
      'a/VERSION': 'text',
      'a/._IM1': 'x',
    })
    expect(found.values).toEqual([...VALUES])
  })

  test('in MONOCHROME1 is inverted within its stored bits', async () => {
    const found = await read(series('a', Uint16Array.from(VALUES), SIZE, { photometric: 'MONOCHROME1', stored: 12 }))
    expect(found.values).toEqual(Array.from(VALUES, (value) => 4095 - value))
  })

  test('from a tilted gantry has a sheared affine, and takes a mask that ITK made upright', async () => {
    const tilted = series('a', VALUES, SIZE, {}, (z) => ({ position: [0, 0.5 * z, 2 * z] }))
    expect((await read(tilted)).affine).toEqual([-1, 0, 0, 0, 0, -1, -0.5, 0, 0, 0, 2, 0])
    const mask = metaImage(MASK, SIZE, { ElementSpacing: `1 1 ${Math.hypot(0.5, 2)}` })
    expect(maskOf(await convertFiles({ ...tilted, 'a_mask.mha': mask }))).toEqual([...MASK])
  })
})

describe('several series of a study', () => {
  const t1 = scan('a', 0, { series: '1.1', number: 2, description: 'T1' })
  const other = (fields, size = SIZE) =>
    series('a/x', counting(size), size, { id: 'H0', study: '1.2.0', series: '1.2', number: 3, ...fields })
  const both = { ...t1, ...other({ description: 'T1 contrast' }, [2, 3, 5]) }

  test.each([
    ['a localiser', other({ type: 'ORIGINAL\\PRIMARY\\LOCALIZER' }, [2, 3, 5])],
    ['a reformat', other({ type: 'DERIVED\\SECONDARY' }, [2, 3, 5])],
    ['a screen shot', other({ position: undefined }, [2, 3, 5])],
    ["one that is not on the mask's grid", { ...other({}, [2, 3, 5]), 'a_mask.nrrd': nrrd(MASK, SIZE) }],
  ])('need no choice beside %s', async (_, more) => {
    expect((await convertFiles({ ...t1, ...more })).volumes.size).toEqual(SIZE)
  })

  test('are otherwise listed, and chosen by number or description', async () => {
    const options = [
      { value: 'CT T1', detail: 'series 2, 4 x 3 x 5' },
      { value: 'CT T1 contrast', detail: 'series 3, 2 x 3 x 5' },
    ]
    await expect(convertFiles(both)).rejects.toMatchObject({ choice: { key: 'data.series', options } })
    for (const [series, depth] of [
      ['3', 2],
      ['t1', 4],
      ['CT T1', 4],
      ['contrast', 2],
    ]) {
      expect((await convertFiles(both, { series })).volumes.size[0]).toBe(depth)
    }
    await expect(convertFiles(both, { series: 'FLAIR' })).rejects.toThrow(/no series is "FLAIR". It has: 2 \(CT T1/)
  })
})

describe('a dataset', () => {
  const flipped = nrrd(MASK.toReversed(), SIZE, {
    'space directions': '(-1,0,0) (0,-1,0) (0,0,-2)',
    'space origin': '(4,2,6)',
  })
  const asNifti = nifti(MASK, SIZE, { spacing: [2, -1, -1] })
  const each = (files) => ({ ...files('a', 0), ...files('b', 1) })

  test.each([
    ['images and labels', (name, n) => ({ ...scan(`images/${name}`, n), [`labels/${name}.nii`]: asNifti })],
    ['an archive and labels', (name, n) => ({ ...scan(`${name}/study/2-CT`, n), [`labels/${name}.nrrd`]: flipped })],
    ['masks beside the folders', (name, n) => ({ ...scan(name, n), [`${name}_mask.mha`]: metaImage(MASK, SIZE) })],
    ['masks in the folders', (name, n) => ({ ...scan(`${name}/CT`, n), [`${name}/Segmentation.seg.nrrd`]: flipped })],
    ['series of masks', (name, n) => ({ ...scan(`images/${name}`, n), ...series(`labels/${name}`, MASK, SIZE) })],
    [
      'series of masks in the folders',
      (name, n) => ({ ...scan(`${name}/CT`, n), ...series(`${name}/mask`, MASK, SIZE) }),
    ],
    [
      'a manifest',
      (name, n) => ({ ...scan(name, n), 'x/m.nii': asNifti, 'manifest.csv': 'image,mask\na,x/m.nii\nb,x/m.nii' }),
    ],
  ])('is read from %s', async (_, files) => {
    const found = await convertFiles(each(files))
    expect(namesOf(found)).toEqual(['a', 'b'])
    expect(maskOf(found)).toEqual([...MASK])
    expect(found.groups.map(({ name }) => name)).toEqual(
      range(2).map(() => expect.stringMatching(/^patient-[a-z]{10}$/)),
    )
    expect(found.warnings).toEqual([])
  })

  test('of one series finds the mask beside its folder', () => {
    const folder = folderWith({ ...scan('a', 0), 'a_mask.nii': asNifti })
    expect(locateDataset({ path: join(folder, 'a') }).files).toContain(join(folder, 'a_mask.nii'))
  })

  test('of single images pairs each with the mask of its name', async () => {
    const flat = (pixels) => dicom({ rows: 12, columns: 5, pixels })
    const found = await convertFiles({ 'a.dcm': flat(VALUES), 'a_mask.dcm': flat(MASK) })
    expect(found.volumes.size).toEqual([1, 12, 5])
    expect(maskOf(found)).toEqual([...MASK])
  })

  test('without masks has a volume for each study, and says that it cannot be trained on', async () => {
    const found = await convertFiles({
      ...scan('all/a/study/CT', 0),
      ...scan('all/b/study/CT', 1),
      'metadata.csv': 'a,b',
    })
    expect(namesOf(found)).toEqual(['all/a', 'all/b'])
    expect(found.warnings).toMatchObject([{ code: 'no-masks' }])
    await expect(convertFiles({ ...scan('a', 0), ...scan('b', 1), 'a_mask.nii': asNifti })).rejects.toThrow(
      /b has no mask/,
    )
  })

  test.each([
    ['RTSTRUCT', /DICOM RTSTRUCT.*plastimatch/],
    ['SEG', /DICOM SEG.*segimage2itkimage/],
  ])('with its masks in %s is refused with the way to convert them', async (kind, message) => {
    for (const name of ['a/contours.dcm', 'a_mask.dcm']) {
      await expect(convertFiles({ ...scan('a', 0), [name]: dicom({ kind: KINDS[kind] }) })).rejects.toThrow(message)
    }
  })

  test("keeps a patient's studies together, and nothing that says who that is", async () => {
    const masks = { 'labels/a.nii': asNifti, 'labels/b.nii': asNifti, 'labels/c.nii': asNifti }
    const filesOf = (patient) => ({ ...scan('a', 0, patient), ...scan('b', 1), ...scan('c', 2, patient), ...masks })
    const found = await convertFiles(filesOf(JANE))
    expect(found.groups.map(({ count }) => count).sort()).toEqual([1, 2])
    const kept = readdirSync(found.folder).map((name) => readFileSync(join(found.folder, name), 'latin1'))
    const twoSeries = {
      ...scan('a', 0, { ...JANE, description: 'QUIMBY head' }),
      ...scan('a/x', 0, { ...JANE, series: '9', number: 2, description: 'of 7730412' }),
    }
    const { message, choice } = await convertFiles(twoSeries).catch((error) => error)
    expect(choice.options).toHaveLength(2)
    expect(JSON.stringify([found, kept, message, choice])).not.toMatch(/quimby|jane|7730412|19540317/i)
    // So no guess at the ID can be checked against what is kept.
    expect((await convertFiles(filesOf({ id: 'another' }))).fingerprint).toBe(found.fingerprint)
  })

  test('that was anonymised to one ID goes by its names', async () => {
    const found = await convertFiles(
      each((name, n) => ({ ...scan(name, n, { id: 'Anonymous' }), [`${name}_mask.nii`]: asNifti })),
    )
    expect(found.groups.map(({ name }) => name)).toEqual(['a', 'b'])
  })

  test('of anonymised slices keeps each study together', async () => {
    const files = range(4).flatMap((n) => [
      [
        `images/${n}.dcm`,
        dicom({
          id: '',
          name: '',
          study: `1.2.${n % 2}`,
          rows: 3,
          columns: 5,
          pixels: Int16Array.from(range(15), (at) => at * (n + 1)),
        }),
      ],
      [`labels/${n}.nrrd`, nrrd(MASK.subarray(0, 15), [1, 3, 5])],
    ])
    const found = await convertFiles(Object.fromEntries(files))
    expect(found.groups.map(({ count }) => count)).toEqual([2, 2])
  })
})

describe('single images', () => {
  const xRay = (n, fields = {}) =>
    dicom({
      ...JANE,
      id: `H${n % 3}`,
      study: `1.2.${n}`,
      rows: 3,
      columns: 5,
      pixels: Uint16Array.from(range(15), (at) => (at * at * (n + 1)) % 97),
      ...fields,
    })
  const inClasses = (extension, fields) =>
    Object.fromEntries(range(6).map((n) => [`${n % 2 ? 'ill' : 'well'}/${n}${extension}`, xRay(n, fields)]))

  test('may be given alone, under any name', () => {
    expect(convert(join(folderWith({ IM1: xRay(0) }), 'IM1'), { unlabelled: true }).samples).toBe(1)
  })

  test('that cannot be decoded are refused, or left out under data.missing', () => {
    const path = folderWith({ ...inClasses('.dcm'), 'ill/x.dcm': xRay(7, { syntax: '1.2.840.10008.1.2.4.90' }) })
    expect(() => convert(path)).toThrow(/x.dcm: its pixels are compressed as JPEG 2000/)
    expect(convert(path, { missing: 'drop' }).samples).toBe(6)
  })

  test.each([
    ['X-rays', inClasses('.dcm')],
    ['X-rays without an extension', inClasses('')],
    ['slices', inClasses('.dcm', { position: [0, 0, 0], orientation: [1, 0, 0, 0, 1, 0] })],
    [
      'a manifest',
      {
        ...inClasses('.dcm'),
        'manifest.csv': `file,label\n${range(6)
          .map((n) => (n % 2 ? `ill/${n}.dcm,ill` : `well/${n}.dcm,well`))
          .join('\n')}`,
      },
    ],
  ])('are samples of their patients: %s', (_, files) => {
    const path = folderWith(files)
    expect(locateDataset({ path }).kind).toBe('signals')
    const found = convert(path)
    expect(found.classes.map(({ name }) => name)).toEqual(['ill', 'well'])
    expect(found.groups.map(({ count }) => count)).toEqual([2, 2, 2])
    expect(JSON.stringify(found)).not.toMatch(/quimby|jane|"H\d"|19540317/i)
  })
})
