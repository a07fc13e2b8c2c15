// Checks samples, and writes their values as a converted copy's signals.
import { createHash } from 'node:crypto'
import { closeSync, fsyncSync, openSync, writeSync } from 'node:fs'
import { InputError } from '#shared/errors'
import { describeShape, formatBytes, formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { axesOf, shapeOf, type SampleShape } from '#shared/samples/dataset'
import { BufferedOutput } from '../../files/buffered-output'
import { bytesOf } from '../../files/disk'
import { npyHeader, OWN_HEADER_BYTES } from '../../files/npy'
import { signalsPath } from '../cache'
import { checkSampleSize, type RawSample } from '../formats/reader'

export const shapeOfRaw = ({ channels, values, image }: RawSample): SampleShape =>
  shapeOf({ channels, length: values.length / channels, image })

function checkShape(sample: RawSample, first: RawSample, count: number): void {
  const { place, channels, values, image } = sample
  if (channels !== first.channels || values.length !== first.values.length || image?.[0] !== first.image?.[0]) {
    const [own, other] = [sample, first].map((one) => describeShape(shapeOfRaw(one)))
    throw new InputError(
      `${place}: this sample has ${own}, but the first has ${other}. All samples must have one shape.`,
    )
  }
  checkSampleSize(values.length, place)
  if (count > LIMITS.samples || count * values.byteLength > LIMITS.datasetBytes) {
    throw new InputError(
      `${place}: a dataset may have up to ${formatCount(LIMITS.samples)} samples and ${formatBytes(LIMITS.datasetBytes)} of values.`,
    )
  }
}

const EXPONENT_BITS = 0x7f800000
const MINUS_ZERO = -(2 ** 31)

/** Also turns −0 into 0, so that the fingerprint does not tell them apart. The bits are faster to test than the numbers. */
function checkValues({ place, channels, values }: RawSample): void {
  const words = new Int32Array(values.buffer, values.byteOffset, values.length)
  const length = values.length / channels
  for (let index = 0; index < words.length; index++) {
    const word = words[index]
    if (word === MINUS_ZERO) words[index] = 0
    if ((word & EXPONENT_BITS) === EXPONENT_BITS) {
      throw new InputError(
        `${place}, channel ${Math.floor(index / length) + 1}, point ${(index % length) + 1}: a value is infinite, or too large for 32-bit floats. Mend or remove the sample.`,
      )
    }
  }
}

function isFlat({ channels, values }: RawSample): boolean {
  const length = values.length / channels
  return length > 1 && values.every((value, index) => index % length === 0 || value === values[index - 1])
}

/** `see` gets each with the hash of its values, and whether it is flat. */
export function writeSignals(
  path: string,
  samples: Iterable<RawSample>,
  folder: string,
  see: (sample: RawSample, digest: Buffer, isFlat: boolean) => void,
): SampleShape & { samples: number } {
  const descriptor = openSync(signalsPath(folder), 'w')
  let first: RawSample | undefined = undefined
  let count = 0
  try {
    const output = new BufferedOutput(descriptor)
    output.write(Buffer.alloc(OWN_HEADER_BYTES))
    for (const sample of samples) {
      checkShape(sample, (first ??= sample), ++count)
      checkValues(sample)
      see(sample, createHash('sha256').update(sample.values).digest(), isFlat(sample))
      output.write(bytesOf(sample.values))
    }
    output.flush()
    if (!first) throw new InputError(`${path}: there are no samples.`)
    const shape = { samples: count, ...shapeOfRaw(first) }
    writeSync(descriptor, npyHeader('<f4', [count, ...axesOf(shape)]), 0, OWN_HEADER_BYTES, 0)
    fsyncSync(descriptor)
    return shape
  } finally {
    closeSync(descriptor)
  }
}
