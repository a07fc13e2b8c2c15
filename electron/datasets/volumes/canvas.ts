// Where the tiles of a prediction are added up: in memory or, for a large volume, on disk.
import { product } from '#shared/arrays'
import type { Triple } from '#shared/samples/volumes'
import { removeFile } from '../../files/disk'
import { storedVolume, VolumeWriter } from './stored'
import { eachPlane, inMemory, type Shape, type Volume } from './volume'

const MOST_IN_MEMORY = 2 ** 25

/** Zeros that boxes are added to. */
export interface Canvas extends Volume {
  add(start: Triple, size: Triple, values: Float32Array): void
  discard(): void
}

const countOf = ({ channels, size }: Shape): number => channels * product(size)

function canvasInMemory(shape: Shape): Canvas & { all: Float32Array } {
  const all = new Float32Array(countOf(shape))
  return {
    ...inMemory(all, shape.size),
    all,
    add(start, size, values) {
      const [, height, width] = size
      const pitch = shape.size[2]
      eachPlane(shape, start, size, (at, from) => {
        for (let y = 0; y < height; y++) {
          for (let x = 0; x < width; x++) all[at + y * pitch + x] += values[from + y * width + x]
        }
      })
    },
    discard: () => undefined,
  }
}

/** Boxes that lie side by side share their rows in the file, so they are added up in a strip that is written once. */
function canvasOnDisk(shape: Shape, path: string, mostInMemory: number): Canvas {
  const writer = new VolumeWriter(path, shape, '<f4')
  const stored = storedVolume(path)
  let strip: (ReturnType<typeof canvasInMemory> & { start: Triple }) | undefined
  function flush(): void {
    if (strip) writer.add(strip.start, strip.size, strip.all)
    strip = undefined
  }
  return {
    ...shape,
    read(start, size) {
      flush()
      return stored.read(start, size)
    },
    add(start, size, values) {
      const [z, y, x] = start
      const own: Shape = { channels: shape.channels, size: [size[0], size[1], shape.size[2]] }
      if (countOf(own) > mostInMemory) return writer.add(start, size, values)
      if (strip?.start.join() !== [z, y, 0].join() || strip.size.join() !== own.size.join()) flush()
      strip ??= { ...canvasInMemory(own), start: [z, y, 0] }
      strip.add([0, 0, x], size, values)
    },
    discard() {
      writer.close(false)
      removeFile(path)
    },
  }
}

/** A large one is kept at `path`. */
export const canvasFor = (shape: Shape, path: string, mostInMemory = MOST_IN_MEMORY): Canvas =>
  countOf(shape) > mostInMemory ? canvasOnDisk(shape, path, mostInMemory) : canvasInMemory(shape)
