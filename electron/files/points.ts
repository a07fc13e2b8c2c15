// The points of a curve as bytes, in the database and in a packed run.
import type { Point } from '#shared/runs/curves'

/** A point is its step (uint32), its seconds (float32) and its value (float64), little-endian. */
export const POINT_BYTES = 16
export const MOST_STEP = 2 ** 32 - 1

/** Reads single points, where making an object of each would be too slow. */
export class PointView {
  readonly length: number
  private readonly view: DataView

  constructor(bytes: Uint8Array) {
    this.view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length)
    this.length = Math.floor(bytes.length / POINT_BYTES)
  }

  step(index: number): number {
    return this.view.getUint32(index * POINT_BYTES, true)
  }

  seconds(index: number): number {
    return this.view.getFloat32(index * POINT_BYTES + 4, true)
  }

  value(index: number): number {
    return this.view.getFloat64(index * POINT_BYTES + 8, true)
  }

  at(index: number): Point {
    return { step: this.step(index), seconds: this.seconds(index), value: this.value(index) }
  }
}

export function encodePoints(points: readonly Point[]): Buffer {
  const bytes = Buffer.alloc(points.length * POINT_BYTES)
  const view = new DataView(bytes.buffer, bytes.byteOffset)
  points.forEach(({ step, seconds, value }, index) => {
    view.setUint32(index * POINT_BYTES, step, true)
    view.setFloat32(index * POINT_BYTES + 4, seconds, true)
    view.setFloat64(index * POINT_BYTES + 8, value, true)
  })
  return bytes
}

export function decodePoints(bytes: Uint8Array): Point[] {
  const view = new PointView(bytes)
  const points: Point[] = []
  for (let index = 0; index < view.length; index++) points.push(view.at(index))
  return points
}

/** What a chart needs of a stretch one pixel wide: its ends, its lowest and highest, and its first non-finite point. */
export function extremesOf(points: readonly Point[], withEnds: boolean): Point[] {
  let low = -1
  let high = -1
  let bad = -1
  points.forEach(({ value }, index) => {
    if (!Number.isFinite(value)) {
      if (bad < 0) bad = index
      return
    }
    if (low < 0 || value < points[low].value) low = index
    if (high < 0 || value > points[high].value) high = index
  })
  const kept = new Set([low, high, bad, ...(withEnds ? [0, points.length - 1] : [])])
  return [...kept]
    .filter((index) => index >= 0 && index < points.length)
    .sort((a, b) => a - b)
    .map((index) => points[index])
}
