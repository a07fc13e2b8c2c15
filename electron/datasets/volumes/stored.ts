// Volumes in .npy files of [channels, depth, height, width], read and written a box at a time.
import { closeSync, fsyncSync, ftruncateSync, openSync, writeSync } from 'node:fs'
import { product } from '#shared/arrays'
import type { Triple } from '#shared/samples/volumes'
import { bytesOf, readAt } from '../../files/disk'
import { npyHeader, OWN_HEADER_BYTES, OWN_TYPES, readElements, withNpy, type OwnType } from '../../files/npy'
import { eachPlane, type Shape, type Volume } from './volume'

/** Reading up to this many times too much is quicker than a call for each row. */
const WASTE = 16

/** Divides a box into bands of rows. `visit` gets a band's place in the file, its length there, and a way to go through its rows. */
function eachBand(
  shape: Shape,
  start: Triple,
  size: Triple,
  visit: (at: number, length: number, eachRow: (use: (inBand: number, inBox: number) => void) => void) => void,
): void {
  const [, height, width] = size
  const pitch = shape.size[2]
  const rows = pitch <= WASTE * Math.max(WASTE, width) ? height : 1
  eachPlane(shape, start, size, (at, into) => {
    for (let y = 0; y < height; y += rows) {
      visit(at + y * pitch, (rows - 1) * pitch + width, (use) => {
        for (let row = 0; row < rows; row++) use(row * pitch, into + (y + row) * width)
      })
    }
  })
}

/** The file is open only while it is read. */
export function storedVolume(path: string): Volume {
  const [channels, depth, height, width] = withNpy(path, ({ shape }) => shape)
  const shape: Shape = { channels, size: [depth, height, width] }
  return {
    ...shape,
    read: (start, size) =>
      withNpy(path, (file) => {
        const box = new Float32Array(channels * product(size))
        let band: InstanceType<(typeof OWN_TYPES)[OwnType]> | undefined
        eachBand(shape, start, size, (at, length, eachRow) => {
          const own = (band ??= new OWN_TYPES[file.description as OwnType](length))
          readElements(file, own, at)
          eachRow((inBand, inBox) => box.set(own.subarray(inBand, inBand + size[2]), inBox))
        })
        return box
      }),
  }
}

export class VolumeWriter {
  private readonly descriptor: number

  constructor(
    path: string,
    private readonly shape: Shape,
    private readonly type: OwnType,
  ) {
    this.descriptor = openSync(path, 'w+')
    this.put(npyHeader(type, [shape.channels, ...shape.size]), 0)
    ftruncateSync(this.descriptor, this.placeOf(shape.channels * product(shape.size)))
  }

  /** Whole planes, from this one of a channel on. */
  write(channel: number, depth: number, values: ArrayLike<number>): void {
    const { size } = this.shape
    const Kind = OWN_TYPES[this.type]
    const own = values instanceof Kind ? values : new Kind(values)
    this.put(own, this.placeOf((channel * size[0] + depth) * size[1] * size[2]))
  }

  /** For float32. */
  add(start: Triple, size: Triple, values: Float32Array): void {
    let band: Float32Array | undefined
    eachBand(this.shape, start, size, (at, length, eachRow) => {
      const own = (band ??= new Float32Array(length))
      readAt(this.descriptor, own, this.placeOf(at))
      eachRow((inBand, inBox) => {
        for (let x = 0; x < size[2]; x++) own[inBand + x] += values[inBox + x]
      })
      this.put(own, this.placeOf(at))
    })
  }

  close(isToLast = true): void {
    try {
      if (isToLast) fsyncSync(this.descriptor)
    } finally {
      closeSync(this.descriptor)
    }
  }

  private placeOf(voxel: number): number {
    return OWN_HEADER_BYTES + voxel * OWN_TYPES[this.type].BYTES_PER_ELEMENT
  }

  private put(values: ArrayBufferView, position: number): void {
    const bytes = bytesOf(values)
    for (let done = 0; done < bytes.length;) {
      done += writeSync(this.descriptor, bytes, done, bytes.length - done, position + done)
    }
  }
}
