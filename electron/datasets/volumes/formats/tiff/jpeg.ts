// Strips and tiles that are JPEG pictures, as scanners of slides write them.
import { decodeJpeg } from '../../../pictures/jpeg'
import type { Codec } from './codecs'

const START = Buffer.from([0xff, 0xd8])
/** Adobe's marker, saying that the channels are red, green and blue already. */
const NOT_YCBCR = Buffer.from('ffee000e41646f626500640000000000', 'hex')

export interface JpegSegments {
  place: string
  /** A JPEG without a picture, whose tables hold for every segment. */
  tables: Uint8Array
  isRgb: boolean
  width: number
  samples: number
}

export function jpegCodec({ place, tables, isRgb, width, samples }: JpegSegments): Codec {
  const shared = Buffer.concat([START, ...(isRgb ? [NOT_YCBCR] : []), tables.subarray(2, -2)])
  return (packed, length) => {
    const { values, step } = decodeJpeg(place, Buffer.concat([shared, packed.subarray(2)]), (frame) => {
      const fits = frame.width === width && frame.components === samples
      // The last strip may be as high as the others, or only as high as is left.
      if (!fits || frame.height * width * samples > 2 * length) throw new Error('a JPEG in it has the wrong size')
    })
    const output = new Uint8Array((values.length / step) * samples)
    for (let to = 0, from = 0; to < output.length; from += step) {
      for (let i = 0; i < samples; i++) output[to++] = values[from + i]
    }
    return output
  }
}
