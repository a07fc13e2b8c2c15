// Synthetic volumes for tests and measurements, as NIfTI files written from the format's specification.
import { product, range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { folderWith } from './data'

/** `size` and `spacing` are depth, height and width. The values, of uint8 or float32, follow this. */
export function niftiHeader(size, { spacing = [1, 1, 1], origin = 0, bytes = 4, channels = 1 } = {}) {
  const header = Buffer.alloc(352)
  header.writeInt32LE(348, 0)
  ;[channels > 1 ? 4 : 3, ...size.toReversed(), channels, 1, 1, 1].forEach((count, at) =>
    header.writeInt16LE(count, 40 + 2 * at),
  )
  header.writeInt16LE(bytes === 4 ? 16 : 2, 70)
  header.writeInt16LE(8 * bytes, 72)
  ;[1, ...spacing.toReversed().map(Math.abs), 1, 1, 1, 1, 352].forEach((value, at) =>
    header.writeFloatLE(value, 76 + 4 * at),
  )
  header.writeUInt8(2, 123)
  header.writeInt16LE(1, 254)
  spacing.toReversed().forEach((side, row) => {
    header.writeFloatLE(side, 280 + 20 * row)
    header.writeFloatLE(origin, 292 + 16 * row)
  })
  header.write('n+1', 344)
  return header
}

export const nifti = (values, size, options = {}) =>
  Buffer.concat([niftiHeader(size, { bytes: values.BYTES_PER_ELEMENT, ...options }), Buffer.from(values.buffer)])

/** A bright ball, labelled 1, and a dark one, labelled 5, under noise. They are round in millimetres. */
export function balls(seed, size = [12, 16, 14], spacing = [1, 1, 1]) {
  const random = randomFor('balls', seed)
  const centres = [0.3, 0.7].map((share) =>
    size.map((side, axis) => side * spacing[axis] * (share + 0.1 * (random.uniform() - 0.5))),
  )
  const mask = Uint8Array.from({ length: product(size) }, (_, at) => {
    const place = [at / size[1] / size[2], (at / size[2]) % size[1], at % size[2]].map(
      (own, axis) => (Math.floor(own) + 0.5) * spacing[axis],
    )
    return [0, 1, 5][
      1 + centres.findIndex((centre) => Math.hypot(...centre.map((own, axis) => own - place[axis])) < 3.6)
    ]
  })
  const image = Float32Array.from(
    mask,
    (label) => (1 + seed) * (100 + ({ 1: 40, 5: -40 }[label] ?? 0) + 8 * random.normal()),
  )
  return { image, mask, size, spacing }
}

/** `more` has further files, or others in the place of these. */
export const volumeFolder = (cases = range(4).map((seed) => balls(seed)), more = {}) =>
  folderWith({
    ...Object.fromEntries(
      cases.flatMap(({ image, mask, size, spacing }, index) => [
        [`images/case${index}.nii`, nifti(image, size, { spacing })],
        [`labels/case${index}.nii`, nifti(mask, size, { spacing })],
      ]),
    ),
    ...more,
  })

export const segmenting = (path = volumeFolder(), { segment = {}, train = {}, ...more } = {}) => ({
  task: 'segment',
  data: { path },
  split: { folds: 2 },
  model: { widths: [8, 8] },
  segment: { patch: [8], ...segment },
  train: { steps: 100, lr: 0.01, select: 'last', ...train },
  runtime: { threads: 1 },
  ...more,
})

export async function readBack(path) {
  // Playwright uses this file too, and cannot load the decoders' WebAssembly.
  const { openVolume } = await import('#electron/datasets/volumes/formats/index')
  const file = await openVolume(path)
  const values = []
  for await (const plane of file.planes()) values.push(...plane)
  await file.close()
  return { ...file, values }
}
