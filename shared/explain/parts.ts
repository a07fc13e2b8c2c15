// The parts into which a sample is cut, to be taken out one at a time.
import { range, spreadOver } from '../arrays'
import { InputError } from '../errors'
import { plural } from '../format'
import type { SampleShape } from '../samples/dataset'
import { RANGE_MARK } from '../samples/roles'
import { EXPLAIN_LIMITS, type ChannelSwap, type ExplainOptions, type Explanation } from './explanation'

/** From the first, up to but not including the second. */
export type Span = readonly [from: number, to: number]

/** What is taken out: these channels, and of them all, or only what the other fields say. */
export interface Cut {
  channels: Span
  points?: Span
  /** In cycles a point. */
  band?: Span
  /** Of an image. */
  box?: { rows: Span; columns: Span }
}

export interface Part {
  name: string
  index: number
  cut: Cut
}

export interface Layout extends Pick<Explanation, 'input' | 'units'> {
  /** A table has a channel of one point for each column. */
  shape: SampleShape
  channels: Part[]
  times: (Part & Record<'from' | 'to', number>)[]
  bands: (Part & Record<'from' | 'to', number>)[]
  regions: (Part & Record<'top' | 'bottom' | 'left' | 'right', number>)[]
}

export interface Input extends SampleShape {
  rate?: number
  /** In seconds: when a sample starts, after its annotation's onset. */
  offset?: number
  /** Of the channels, or of a table's columns. */
  names: readonly string[]
  isTable: boolean
}

/** A shorter row has no spectrum to speak of, and each of its points is a stretch. */
export const SHORTEST_SIGNAL = 16
const REGIONS_A_SIDE = 4
/** Delta, theta, alpha, beta and gamma, for the rates at which EEG is recorded. */
const EEG = { edges: [1, 4, 8, 13, 30, 45], lowestRate: 40, highestRate: 2048 }
const OCTAVES = 8
/** A window cannot tell frequencies apart that differ by less than a cycle over its length. */
const NARROWEST_IN_CYCLES = 1.5

export const spansBetween = (edges: readonly number[]): Span[] => edges.slice(1).map((to, at) => [edges[at], to])
const evenSpans = (size: number, most: number): Span[] =>
  spansBetween([...spreadOver(size, Math.min(size, most)), size])
const short = (value: number): number => (value >= 1000 ? Math.round(value) : Number(value.toPrecision(3)))

function channelsOf(names: readonly string[]): Part[] {
  return evenSpans(names.length, EXPLAIN_LIMITS.channels).map(([from, to], index) => ({
    name: to - from > 1 ? names[from] + RANGE_MARK + names[to - 1] : names[from],
    index,
    cut: { channels: [from, to] },
  }))
}

function usualStretches(length: number): number {
  if (length < SHORTEST_SIGNAL) return length
  return length % 8 === 0 && length % 10 > 0 ? 8 : 10
}

function timesOf({ channels, length, rate, offset = 0 }: Input, stretches = usualStretches(length)): Layout['times'] {
  if (stretches > length) {
    throw new InputError(`A sample has ${plural(length, 'point')}, so it cannot be cut into ${stretches} stretches.`)
  }
  return evenSpans(length, stretches).map((points, index) => {
    const [from, to] = points.map((point) => Number((offset + point / (rate ?? 1)).toFixed(9)))
    const inPoints = to - from > 1 ? `points ${from}–${to - 1}` : `point ${from}`
    const name = rate ? `${short(from)}${from < 0 ? ' to ' : '–'}${short(to)} s` : inPoints
    return { name, index, from, to, cut: { channels: [0, channels], points } }
  })
}

/** From 0 to half the rate, in Hz or else in cycles a point. Bands that the window is too short for are joined. */
export function usualEdges(length: number, rate?: number): number[] {
  if (length < SHORTEST_SIGNAL) return []
  const highest = (rate ?? 1) / 2
  const isEegLike = rate !== undefined && rate >= EEG.lowestRate && rate <= EEG.highestRate
  const wanted = isEegLike
    ? [...EEG.edges, ...range(4).map((octave) => 90 * 2 ** octave)]
    : range(OCTAVES - 1).map((octave) => highest / 2 ** (OCTAVES - 1 - octave))
  const narrowest = (NARROWEST_IN_CYCLES * (rate ?? 1)) / length
  const edges = [0]
  for (const edge of wanted) {
    if (edge - edges[edges.length - 1] >= narrowest && highest - edge >= narrowest) edges.push(edge)
  }
  return [...edges, highest]
}

function checkEdges(edges: readonly number[], { length, rate }: Input, unit: string): void {
  const highest = (rate ?? 1) / 2
  const step = highest / length
  for (const [from, to] of spansBetween(edges)) {
    if (to <= from) throw new InputError(`The edges of the bands must rise, but ${to} follows ${from}.`)
    if (to > highest) {
      const why = rate ? 'half the sampling rate' : 'since the sampling rate is not known'
      throw new InputError(`A band can reach up to ${highest} ${unit}, ${why}, and not to ${to}.`)
    }
    if (to - from < step) {
      throw new InputError(
        `The band from ${from} to ${to} is too narrow for samples of ${plural(length, 'point')}. It needs ${short(step)} ${unit} or more.`,
      )
    }
  }
}

function bandsOf(input: Input, unit: string, asked?: readonly number[]): Layout['bands'] {
  const { channels, length, rate } = input
  if (asked) checkEdges(asked, input, unit)
  return spansBetween(asked ?? usualEdges(length, rate)).map(([from, to], index) => ({
    name: `${short(from)}–${short(to)} ${unit}`,
    index,
    from,
    to,
    cut: { channels: [0, channels], band: [from / (rate ?? 1), to / (rate ?? 1)] },
  }))
}

function regionsOf(channels: number, [height, width]: [number, number]): Layout['regions'] {
  const across = evenSpans(width, REGIONS_A_SIDE)
  return evenSpans(height, REGIONS_A_SIDE).flatMap((rows, row) =>
    across.map((columns, column) => ({
      name: `row ${row + 1}, column ${column + 1}`,
      index: row * across.length + column,
      top: rows[0],
      bottom: rows[1],
      left: columns[0],
      right: columns[1],
      cut: { channels: [0, channels], box: { rows, columns } },
    })),
  )
}

export function layoutOf(input: Input, { stretches, bands }: ExplainOptions): Layout {
  const { channels, length, image, rate, names, isTable } = input
  const units: Layout['units'] = rate ? { times: 's', bands: 'Hz' } : { times: 'points', bands: 'cycles a point' }
  const common = { units, channels: channelsOf(names), times: [], bands: [], regions: [] }
  if ((image ?? isTable) && (stretches ?? bands)) {
    throw new InputError(`Stretches and bands are for signals, and this run has ${image ? 'images' : 'a table'}.`)
  }
  if (image) {
    return { ...common, input: 'image', shape: { channels, length, image }, regions: regionsOf(channels, image) }
  }
  if (isTable) return { ...common, input: 'table', shape: { channels: length, length: 1 } }
  return {
    ...common,
    input: 'signal',
    shape: { channels, length },
    times: timesOf(input, stretches),
    bands: bandsOf(input, units.bands, bands),
  }
}

/** Undefined where the data is to decide. */
export function channelSwapFor({ input, shape }: Layout, { channelSwap }: ExplainOptions): ChannelSwap | undefined {
  const canShare = shape.channels > 1 && shape.channels <= EXPLAIN_LIMITS.channels && shape.length >= SHORTEST_SIGNAL
  if (input === 'signal' && canShare) return channelSwap
  if (channelSwap !== 'unique') return 'whole'
  throw new InputError(
    `What is unique to a channel can be found in signals of 2 to ${EXPLAIN_LIMITS.channels} channels and ${SHORTEST_SIGNAL} points or more.`,
  )
}
