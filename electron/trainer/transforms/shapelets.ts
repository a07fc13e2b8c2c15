// Random dilated shapelets, after Guillaume and others (2022): how near a sample comes to each, and how often it is near.
import { range } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import { clip, constant, divide, mean, multiply, plus, reduce, sqrt, square, subtract } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { concat, conv, gather, NO_PADDING, relu, reshape, slice, transpose } from '../engine/ops'
import { rowOfSeries, SHAPELET, type Kernels, type Series } from '../kernels/kernels'
import { distanceOf, readWindow } from '../kernels/reference/shapelets'
import { joined, type Transform } from './transform'
import { atLeast, magnitudeOf, onView } from './views'

type Job = Omit<Parameters<Kernels['shapelets']>[0], 'series' | 'into'>
type Kind = Pick<Job, 'dilation' | 'floor' | 'unit'>

const COUNT = 5000
const DILATIONS = 12
/** Those that match a shape at any level and size. The others match values. */
const NORMALISED_SHARE = 0.8
/** In squared units of the signals' magnitude: the variance below which a window counts as flat. */
const FLAT = 1e-6
/** A distance well below this counts as none, and the ramp of a match is at least as wide. */
const NEAR = 1e-3
const RAMP = 0.1
/** A match is nearer than the second or third nearest of so many windows: the 5th to the 10th percentile. */
const MEASURED_WINDOWS = 32
const FLOORS = { nearest: 0.01, matches: 0.5 }

/** Each kind of shapelet, with its share of them all. */
function kindsOf(length: number, unit: number): (Kind & { share: number })[] {
  const widest = (length - 1) / (SHAPELET.points - 1)
  const listed = range(DILATIONS).map((level) => Math.floor(widest ** ((level + 0.5) / DILATIONS)))
  return [...new Set(listed)].flatMap((dilation) => {
    const share = listed.filter((own) => own === dilation).length / DILATIONS
    return [
      { dilation, unit, floor: FLAT, share: share * NORMALISED_SHARE },
      { dilation, unit, floor: 0, share: share * (1 - NORMALISED_SHARE) },
    ]
  })
}

const squadsOf = (share: number, count: number): number => Math.max(1, Math.floor((share * count) / SHAPELET.squad))

function drawShapelets(cases: Series, channels: Float32Array, kind: Kind, random: Random): Float32Array {
  const table = new Float32Array(channels.length * SHAPELET.squad * SHAPELET.width)
  const below = (count: number): number => Math.floor(random.uniform() * count)
  const places = cases.length - (SHAPELET.points - 1) * kind.dilation
  const window = new Float64Array(SHAPELET.width)
  const distances = new Float64Array(MEASURED_WINDOWS)
  for (let index = 0; index < channels.length * SHAPELET.squad; index++) {
    const channel = channels[Math.floor(index / SHAPELET.squad)]
    const shapelet = table.subarray(index * SHAPELET.width)
    readWindow(rowOfSeries(cases, below(cases.count), channel), below(places), kind, shapelet)
    const other = rowOfSeries(cases, below(cases.count), channel)
    for (let at = 0; at < MEASURED_WINDOWS; at++) {
      readWindow(other, Math.floor(((at + 0.5) * places) / MEASURED_WINDOWS), kind, window)
      distances[at] = distanceOf(window, shapelet)
    }
    const threshold = distances.sort()[1 + below(2)]
    shapelet[SHAPELET.threshold] = threshold
    shapelet[SHAPELET.slope] = 1 / Math.max(NEAR, RAMP * threshold)
  }
  return table
}

function shapeletGraph(signal: Node, { table, channels, dilation, floor, unit, near }: Job): Node {
  const [, inputs, length] = signal.shape
  const { points, width, squad } = SHAPELET
  const places = length - (points - 1) * dilation
  const count = table.length / width
  const byTime = transpose(signal, [0, 2, 1])
  const shifts = range(points).map((at) => reshape(slice(byTime, 1, at * dilation, places), [places, inputs, 1]))
  const fromFirst = multiply(subtract(concat(shifts), shifts[0]), 1 / unit)
  const centred = subtract(fromFirst, mean(fromFirst))
  const windows = floor > 0 ? divide(centred, sqrt(plus(mean(square(centred)), floor))) : centred

  const channelOf = range(count).map((index) => channels[Math.floor(index / squad)])
  const ofChannels = (own: Node): Node => gather(reshape(own, [places, inputs]), 2, channelOf)
  const each = (valueOf: (row: Float32Array) => number): Node =>
    constant(
      [1, 1, count],
      range(count).map((index) => valueOf(table.subarray(index * width, (index + 1) * width))),
    )
  const weights = new Float32Array(inputs * points * count)
  channelOf.forEach((channel, index) => {
    for (const at of range(points)) {
      weights[(channel * points + at) * count + index] = (-2 / points) * table[index * width + at]
    }
  })
  const products = conv(
    reshape(windows, [1, places, inputs * points]),
    constant([1, 1, inputs * points, count], weights),
    {
      strides: [1, 1],
      padding: NO_PADDING,
    },
  )
  const variances = each((row) => row.subarray(0, points).reduce((total, own) => total + own * own, 0) / points)
  const ofShapes = plus(reshape(products, [places, count]), plus(ofChannels(mean(square(windows))), variances))
  const levels = ofChannels(plus(multiply(shifts[0], 1 / unit), mean(fromFirst)))
  const distances =
    floor > 0
      ? ofShapes
      : plus(
          ofShapes,
          square(
            subtract(
              levels,
              each((row) => row[SHAPELET.level]),
            ),
          ),
        )

  const within = multiply(
    subtract(
      each((row) => row[SHAPELET.threshold]),
      distances,
    ),
    each((row) => row[SHAPELET.slope]),
  )
  const nearest = sqrt(plus(relu(reduce('min', distances, 1)), near))
  return reshape(concat([nearest, reduce('sum', clip(plus(within, 0.5), 0, 1), 1)]), [2 * count])
}

export const randomShapelets: Transform = onView(atLeast(SHAPELET.points), {
  fit(cases, { channels: inputs, length }, key, most) {
    const random = randomFor(...key)
    const unit = Math.fround(magnitudeOf(cases))
    const count = Math.floor(Math.min(COUNT, most / 2))
    const kinds = kindsOf(length, unit)
    // Sorted, so that the squads of a channel share its windows.
    const channels = kinds.map(({ share }) =>
      new Float32Array(squadsOf(share, count)).map(() => Math.floor(random.uniform() * inputs)).sort(),
    )
    return {
      unit: Float32Array.of(unit),
      squads: Float32Array.from(channels, (own) => own.length),
      channels: joined(channels),
      table: joined(kinds.map((kind, index) => drawShapelets(cases, channels[index], kind, random))),
    }
  },

  blocks({ unit: [unit], squads, channels, table }, { kernels, length }) {
    let next = 0
    return kindsOf(length, unit).map((kind, index) => {
      const first = next
      next += squads[index]
      const size = SHAPELET.squad * SHAPELET.width
      const job = {
        ...kind,
        near: NEAR,
        channels: new Int32Array(channels.subarray(first, next)),
        table: table.subarray(first * size, next * size),
      }
      const count = SHAPELET.squad * squads[index]
      return {
        floors: new Float32Array(2 * count).fill(FLOORS.nearest).fill(FLOORS.matches, count),
        write: (series, into) => kernels.shapelets({ ...job, series, into }),
        graph: (signal) => shapeletGraph(signal, job),
      }
    })
  },
})
