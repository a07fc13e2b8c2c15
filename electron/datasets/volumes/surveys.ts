// What is learnt of an image or a mask while its planes go by once.
import { LIMITS } from '#shared/limits'
import { meanAndVariance } from '../dsp/statistics'
import { PERCENTILES } from '../signals/preprocess'
import type { Case, Levels } from './cases'

const KEPT_VALUES = 2 ** 20
const SHOWN_SHARES = [0.002, 0.998]

/** By comparing, which is several times as fast as Math.max. */
function largestOf(plane: Float32Array): number {
  let largest = 0
  for (let at = 0; at < plane.length; at++) {
    const size = Math.abs(plane[at])
    if (size > largest) largest = size
  }
  return largest
}

/** One channel. The percentiles of a large one are those of an even sample. */
export class LevelSurvey {
  private readonly kept: Float32Array
  private readonly stride: number
  private seen = 0
  private mean = 0
  private squares = 0
  private largest = 0

  constructor(voxels: number) {
    // Odd, so that it does not stay in one column.
    this.stride = voxels > KEPT_VALUES ? 2 * Math.ceil(voxels / KEPT_VALUES / 2) + 1 : 1
    this.kept = new Float32Array(Math.ceil(voxels / this.stride))
  }

  add(plane: Float32Array): void {
    const { mean, variance } = meanAndVariance(plane)
    const { length } = plane
    const { stride, seen, kept } = this
    const gap = mean - this.mean
    this.seen += length
    this.mean += (gap * length) / this.seen
    this.squares += length * (variance + gap * (mean - this.mean))
    this.largest = Math.max(this.largest, largestOf(plane))
    let into = Math.ceil(seen / stride)
    for (let at = into * stride - seen; at < length; at += stride) kept[into++] = plane[at]
  }

  finish(): Levels {
    const { mean, largest } = this
    const sorted = this.kept.sort()
    const [low, high, dark, bright] = [...PERCENTILES, ...SHOWN_SHARES].map(
      (share) => sorted[Math.floor(share * sorted.length)],
    )
    return { mean, sd: Math.sqrt(this.squares / this.seen), largest, low, high, shown: [dark, bright] }
  }
}

const SPOTS_A_VALUE = 512
const MOST_VALUES = 4096

interface Tracked {
  voxels: number
  /** Every `stride`th of its voxels. */
  spots: number[]
  stride: number
}

export class MaskSurvey {
  isWhole = true
  private readonly values = new Map<number, Tracked>()
  private least = Infinity
  private most = -Infinity

  /** `first` is the place of the plane's first voxel in its channel. */
  add(plane: Float32Array, first: number): void {
    let last = NaN
    let own: Tracked | undefined = undefined
    for (let at = 0; at < plane.length; at++) {
      if (plane[at] !== last) own = this.track((last = plane[at]))
      if (!own || own.voxels++ % own.stride > 0 || own.spots.push(first + at) < SPOTS_A_VALUE) continue
      own.spots = own.spots.filter((_, index) => index % 2 === 0)
      own.stride *= 2
    }
  }

  finish(): { mask: NonNullable<Case['mask']>; spots: Float64Array } {
    const { least, most } = this
    const all = [...this.values].sort(([a], [b]) => a - b)
    const counts = this.isWhole
      ? all.slice(0, LIMITS.voxelClasses + 2).map(([value, { voxels }]): [number, number] => [value, voxels])
      : []
    // As many of each value, so that a rare class is drawn as often as a common one.
    const each = Math.max(2, Math.min(SPOTS_A_VALUE / 2, Math.floor(MOST_VALUES / all.length)))
    const spots = all.flatMap(([value, { spots: own }]) =>
      value === 0
        ? []
        : Array.from({ length: each }, (_, index) => [
            value,
            own[Math.floor(((index + 0.5) * own.length) / each)],
          ]).flat(),
    )
    return { mask: { counts, least, most }, spots: Float64Array.from(spots) }
  }

  private track(value: number): Tracked | undefined {
    this.least = Math.min(this.least, value)
    this.most = Math.max(this.most, value)
    this.isWhole &&= Number.isInteger(value) && Math.abs(value) < LIMITS.largestLabel
    const known = this.values.get(value)
    if (known || this.values.size === MOST_VALUES) return known
    const fresh = { voxels: 0, spots: [], stride: 1 }
    this.values.set(value, fresh)
    return fresh
  }
}
