import { createHash } from 'node:crypto'
import { existsSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gzipSync } from 'node:zlib'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { arraysIn, isHdf5, openVolume, volumeExtension } from '#electron/datasets/volumes/formats/index'
import { InputError } from '#shared/errors'
import { fileWith } from '../../support/data'
import { DATA, lacks, scratch } from '../../support/setting'
import { bytesOfVolume, countingVolume, folderOfVolumes, VOLUMES } from '../../support/volume-files'

const folder = folderOfVolumes()
const named = (cases) => cases.map((one) => [[one.file, one.array].filter(Boolean).join(', '), one])
const bytesOf = (plane) => new Uint8Array(plane.buffer, plane.byteOffset, plane.byteLength)

async function read(path, array) {
  const file = await openVolume(path, array ?? undefined)
  try {
    const hash = createHash('sha256')
    const planes = []
    for await (const plane of file.planes()) planes.push(plane)
    for (const plane of planes) hash.update(bytesOf(plane))
    expect(planes.length).toBe(file.channels * file.size[0])
    expect(new Set(planes.map(({ length }) => length))).toEqual(new Set([file.size[1] * file.size[2]]))
    const type = planes[0].constructor.name.replace('Array', '').toLowerCase()
    return { ...file, type, sha256: hash.digest('hex') }
  } finally {
    await file.close()
  }
}

function expectSame(found, { channels, size, type, sha256, spacing, affine }) {
  expect(found).toMatchObject({ channels, size, type, sha256 })
  expect(found.spacing?.map((length, axis) => length / spacing?.[axis])).toEqual(
    spacing?.map(() => expect.closeTo(1, 6)),
  )
  expect(found.affine).toEqual(affine?.map((value) => expect.closeTo(value, 6)) ?? null)
}

async function refusal(path, array) {
  const error = await read(path, array).catch((error) => error)
  expect(error).toBeInstanceOf(InputError)
  expect(error.message).toContain(path)
  return error.message
}

function altered(name, change) {
  const bytes = bytesOfVolume(name)
  change(bytes)
  return fileWith(name, bytes)
}

test('a name tells the format', async () => {
  const names = ['a.b.NII.GZ', 'a.nii', 'a.OME.tif', 'a.tiff', 'a.hd5', 'a.gz', 'a.tif/b']
  const extensions = ['.nii.gz', '.nii', '.ome.tif', '.tiff', '.hd5', undefined, undefined]
  expect(names.map(volumeExtension)).toEqual(extensions)
  expect(names.filter(isHdf5)).toEqual(['a.hd5'])
  expect(await refusal(fileWith('a.gif', ''))).toContain('expected a volume')
  expect(await refusal(join(folder, 'u1.nii'), 'raw')).toContain('only an HDF5 file')
})

describe('files of nibabel, h5py and tifffile', () => {
  test.each(named(VOLUMES.read))('%s is read', async (_, expected) => {
    const found = await read(join(folder, expected.file), expected.array)
    expectSame(found, expected)
    expect(found.notes).toEqual(expected.note ? [expect.stringContaining(expected.note)] : [])
  })

  test.each(named(VOLUMES.refused))('%s is refused', async (_, { file, array, message }) => {
    expect(await refusal(join(folder, file), array)).toContain(message)
  })
})

const hasReal = VOLUMES.real.every(({ file }) => existsSync(join(DATA, file)))
test.skipIf(lacks(`the real volumes in ${DATA}`, hasReal))('the real volumes read as in Python', async () => {
  for (const expected of VOLUMES.real) expectSame(await read(join(DATA, expected.file), expected.array), expected)
})

describe('HDF5', () => {
  test('lists its volumes without leaving the file or going in circles', async () => {
    expect(await arraysIn(join(folder, 'links.h5'))).toEqual(['group/raw', 'soft'])
  })

  test('needs no name for its only volume', async () => {
    const path = join(folder, 'latest.hdf5')
    expect((await read(path)).place).toBe(`${path}, a/b`)
    expect((await read(path, '/a/b')).place).toBe(`${path}, a/b`)
  })

  test('two arrays of a file are read side by side', async () => {
    const files = await Promise.all(['little/u1', 'big/f8'].map((array) => openVolume(join(folder, 'types.h5'), array)))
    const [first, second] = files.map((file) => file.planes())
    const hash = createHash('sha256')
    for await (const plane of first) if (await second.next()) hash.update(plane)
    await second.return()
    for (const file of files) file.close()
    expect(hash.digest('hex')).toBe(VOLUMES.read.find(({ array }) => array === 'little/u1').sha256)
  })

  test.skipIf(process.platform === 'win32')('opens through a symbolic link', async () => {
    const path = join(scratch(), 'Kerne ä.h5')
    symlinkSync(join(folder, 'plain.h5'), path)
    expect((await read(path)).size).toEqual([20, 3, 6])
  })

  test('a damaged chunk is an error, and not whatever memory held', async () => {
    const path = altered('plain.h5', (bytes) => (bytes[bytes.lastIndexOf(Buffer.from([0x78, 0x5e])) + 9] ^= 255))
    expect(await refusal(path)).toMatch(/raw, planes 1 to 20: it is damaged/)
  })
})

describe('writing', () => {
  const sources = ['oblique.nii.gz', 'mirrored.nii', 'no-form.nii', 'micron.nii', 'fifth.nii', 'scaled.nii.gz']
  sources.push('plain.h5', 'latest.hdf5', 'czyx.ome.tif', 'u1.tif')

  test.each(sources)('what is written like %s reads back', async (name) => {
    const source = await openVolume(join(folder, name))
    for (const [type, channels] of Object.entries({ uint8: 1, uint16: 2, float32: 3 })) {
      const path = join(scratch(), name)
      const volume = countingVolume(source.size, channels, type)
      const hash = createHash('sha256')
      const plane = (channel, depth) => (
        hash.update(bytesOf(volume.plane(channel, depth))),
        volume.plane(channel, depth)
      )
      await source.writeLike(path, { channels, type, plane })
      const found = await read(path, isHdf5(name) ? 'predictions' : undefined)
      expectSame(found, { ...source, channels, type, sha256: hash.digest('hex') })
    }
    await source.close()
  })

  test.each(['u1.nii', 'oblique.nii.gz', 'plain.h5', 'u1.tif'])('a failure leaves nothing of %s', async (name) => {
    const source = await openVolume(join(folder, name))
    const target = scratch()
    const volume = countingVolume(source.size, 1, 'uint8')
    const plane = (channel, depth) => (depth < 3 ? volume.plane(channel, depth) : new Uint8Array(1))
    await expect(source.writeLike(join(target, name), { ...volume, plane })).rejects.toThrow('Plane 3')
    await expect(source.writeLike(join(target, 'absent', name), volume)).rejects.toThrow('ENOENT')
    expect(readdirSync(target)).toEqual([])
    await source.close()
  })
})

describe('bad files', () => {
  test.each(['a.nii', 'a.nii.gz', 'a.h5', 'a.tif'])('%s is absent, empty or something else', async (name) => {
    expect(await refusal(join(scratch(), name))).toContain('no such file')
    for (const text of ['', 'words '.repeat(200)]) {
      expect(await refusal(fileWith(name, text))).toMatch(/NIfTI|HDF5|TIFF/)
    }
  })

  test('a huge size is refused before it is read', async () => {
    const sized = (length) => {
      const bytes = bytesOfVolume('u1.nii')
      for (const at of [42, 44, 46]) bytes.writeInt16LE(length, at)
      return fileWith('a.nii.gz', gzipSync(bytes))
    }
    await expect(openVolume(sized(30_000))).rejects.toThrow('a plane has 30000 × 30000 voxels')
    await expect(openVolume(sized(4000))).rejects.toThrow('too short')
    await expect(openVolume(altered('u1.tif', (bytes) => bytes.writeUInt32LE(2 ** 24, 18)))).rejects.toThrow(
      'too short',
    )
  })

  test("gzip's checksum is checked", async () => {
    expect(await refusal(altered('oblique.nii.gz', (bytes) => bytes[bytes.length - 6]++))).toContain('damaged')
  })

  test('a circle of TIFF pages is refused', async () => {
    const path = altered('u1.tif', (bytes) => bytes.writeUInt32LE(8, 10 + 12 * bytes.readUInt16LE(8)))
    expect(await refusal(path)).toContain('leads back')
  })

  const samples = ['fifth.nii', 'micron.nii', 'scaled.nii.gz', 'plain.h5', 'latest.hdf5', 'lzw.tif', 'packbits.tif']
  samples.push('tiles.tif', 'f4-big.tif', 'imagej.tif', 'imagej-packed.tif', 'czyx.ome.tif', 'rgb-planar.tif')
  const runs = { seed: 1, numRuns: 40 }

  /** The checksum of the voxels, or undefined for a proper refusal. */
  async function attempt(path, bytes) {
    writeFileSync(path, bytes)
    let file
    try {
      file = await openVolume(path)
      // An altered HDF5 file can be valid and vast, since it need not store zeros.
      if (file.size.reduce((total, length) => total * length, file.channels) > 2 ** 20) return 'vast'
      return (await read(path)).sha256
    } catch (error) {
      if (error instanceof InputError && error.message.startsWith(path)) return undefined
      throw error
    } finally {
      await file?.close()
    }
  }

  test.each(samples)('%s, cut short, is refused unless every voxel is there', { tags: ['thorough'] }, async (name) => {
    const path = join(scratch(), name)
    const bytes = bytesOfVolume(name)
    const whole = await attempt(path, bytes)
    const check = async (length) =>
      void expect([undefined, whole]).toContain(await attempt(path, bytes.subarray(0, length)))
    await fc.assert(fc.asyncProperty(fc.nat(bytes.length - 1), check), runs)
  })

  test.each(samples)(
    '%s, altered, is read or refused, and does no harm to the next',
    { tags: ['thorough'] },
    async (name) => {
      const path = join(scratch(), name)
      const original = bytesOfVolume(name)
      const whole = await attempt(path, original)
      const changes = fc.array(fc.tuple(fc.noBias(fc.nat(original.length - 1)), fc.nat(255)), {
        minLength: 1,
        maxLength: 6,
      })
      const check = async (pairs) => {
        const bytes = Buffer.from(original)
        for (const [at, value] of pairs) bytes[at] = value
        await attempt(path, bytes)
      }
      await fc.assert(fc.asyncProperty(changes, check), runs)
      expect(await attempt(path, original)).toBe(whole)
    },
  )
})
