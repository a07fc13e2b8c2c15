// Turns volumes by their affines, so that depth, height and width point the same way in each.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { product } from '#shared/arrays'
import { triple, type Triple } from '#shared/samples/volumes'
import { removeFile } from '../../files/disk'
import { ownTypeOf } from '../../files/npy'
import type { VolumeFile, Voxels } from './formats/format'
import { ARRAYS } from './formats/writing'
import { storedVolume, VolumeWriter } from './stored'

const ORDERS = [
  [0, 1, 2],
  [0, 2, 1],
  [1, 0, 2],
  [1, 2, 0],
  [2, 0, 1],
  [2, 1, 0],
]

/** Where depth, height and width point. Of an oblique volume, the nearest way in which no two share a direction. */
export function orientationOf({ affine }: Pick<VolumeFile, 'affine'>): string | null {
  if (!affine) return null
  const along = (axis: number, row: number): number =>
    affine[4 * row + 2 - axis] / Math.hypot(affine[2 - axis], affine[6 - axis], affine[10 - axis])
  const fit = (rows: readonly number[]): number =>
    rows.reduce((total, row, axis) => total + Math.abs(along(axis, row)), 0)
  const nearest = ORDERS.reduce((a, b) => (fit(b) > fit(a) ? b : a))
  return nearest.map((row, axis) => (along(axis, row) > 0 ? 'RAS' : 'LPI')[row]).join('')
}

/** For each axis of the turned volume: the one that it was, and whether it now runs the other way. */
type Turn = { from: number; isFlipped: boolean }[]

const turnBetween = (from: string, to: string): Turn =>
  triple((axis) => 'RASLPI'.indexOf(to[axis])).map((wanted, axis) => {
    const source = triple((own) => 'RASLPI'.indexOf(from[own]) % 3).indexOf(wanted % 3)
    return { from: source, isFlipped: from[source] !== to[axis] }
  })

const SLAB_VOXELS = 2 ** 23

/** The planes of a stored volume once it is turned. They are read a slab at a time, so it need not fit in memory. */
function turnedPlanes(path: string, turn: Turn): (channel: number, depth: number) => Float32Array {
  const volume = storedVolume(path)
  const [depth, height, width] = turn.map(({ from }) => volume.size[from])
  const thickness = Math.max(1, Math.floor(SLAB_VOXELS / (volume.channels * height * width)))
  let slab: { first: number; size: Triple; values: Float32Array } | undefined
  return (channel, plane) => {
    const [across, down, along] = turn
    const place = across.isFlipped ? depth - 1 - plane : plane
    const first = place - (place % thickness)
    if (slab?.first !== first) {
      const size = triple((axis) => (axis === across.from ? Math.min(thickness, depth - first) : volume.size[axis]))
      slab = {
        first,
        size,
        values: volume.read(
          triple((axis) => (axis === across.from ? first : 0)),
          size,
        ),
      }
    }
    const { size, values } = slab
    const strideOf = ({ from }: Turn[number]): number => product(size.slice(from + 1))
    const [rowStep, step] = [down, along].map((axis) => (axis.isFlipped ? -1 : 1) * strideOf(axis))
    const corner = (down.isFlipped ? (1 - height) * rowStep : 0) + (along.isFlipped ? (1 - width) * step : 0)
    const start = channel * product(size) + (place - first) * strideOf(across) + corner
    const turned = new Float32Array(height * width)
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) turned[y * width + x] = values[start + y * rowStep + x * step]
    }
    return turned
  }
}

async function store(
  path: string,
  shape: Pick<VolumeFile, 'channels' | 'size'>,
  planes: AsyncIterable<Voxels> | Iterable<Voxels>,
): Promise<Voxels> {
  let writer: VolumeWriter | undefined
  let last: Voxels = new Float32Array()
  let count = 0
  try {
    for await (const plane of planes) {
      writer ??= new VolumeWriter(path, shape, ownTypeOf(plane))
      writer.write(Math.floor(count / shape.size[0]), count++ % shape.size[0], plane)
      last = plane
    }
  } finally {
    writer?.close(false)
  }
  return last
}

function turnedAffine(affine: readonly number[], size: Triple, turn: Turn): number[] {
  return [0, 4, 8].flatMap((row) => {
    const steps = turn.map(({ from, isFlipped }) => (isFlipped ? -1 : 1) * affine[row + 2 - from])
    const shift = turn.reduce(
      (total, { from, isFlipped }, axis) => total - (isFlipped ? (size[from] - 1) * steps[axis] : 0),
      0,
    )
    return [...steps.toReversed(), affine[row + 3] + shift]
  })
}

/** The file as if it were stored in this orientation. What is written like it is turned back. */
export function turnedTo(file: VolumeFile, orientation: string | null | undefined, scratch: string): VolumeFile {
  const own = orientationOf(file)
  if (!file.affine || !own || !orientation || own === orientation || !/^[RASLPI]{3}$/.test(orientation)) return file
  const turn = turnBetween(own, orientation)
  if (new Set(turn.map(({ from }) => from)).size < 3) return file
  const { channels, spacing } = file
  const size = triple((axis) => file.size[turn[axis].from])
  const path = join(scratch, `turning-${randomUUID()}.npy`)
  function* each(count: number, plane: (channel: number, depth: number) => Voxels): Generator<Voxels> {
    for (let index = 0; index < count * size[0]; index++) yield plane(Math.floor(index / size[0]), index % size[0])
  }
  return {
    ...file,
    place: `${file.place} (turned to ${orientation})`,
    size,
    spacing: spacing && triple((axis) => spacing[turn[axis].from]),
    affine: turnedAffine(file.affine, file.size, turn),
    notes: [...file.notes, `Volumes that are stored otherwise are turned to the orientation ${orientation}.`],
    async *planes() {
      try {
        const Kind = (await store(path, file, file.planes())).constructor as new (values: Float32Array) => Voxels
        const plane = turnedPlanes(path, turn)
        yield* each(channels, (channel, depth) => new Kind(plane(channel, depth)))
      } finally {
        removeFile(path)
      }
    },
    async writeLike(target, written) {
      try {
        await store(path, { channels: written.channels, size }, each(written.channels, written.plane.bind(written)))
        const plane = turnedPlanes(path, turnBetween(orientation, own))
        await file.writeLike(target, {
          ...written,
          plane: (channel, depth) => new ARRAYS[written.type](plane(channel, depth)),
        })
      } finally {
        removeFile(path)
      }
    },
    close: () => file.close(),
  }
}
