// The package names a file of types that it does not ship.
declare module 'jpeg-lossless-decoder-js' {
  export class Decoder {
    /** How far it came. */
    yLoc: number
    select7(colour?: number): number
    decode(buffer: ArrayBufferLike, offset: number, length: number, bytesPerValue: number): Uint8Array | Uint16Array
  }
}
