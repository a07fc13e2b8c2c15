// Copies one case into the cache, a plane at a time, checking and surveying it on the way.
import { createHash, type Hash } from 'node:crypto'
import { product, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { LIMITS } from '#shared/limits'
import { ownTypeOf, writeNpy } from '../../files/npy'
import { casePath, type Case } from './cases'
import type { VolumeFile } from './formats/format'
import type { OpenCase } from './open-case'
import { VolumeWriter } from './stored'
import { LevelSurvey, MaskSurvey } from './surveys'

export interface Converted {
  facts: Case
  /** Of the image's values, and of all else. */
  digests: [Buffer, Buffer]
  hasWholeLabels: boolean
}

/** Also turns −0 into 0, so that the fingerprint does not tell them apart. */
function check(plane: Float32Array, { place, size }: VolumeFile, depth: number, least: number): void {
  for (let at = 0; at < plane.length; at++) {
    if (plane[at] === 0) plane[at] = 0
    else if (!(plane[at] >= least && plane[at] < Infinity)) {
      const where = `${place}, at depth ${depth}, height ${Math.floor(at / size[2])}, width ${at % size[2]}`
      throw new InputError(
        `${where}: ${Number.isFinite(plane[at]) ? 'a weight is negative' : `a value is ${plane[at]}. Replace it with a number`}.`,
      )
    }
  }
}

async function copy(
  files: readonly VolumeFile[],
  path: string,
  hash: Hash,
  see: (plane: Float32Array, channel: number, depth: number) => void,
  least = -Number.MAX_VALUE,
): Promise<void> {
  const shape = { channels: sum(files.map(({ channels }) => channels)), size: files[0].size }
  if (shape.channels > LIMITS.volumeChannels) {
    throw new InputError(`${files[0].place}: a volume may have up to ${LIMITS.volumeChannels} channels.`)
  }
  let writer: VolumeWriter | undefined = undefined
  let count = 0
  const plane = new Float32Array(shape.size[1] * shape.size[2])
  try {
    for (const file of files) {
      for await (const own of file.planes()) {
        plane.set(own)
        const channel = Math.floor(count / shape.size[0])
        const depth = count++ % shape.size[0]
        // Whole numbers can only be wrong as weights.
        if (own instanceof Float32Array || least === 0) check(plane, file, depth, least)
        hash.update(plane)
        see(plane, channel, depth)
        writer ??= new VolumeWriter(path, shape, files.length > 1 ? '<f4' : ownTypeOf(own))
        writer.write(channel, depth, own)
      }
    }
  } finally {
    writer?.close()
  }
}

export async function convertCase(
  { images, mask, weights, spacing }: OpenCase,
  name: string,
  folder: string,
  sample: number,
): Promise<Converted> {
  const { size } = images[0]
  const ofImage = createHash('sha256')
  const ofOthers = createHash('sha256')
  const levels: LevelSurvey[] = []
  const labels = new MaskSurvey()
  await copy(images, casePath(folder, 'image', sample), ofImage, (plane, channel) =>
    (levels[channel] ??= new LevelSurvey(product(size))).add(plane),
  )
  if (mask) {
    await copy([mask], casePath(folder, 'mask', sample), ofOthers, (plane, _, depth) =>
      labels.add(plane, depth * plane.length),
    )
  }
  if (weights) await copy([weights], casePath(folder, 'weights', sample), ofOthers, () => undefined, 0)
  const surveyed = labels.finish()
  if (mask) writeNpy(casePath(folder, 'spots', sample), surveyed.spots)
  return {
    facts: {
      name,
      size,
      spacing,
      levels: levels.map((own) => own.finish()),
      mask: mask ? surveyed.mask : null,
      hasWeights: weights !== undefined,
    },
    digests: [ofImage.update(size.join()).digest(), ofOthers.digest()],
    hasWholeLabels: labels.isWhole,
  }
}
