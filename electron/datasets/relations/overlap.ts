// Finds windows that were cut from one recording with overlap, in any order. The first few points of each window are
// put in a hash table, and a rolling hash then looks for them inside every other, so the time is linear.
import { range, spreadOver } from '#shared/arrays'
import type { Timeline } from '#shared/samples/dataset'
import { Heads, mix } from './heads'
import type { Values } from './values'

/** One way in which two windows can have the same points. */
interface Likeness {
  /** The points that a window must share with another. */
  head: number
  /** A number for each point, which is the same wherever that point is. Gives up to `most`, and returns how many. */
  encode(sample: Float32Array, codes: Int32Array, most: number): number
  /** Whether a start like this one could be told from others. */
  isTelling(codes: Int32Array): boolean
  /** A figure of the head that starts at `from`, to spare most reads. */
  mark(sample: Float32Array, from: number): number
  /** Whether `later` goes on as `earlier` does from `shift` on. */
  continues(earlier: Float32Array, later: Float32Array, shift: number): boolean
}

const FEWEST_POINTS = 8
const MOST_SAMPLED_STEPS = 10_000

/** A few channels tell windows apart. Short windows need more of them. Returns where each starts in a sample. */
function channelsToHash({ channels, length, ...values }: Values): number[] {
  const sampled = spreadOver(values.samples, Math.min(values.samples, 8)).map((sample) => values.read(sample))
  const changes = (start: number): number =>
    sampled.reduce(
      (total, own) =>
        total + own.subarray(start + 1, start + length).filter((value, at) => value !== own[start + at]).length,
      0,
    )
  const considered = spreadOver(channels, Math.min(channels, 16)).map((channel) => ({
    start: channel * length,
    changes: changes(channel * length),
  }))
  return considered
    .sort((a, b) => b.changes - a.changes)
    .slice(0, length >= 128 ? 1 : 4)
    .map(({ start }) => start)
}

/** In bits a step: how surprising it is that two runs of so many steps, from one point to the next, are the same. */
function surpriseOf(values: Values, starts: readonly number[], run: number): number {
  const counts = new Map<string, number>()
  const points = Math.min(values.length, 200)
  const buffer = new Float32Array(values.channels * values.length)
  let runs = 0
  let equalPairs = 0
  for (const sample of spreadOver(values.samples, Math.min(values.samples, MOST_SAMPLED_STEPS / points))) {
    const own = values.read(sample, buffer)
    const steps = range(points - 1).map((point) =>
      starts.map((start) => Number((own[start + point + 1] - own[start + point]).toPrecision(5))),
    )
    for (let first = 0; first + run <= steps.length; first++) {
      const sizes = steps.slice(first, first + run).flat()
      if (sizes.every((size) => size === 0)) continue
      const seen = counts.get(sizes.join()) ?? 0
      counts.set(sizes.join(), seen + 1)
      equalPairs += seen
      runs++
    }
  }
  return Math.log2((runs * runs) / 2 / (equalPairs + 1)) / run
}

/** Coarse steps depend on each other, as a fall follows a rise, so they are measured in runs. */
function bitsAStep(values: Values, starts: readonly number[]): number {
  const alone = surpriseOf(values, starts, 1)
  return alone > 6 ? alone : surpriseOf(values, starts, 5)
}

const MOST_FLATTENED = 64

/** For samples whose channels each have `span` points. */
function continuesIn(span: number, earlier: Float32Array, later: Float32Array, shift: number): boolean {
  for (let start = 0; start < earlier.length; start += span) {
    for (let point = start; point < start + span - shift; point++) {
      if (earlier[point + shift] !== later[point]) return false
    }
  }
  return true
}

function sameValues(values: Values, starts: readonly number[]): Likeness {
  const { samples, channels, length } = values
  // Enough that no two of all the windows, at any shift, would agree by chance.
  const head = 1 + Math.ceil((Math.log2(samples * samples * length) + 10) / bitsAStep(values, starts))
  // One channel may be several, laid end to end.
  const spans = range(channels > 1 ? 1 : MOST_FLATTENED)
    .map((index) => length / (index + 1))
    .filter(Number.isInteger)
  return {
    head: Math.max(3, head),
    encode(sample, codes, most) {
      const words = new Int32Array(sample.buffer, sample.byteOffset, sample.length)
      codes.fill(0, 0, most)
      for (const start of starts) {
        for (let point = 0; point < most; point++) codes[point] = mix(codes[point], words[start + point])
      }
      return most
    },
    isTelling: (codes) =>
      new Set(codes).size >= 3 && codes.filter((code, at) => code !== codes[at - 1]).length > 0.6 * codes.length,
    mark: (sample, from) => sample[starts[0] + from],
    continues: (earlier, later, shift) =>
      spans.some((span) => shift + head <= span && continuesIn(span, earlier, later, shift)),
  }
}

/** A bend needs so many points after its own. */
const BEND_POINTS = 2

const bendAt = (sample: Float32Array, at: number): number => sample[at] - 2 * sample[at + 1] + sample[at + 2]

function totalBend(sample: Float32Array, from: number, count: number): number {
  let total = 0
  for (let at = from; at < from + count; at++) total += Math.abs(bendAt(sample, at))
  return total
}

/** What rounding may leave between two windows that were scaled, as a share of their bends. */
const ROUNDING = 0.03
/** Windows of a few levels agree by chance, so their bends must be of this many sizes. */
const FEWEST_BENDS = 12

/** For windows that were each normalised after they were cut, which keeps the signs and the ratios of their bends. */
function sameShape({ length }: Values, starts: readonly number[]): Likeness {
  const head = Math.min(Math.ceil(32 / starts.length), (length >> 1) - 2)
  return {
    head: head * starts.length < 12 ? Infinity : head,
    encode(sample, codes, most) {
      const count = Math.min(most, length - BEND_POINTS)
      codes.fill(1, 0, count)
      for (const start of starts) {
        for (let point = 0; point < count; point++) {
          const size = Math.abs(sample[start + point + 1]) + Math.abs(sample[start + point])
          codes[point] = 2 * codes[point] + Number(bendAt(sample, start + point) > 1e-5 * size)
        }
      }
      return count
    },
    isTelling: (codes) => codes.filter((code, at) => code !== codes[at - 1]).length > codes.length / 5,
    mark: (sample, from) => totalBend(sample, starts[0] + from, head >> 1) / totalBend(sample, starts[0] + from, head),
    continues(earlier, later, shift) {
      const count = length - 2 - shift
      const sizes = new Set<number>()
      const agree = starts.every((start) => {
        const ours = totalBend(earlier, start + shift, count)
        const theirs = totalBend(later, start, count)
        let gap = 0
        for (let at = start; at < start + count; at++) {
          gap += Math.abs(bendAt(earlier, at + shift) / ours - bendAt(later, at) / theirs)
          sizes.add(Math.round((count * bendAt(later, at)) / theirs / ROUNDING))
        }
        return gap < ROUNDING || (ours === 0 && theirs === 0)
      })
      return agree && sizes.size >= FEWEST_BENDS
    },
  }
}

/** Windows that are known to lie at fixed distances from each other. */
class Chains {
  private readonly parents: Int32Array
  /** From the parent's start to the window's. */
  private readonly offsets: Float64Array
  private readonly sizes: Int32Array
  links = 0

  constructor(samples: number) {
    this.parents = new Int32Array(samples).map((_, sample) => sample)
    this.offsets = new Float64Array(samples)
    this.sizes = new Int32Array(samples).fill(1)
  }

  locate(sample: number): { root: number; start: number } {
    let root = sample
    let start = 0
    for (; this.parents[root] !== root; root = this.parents[root]) start += this.offsets[root]
    return { root, start }
  }

  link(earlier: number, later: number, shift: number): void {
    const a = this.locate(earlier)
    const b = this.locate(later)
    const offset = a.start + shift - b.start
    const [root, joined, sign] = this.sizes[a.root] >= this.sizes[b.root] ? [a.root, b.root, 1] : [b.root, a.root, -1]
    this.parents[joined] = root
    this.offsets[joined] = sign * offset
    this.sizes[root] += this.sizes[joined]
    this.links++
  }

  timeline(length: number): Timeline {
    const places = Array.from(this.parents, (_, sample) => this.locate(sample))
    const starts = Float64Array.from(places, ({ start }) => start)
    const lines = Int32Array.from(places, ({ root }) => (this.sizes[root] > 1 ? root : -1))
    return { lines, starts, ends: starts.map((start) => start + length), gap: length }
  }
}

function linkBy(likeness: Likeness, values: Values, starts: readonly number[], chains: Chains): void {
  const { samples, channels, length } = values
  const { head } = likeness
  if (!(head <= 0.75 * length)) return
  const heads = new Heads(samples, head)
  const marks = new Float32Array(samples)
  const codes = new Int32Array(length)
  const own = new Float32Array(channels * length)
  const other = new Float32Array(channels * length)
  const readHashed = (sample: number, points: number): Float32Array =>
    values.readRows?.(sample, starts, points, own) ?? values.read(sample, own)

  for (let sample = 0; sample < samples; sample++) {
    likeness.encode(readHashed(sample, head + BEND_POINTS), codes, head)
    if (!likeness.isTelling(codes.subarray(0, head))) continue
    marks[sample] = likeness.mark(own, 0)
    heads.add(sample, codes)
  }
  for (let sample = 0; sample < samples; sample++) {
    const count = likeness.encode(readHashed(sample, length), codes, length)
    let isWhole = !values.readRows
    heads.search(codes, count, (later, shift) => {
      if (Math.abs(marks[later] - likeness.mark(own, shift)) > ROUNDING / 2) return
      if (chains.locate(later).root === chains.locate(sample).root) return
      if (!isWhole) values.read(sample, own)
      isWhole = true
      if (likeness.continues(own, values.read(later, other), shift)) chains.link(sample, later, shift)
    })
  }
}

function overlapAlong(values: Values, mayBeScaled: boolean): Timeline | undefined {
  const starts = channelsToHash(values)
  const chains = new Chains(values.samples)
  linkBy(sameValues(values, starts), values, starts, chains)
  if (mayBeScaled && chains.links < values.samples / 2) linkBy(sameShape(values, starts), values, starts, chains)
  return chains.links > 0 ? chains.timeline(values.length) : undefined
}

/** In points. Undefined if no windows overlap. Those that we cut ourselves cannot have been scaled. */
export function findOverlap(values: Values, mayBeScaled: boolean): Timeline | undefined {
  const { samples, channels, length } = values
  if (!values.isSeries || samples < 2) return undefined
  const along = length >= FEWEST_POINTS ? overlapAlong(values, mayBeScaled) : undefined
  // Arrays with their channels last have time across what was read as channels.
  const mayBeTurned = mayBeScaled && channels >= FEWEST_POINTS && channels > length
  return (
    along ??
    (mayBeTurned
      ? overlapAlong({ ...values, channels: 1, length: channels * length, readRows: undefined }, false)
      : undefined)
  )
}
