import { encode } from 'fast-png'
import type { Plane } from './turning'

/** Values of 8 or 16 bits: grey, three channels side by side, or 8-bit indices into a palette of red, green and blue. */
export function encodePng(plane: Plane<Uint8Array | Uint16Array> & { palette?: Uint8Array; channels?: 3 }): Uint8Array {
  const { values, height, width, palette } = plane
  const colours =
    palette &&
    Array.from({ length: Math.floor(palette.length / 3) }, (_, index) => [
      ...palette.subarray(index * 3, index * 3 + 3),
    ])
  const depth = values instanceof Uint16Array ? 16 : 8
  return encode({ data: values, height, width, depth, channels: plane.channels ?? 1, palette: colours })
}
