// Trials in MAT and HDF5 files. The values are noise in doubles, which is what filtered recordings look like to deflate.
import { appendFileSync, createReadStream, createWriteStream, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { pipeline } from 'node:stream/promises'
import { createDeflate } from 'node:zlib'
import { bytesOf } from '#electron/files/disk'
import { range } from '#shared/arrays'
import { writeHdf5 } from '../../support/writers/hdf5'
import { arrayElement, element, matHeader } from '../../support/writers/mat'

const CHANNELS = 32
const POINTS = 500
const SIZE = CHANNELS * POINTS
const trialsAt = (scale) => 157 * scale
const labelsAt = (scale) => range(trialsAt(scale)).map((trial) => trial % 2)

function noise(seed) {
  let state = seed + 1
  return new Float64Array(SIZE).map(() => (state = (state * 48271) % 2147483647) / 2147483647 - 0.5)
}

const words = (...values) => Buffer.from(Uint32Array.from(values).buffer)

function* signalElement(shape, trials) {
  const head = Buffer.concat([element(6, words(6, 0)), element(5, words(...shape)), element(1, Buffer.from('X'))])
  yield Buffer.concat([words(14, head.length + 8 + 8 * SIZE * trials), head, words(9, 8 * SIZE * trials)])
  for (let piece = 0; piece < trials; piece++) yield bytesOf(noise(piece))
}

function matCase(name, shapeOf, isCompressed) {
  async function write(folder, scale) {
    const path = join(folder, 'a.mat')
    const aside = join(folder, 'variable')
    const pieces = signalElement(shapeOf(trialsAt(scale)), trialsAt(scale))
    await pipeline([pieces, ...(isCompressed ? [createDeflate({ level: 1 })] : []), createWriteStream(aside)])
    writeFileSync(path, Buffer.concat([matHeader(), arrayElement(labelsAt(scale), 'y')]))
    if (isCompressed) appendFileSync(path, words(15, statSync(aside).size))
    await pipeline(createReadStream(aside), createWriteStream(path, { flags: 'a' }))
    rmSync(aside)
    return { path }
  }
  const python = "import scipy.io; scipy.io.loadmat(sys.argv[1])['X'].astype('float32')"
  return { name, peer: 'SciPy', write, python }
}

function hdf5Case(name, storage) {
  async function write(folder, scale) {
    const path = join(folder, 'a.h5')
    const trials = trialsAt(scale)
    await writeHdf5(path, (file) => {
      file.create_dataset({ name: 'y', data: Int32Array.from(labelsAt(scale)) })
      const shapes = { shape: [1, CHANNELS, POINTS], maxshape: [null, CHANNELS, POINTS], chunks: [1, CHANNELS, POINTS] }
      const signals = file.create_dataset({ name: 'X', data: noise(0), ...shapes, ...storage })
      signals.resize([trials, CHANNELS, POINTS])
      for (let trial = 1; trial < trials; trial++) signals.write_slice([[trial, trial + 1]], noise(trial))
    })
    return { path }
  }
  return { name, peer: 'h5py', write, python: "import h5py; h5py.File(sys.argv[1])['X'][()].astype('float32')" }
}

export const cases = [
  matCase('MAT 5, channels by time by trials', (trials) => [CHANNELS, POINTS, trials], false),
  matCase('MAT 5, trials first', (trials) => [trials, CHANNELS, POINTS], false),
  matCase('MAT 7, compressed', (trials) => [CHANNELS, POINTS, trials], true),
  hdf5Case('HDF5', {}),
  hdf5Case('HDF5 with gzip', { compression: 'gzip', compression_opts: 1 }),
]
