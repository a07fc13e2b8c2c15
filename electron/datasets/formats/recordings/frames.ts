// Reads one channel from a file in which the channels take turns. Going through the whole file for each would be slow, so
// it is sorted by channel a tile at a time. The last tiles stay in memory, and others that will be needed again go to the
// scratch folder.
import { closeSync, openSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { bytesOf, readAt } from '../../../files/disk'
import { PIECE, type Numbers, type StoredValues } from './stored'

/** A frame has some points of each lane in turn. An EDF record is a frame, and so is one moment of a multiplexed file. */
export interface Frames {
  count: number
  /** The points that each lane has in a frame. */
  lanes: readonly number[]
  values: StoredValues
}

/** A value is gain × (stored − zero) + shift. */
export interface Calibration {
  gain: number
  zero?: number
  shift?: number
  /** What is stored for a missing value. */
  invalid?: number
}

export const AS_STORED: Calibration = { gain: 1 }

/** Fills `target` with a lane's points, from the point `from` on. */
export type ReadLane = (lane: number, from: number, target: Float32Array, calibration: Calibration) => void

/** A lane with this many points on end is read where it lies. */
const LONG_RUN = 2 ** 14
/** So many frames stay in the processor's cache while each lane is taken from them. */
const CACHED_FRAMES = 128

function calibrate(stored: Numbers, target: Float32Array, at: number, calibration: Calibration): void {
  const { gain, zero = 0, shift = 0, invalid } = calibration
  const { length } = stored
  for (let point = 0; point < length; point++) target[at + point] = gain * (stored[point] - zero) + shift
  if (invalid === undefined) return
  // A test in the loop above would more than double its time.
  for (let point = stored.indexOf(invalid); point >= 0; point = stored.indexOf(invalid, point + 1)) {
    target[at + point] = NaN
  }
}

/** In memory: enough for every channel of a block that windows are cut from. */
const SLOTS = 5

/** Recordings are read one after the other, so one set of slots and one file serve them all. */
let kept:
  { reader: FrameReader; slots: Map<number, { index: number; tile: Numbers }>; written: Set<number> } | undefined
const memory: ArrayBuffer[] = []

const viewLike = (like: Numbers, slot: number, length: number): Numbers =>
  new (like.constructor as typeof Int32Array)((memory[slot] ??= new ArrayBuffer(8 * PIECE)), 0, length)

class FrameReader {
  private readonly offsets: number[] = []
  private readonly width: number = 0
  private readonly tileFrames: number

  constructor(
    private readonly frames: Frames,
    private readonly file: string | undefined,
  ) {
    for (const points of frames.lanes) {
      this.offsets.push(this.width)
      this.width += points
    }
    this.tileFrames = Math.floor(PIECE / this.width)
  }

  readonly read: ReadLane = (lane, from, target, calibration) => {
    const isInPlace = this.tileFrames === 0 || this.frames.lanes[lane] >= LONG_RUN
    for (let done = 0; done < target.length;) {
      const most = target.length - done
      const stored = isInPlace ? this.fromFrame(lane, from + done, most) : this.fromTile(lane, from + done, most)
      calibrate(stored, target, done, calibration)
      done += stored.length
    }
  }

  private fromFrame(lane: number, from: number, most: number): Numbers {
    const points = this.frames.lanes[lane]
    const skipped = from % points
    const first = ((from - skipped) / points) * this.width + this.offsets[lane] + skipped
    return this.frames.values(first, Math.min(most, points - skipped, PIECE))
  }

  private fromTile(lane: number, from: number, most: number): Numbers {
    if (kept?.reader !== this) kept = { reader: this, slots: new Map(), written: new Set() }
    const { slots, written } = kept
    const points = this.frames.lanes[lane]
    const tilePoints = points * this.tileFrames
    const index = Math.floor(from / tilePoints)
    const frames = Math.min(this.tileFrames, this.frames.count - index * this.tileFrames)
    const first = this.offsets[lane] * frames + (from % tilePoints)
    const count = Math.min(most, points * frames - (from % tilePoints))
    const held = slots.get(index % SLOTS)
    if (held?.index === index) return held.tile.subarray(first, first + count)
    if (held && written.has(index)) {
      const stored = viewLike(held.tile, SLOTS, count)
      this.withFile('r', (file) => readAt(file, stored, (index * PIECE + first) * stored.BYTES_PER_ELEMENT))
      return stored
    }
    const mixed = this.frames.values(index * this.tileFrames * this.width, frames * this.width)
    const tile = this.sorted(mixed, frames, viewLike(mixed, index % SLOTS, mixed.length))
    slots.set(index % SLOTS, { index, tile })
    // This very call will push it out of memory, before the next lane is read.
    if (this.file !== undefined && (from % tilePoints) + most > SLOTS * tilePoints) {
      const bytes = bytesOf(tile)
      const position = index * PIECE * tile.BYTES_PER_ELEMENT
      this.withFile(written.size > 0 ? 'r+' : 'w', (file) => {
        for (let at = 0; at < bytes.length;) at += writeSync(file, bytes, at, bytes.length - at, position + at)
      })
      written.add(index)
    }
    return tile.subarray(first, first + count)
  }

  private sorted(mixed: Numbers, frames: number, tile: Numbers): Numbers {
    const { width, offsets } = this
    const { lanes } = this.frames
    for (let start = 0; start < frames; start += CACHED_FRAMES) {
      const end = Math.min(frames, start + CACHED_FRAMES) * width
      for (let lane = 0; lane < lanes.length; lane++) {
        const points = lanes[lane]
        let to = offsets[lane] * frames + start * points
        let at = start * width + offsets[lane]
        if (points === 1) for (; at < end; at += width) tile[to++] = mixed[at]
        else for (; at < end; at += width) for (let point = 0; point < points; point++) tile[to++] = mixed[at + point]
      }
    }
    return tile
  }

  private withFile(flags: string, use: (descriptor: number) => void): void {
    const descriptor = openSync(this.file ?? '', flags)
    try {
      use(descriptor)
    } finally {
      closeSync(descriptor)
    }
  }
}

/** With so few lanes, sorting a tile again takes no longer than keeping it. */
const FEW_LANES = 2

/** Without a `scratch` folder, each lane costs a pass over the file. */
export function laneReader(frames: Frames, scratch: string | undefined): ReadLane {
  const keepsTiles = scratch !== undefined && frames.lanes.length > FEW_LANES
  return new FrameReader(frames, keepsTiles ? join(scratch, 'tiles') : undefined).read
}

/** Every channel at one moment, and then at the next. */
export const multiplexed = (values: StoredValues, channels: number, points: number): Frames => ({
  count: points,
  lanes: Array<number>(channels).fill(1),
  values,
})

/** All of one channel, and then all of the next. */
export const vectorized = (values: StoredValues, channels: number, points: number): Frames => ({
  count: 1,
  lanes: Array<number>(channels).fill(points),
  values,
})
