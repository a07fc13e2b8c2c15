import { createWriteStream, mkdirSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createDeflate, createGzip } from 'node:zlib'
import { randomFor } from '#shared/random'
import { dicom } from '../../support/writers/dicom'
import { metaImage, nrrd } from '../../support/writers/rasters'

const SIDE = 512
const NONE = new Int16Array()
const sizeAt = (scale) => [40 * scale, SIDE, SIDE]

/** Slices like those of a CT scan: a noisy disc in air. */
function* slices(scale) {
  const random = randomFor('slices')
  const isInside = (at) => Math.hypot((at % SIDE) - SIDE / 2, at / SIDE - SIDE / 2) < 0.4 * SIDE
  const first = new Int16Array(2 * SIDE ** 2).map((_, at) =>
    isInside(at % SIDE ** 2) ? 1000 + 50 * random.uniform() : 0,
  )
  for (let z = 0; z < sizeAt(scale)[0]; z++) yield first.subarray(z * SIDE, z * SIDE + SIDE ** 2)
}

function* bytesOfSlices(scale) {
  for (const slice of slices(scale)) yield Buffer.from(slice.buffer, slice.byteOffset, slice.byteLength)
}

const writePacked = (path, scale, packer) =>
  pipeline(bytesOfSlices(scale), packer, createWriteStream(path, { flags: 'a' }))

export const cases = [
  {
    name: 'a DICOM series',
    peer: 'pydicom',
    write(folder, scale) {
      const path = join(folder, 'scan')
      const fields = {
        rows: SIDE,
        columns: SIDE,
        spacing: [0.7, 0.7],
        orientation: [1, 0, 0, 0, 1, 0],
        intercept: -1024,
        slope: 1,
      }
      mkdirSync(path)
      let z = 0
      for (const pixels of slices(scale)) {
        writeFileSync(join(path, `IM${z}`), dicom({ ...fields, stored: 12, position: [0, 0, -z++], pixels }))
      }
      return { path }
    },
    python: `from glob import glob
import numpy as np, pydicom
files = sorted(map(pydicom.dcmread, glob(sys.argv[1] + '/*')), key=lambda file: file.ImagePositionPatient[2])
values = np.stack([pydicom.pixels.apply_rescale(file.pixel_array, file).astype('float32') for file in files])`,
  },
  {
    name: 'NRRD with gzip',
    peer: 'pynrrd',
    async write(folder, scale) {
      const path = join(folder, 'scan.nrrd')
      writeFileSync(path, nrrd(NONE, sizeAt(scale), { encoding: 'gzip' }))
      await writePacked(path, scale, createGzip({ level: 1 }))
      return { path }
    },
    python: "import nrrd\nvalues = nrrd.read(sys.argv[1], index_order='C')[0].astype('float32')",
  },
  {
    name: 'MetaImage with zlib',
    peer: 'SimpleITK',
    async write(folder, scale) {
      const path = join(folder, 'scan.mhd')
      const data = join(folder, 'scan.zraw')
      await writePacked(data, scale, createDeflate({ level: 1 }))
      const fields = { CompressedData: 'True', CompressedDataSize: statSync(data).size, ElementDataFile: 'scan.zraw' }
      writeFileSync(path, metaImage(NONE, sizeAt(scale), fields))
      return { path }
    },
    python: "import SimpleITK as sitk\nvalues = sitk.GetArrayFromImage(sitk.ReadImage(sys.argv[1])).astype('float32')",
  },
]
