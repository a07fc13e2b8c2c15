// A convolution of volumes in Winograd's form, plane by plane. The planes before and after count as more channels.
import { product } from '#shared/arrays'
import { BATCH, type Shape } from '../../ir'
import type { GraphBuilder, Ref } from '../builder'
import type { Lowered } from '../lowering'
import type { Tiling } from '../tiled/choice'
import { blockByBlock } from './conv'
import { staysInCache } from './costs'
import { transformOf } from './transform'

const TILE: Omit<Tiling, 'tiles'> = { outputs: 4, inputs: 6, taps: 3, terms: 6 }
/** With fewer, the transforms take longer than the products that they save. */
const FEWEST_CHANNELS = 8
const SHORTEST_SIDE = 7

export const suitsPlanes = ([, , height, width]: Shape, [side, , , channels, filters]: Shape): boolean =>
  side === TILE.taps &&
  Math.min(height, width) >= SHORTEST_SIDE &&
  Math.min(channels, filters) >= FEWEST_CHANNELS &&
  staysInCache(TILE.terms ** 2 * side * channels * filters)

/** Each axis reversed, and inputs for outputs. */
export const turnedRound = (graph: GraphBuilder, kernel: Ref): Ref =>
  graph.float('Transpose', [graph.float('ReverseV2', [kernel, graph.ints([0, 1, 2])]), graph.ints([0, 1, 2, 4, 3])])

export function convByPlanes(
  graph: GraphBuilder,
  [x, kernel]: readonly Ref[],
  shape: Shape,
  ofKernel: Shape,
): Required<Lowered> {
  const [, depth, height, width] = shape
  const [side, , , channels, filters] = ofKernel
  const tilings = [height, width].map((size) => ({ ...TILE, tiles: Math.ceil(size / TILE.outputs) }))
  const plane = [BATCH, height, width]
  const ins = transformOf(graph, tilings, {
    shape: plane,
    part: 'inputs',
    margins: [1, 1],
    planes: { count: depth, taken: side, before: 1 },
  })
  const taps = transformOf(graph, tilings, {
    shape: [1, side, side],
    part: 'taps',
    planes: { count: 1, taken: side, before: 0 },
  })
  const outs = transformOf(graph, tilings, {
    shape: plane,
    part: 'outputs',
    planes: { count: depth, taken: 1, before: 0 },
  })
  const flat = (volumes: Ref, count: number): Ref =>
    graph.reshape(volumes, [BATCH, product([depth, height, width]), count])
  function convolve(volumes: Ref, by: Ref, from: number, to: number): Required<Lowered> {
    const weights = graph.reshape(taps.there(graph.reshape(by, [1, side ** 3, from * to])), [
      taps.terms,
      side * from,
      to,
    ])
    return blockByBlock(graph, [flat(volumes, from), weights], [ins, outs])
  }
  const { output, backward } = convolve(x, kernel, channels, filters)
  return {
    output: graph.reshape(output, shape.with(4, filters)),
    backward(dy) {
      // As a convolution of its own, the input's gradient has no tiles that overlap, so threads can share one sample.
      const dx = convolve(dy, turnedRound(graph, kernel), filters, channels).output
      const [, slopes] = backward(flat(dy, filters))
      return [
        graph.reshape(dx, shape),
        graph.reshape(taps.back(graph.reshape(slopes, [1, taps.terms, BATCH])), ofKernel),
      ]
    },
  }
}
