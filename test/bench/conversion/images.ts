import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { deflateSync } from 'node:zlib'
import { randomFor } from '#shared/random'
import { chunksOf, jpeg, png, pngOfChunks } from '../../support/writers/pictures'

const DIFFERENT = 8
const PAETH = 4

/** Waves under a little noise, which compress about as a photograph does. */
function scene(height, width, seed) {
  const random = randomFor('scene', seed)
  const at = (channel, row, column) =>
    128 + 50 * Math.sin(row / (9 + seed) + channel) + 50 * Math.sin(column / 23 + seed) + 12 * random.uniform()
  return { height, width, at }
}

/** With Paeth's filter on every row, which encoders mostly choose for photographs, and which is the slowest to undo. */
function filteredPng(drawing) {
  const { height, width } = drawing
  const rowBytes = 3 * width
  const values = Uint8Array.from({ length: height * rowBytes }, (_, i) =>
    drawing.at(i % 3, Math.floor(i / rowBytes), Math.floor((i % rowBytes) / 3)),
  )
  const rows = Buffer.alloc(height * (rowBytes + 1), PAETH)
  values.forEach((value, i) => {
    const hasLeft = i % rowBytes >= 3
    const near = [hasLeft ? values[i - 3] : 0, values[i - rowBytes] ?? 0, hasLeft ? (values[i - rowBytes - 3] ?? 0) : 0]
    const gaps = near.map((own) => Math.abs(near[0] + near[1] - near[2] - own))
    rows[i + Math.floor(i / rowBytes) + 1] = value - near[gaps.indexOf(Math.min(...gaps))]
  })
  const [header] = chunksOf(png({ height, width, at: () => 0 }))
  return pngOfChunks([header, ['IDAT', deflateSync(rows)]])
}

function folderOf(extension, encode) {
  return (folder, scale) => {
    const files = Array.from({ length: DIFFERENT }, (_, seed) => encode(scene(480, 640, seed)))
    for (const label of ['a', 'b']) mkdirSync(join(folder, label))
    for (let index = 0, bytes = 0; bytes < scale * 2e7; index++) {
      const file = files[index % DIFFERENT]
      writeFileSync(join(folder, index % 2 ? 'a' : 'b', `${index}${extension}`), file)
      bytes += file.length
    }
    return { path: folder }
  }
}

const python = `
import pathlib, numpy
from PIL import Image, ImageOps
values = numpy.stack([
    numpy.asarray(ImageOps.exif_transpose(Image.open(path)).convert('RGB').resize((148, 111), Image.BILINEAR), numpy.float32)
    for path in sorted(pathlib.Path(sys.argv[1]).glob('*/*'))
])`

export const cases = [
  { name: 'PNG pictures', peer: 'Pillow', write: folderOf('.png', filteredPng), python },
  { name: 'JPEG pictures', peer: 'Pillow', write: folderOf('.jpg', jpeg), python },
]
