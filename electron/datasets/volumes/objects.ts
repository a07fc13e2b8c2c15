// Scores for masks that number objects: the predicted ones are the connected parts of a prediction.
import { sum } from '#shared/arrays'
import type { Triple } from '#shared/samples/volumes'

const LOWEST_IOU = 0.5

/** Numbers the parts that are joined by faces, from 1. `isJoined` is about a voxel and the next one along an axis. */
export function connectedParts(
  size: Triple,
  isInside: (at: number) => boolean,
  isJoined: (at: number, axis: number) => boolean = () => true,
): Int32Array {
  const parts = new Int32Array(size[0] * size[1] * size[2])
  const steps: number[] = [size[1] * size[2], size[2], 1]
  const waiting: number[] = []
  let count = 0
  function reach(at: number): void {
    if (parts[at] > 0 || !isInside(at)) return
    parts[at] = count
    waiting.push(at)
  }
  for (let seed = 0; seed < parts.length; seed++) {
    if (parts[seed] > 0 || !isInside(seed)) continue
    count++
    reach(seed)
    // Layer by layer, so that only the front is held.
    while (waiting.length > 0) {
      for (const at of waiting.splice(0)) {
        for (let axis = 0; axis < 3; axis++) {
          const place = Math.floor(at / steps[axis]) % size[axis]
          if (place > 0 && isJoined(at - steps[axis], axis)) reach(at - steps[axis])
          if (place < size[axis] - 1 && isJoined(at, axis)) reach(at + steps[axis])
        }
      }
    }
  }
  return parts
}

/** The voxels that each true object shares with each predicted one. 0 is the background of either. */
export type Overlaps = Map<number, Map<number, number>>

export function overlapsOf(truth: Float32Array, predicted: Int32Array, ignore: number | undefined): Overlaps {
  const overlaps: Overlaps = new Map()
  for (let at = 0, end = 0; at < truth.length; at = end) {
    while (end < truth.length && truth[end] === truth[at] && predicted[end] === predicted[at]) end++
    if (truth[at] === ignore) continue
    const row = overlaps.get(truth[at]) ?? new Map<number, number>()
    overlaps.set(truth[at], row.set(predicted[at], (row.get(predicted[at]) ?? 0) + end - at))
  }
  return overlaps
}

function columnSums(rows: Iterable<Map<number, number>>): Map<number, number> {
  const sums = new Map<number, number>()
  for (const row of rows) for (const [part, count] of row) if (part > 0) sums.set(part, count + (sums.get(part) ?? 0))
  return sums
}

const objectsIn = (overlaps: Overlaps): Map<number, number>[] =>
  [...overlaps].flatMap(([label, row]) => (label === 0 ? [] : row))

/** As in the SNEMI3D challenge: over the true objects' voxels, of which each that is predicted as background is an object by itself. */
export function adaptedRandError(overlaps: Overlaps): number | null {
  const rows = objectsIn(overlaps)
  if (rows.length === 0) return null
  const squares = (counts: Iterable<number>): number => sum([...counts].map((count) => count ** 2))
  const alone = sum(rows.map((row) => row.get(0) ?? 0))
  const shared = alone + sum(rows.map((row) => squares(row.values()) - (row.get(0) ?? 0) ** 2))
  return 1 - (2 * shared) / (alone + squares(columnSums(rows).values()) + squares(rows.map((row) => sum(row.values()))))
}

/**
 * The area under the envelope of precision against recall, with objects matched at an IoU over 0.5, 0.6, … 0.9. Where
 * only borders were predicted, the background is a part too, and with `hasBackgroundPart` it is not held against them.
 */
export function averagePrecision(overlaps: Overlaps, hasBackgroundPart: boolean): number | null {
  const rows = objectsIn(overlaps)
  const sizes = columnSums(overlaps.values())
  const inBackground = [...(overlaps.get(0) ?? [])].filter(
    ([part, count]) => part > 0 && 2 * count > (sizes.get(part) ?? 0),
  )
  if (hasBackgroundPart && inBackground.length > 0) {
    sizes.delete(inBackground.reduce((a, b) => (b[1] > a[1] ? b : a))[0])
  }
  if (rows.length === 0 || sizes.size === 0) return rows.length + sizes.size === 0 ? null : 0
  const best = rows.map((row) => {
    const own = sum(row.values())
    return [...row].reduce(
      (most, [part, count]) => Math.max(most, count / (own + (sizes.get(part) ?? Infinity) - count)),
      0,
    )
  })
  // A lower threshold only adds matches, so the envelope is level, at the precision of the lowest.
  const matched = best.filter((iou) => iou > LOWEST_IOU).length
  return (matched / sizes.size) * (matched / rows.length)
}
