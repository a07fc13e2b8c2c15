// A convolution as matrix products: cut the input into tiles, transform them and the kernel, multiply, transform back.
import { product, range } from '#shared/arrays'
import { BATCH, type Node } from '../../ir'
import { INT32, outputOf, type GraphBuilder, type Ref } from '../builder'
import type { Lowered } from '../lowering'
import { fourier, nested, winograd, type Algorithm, type Term } from './algorithms'
import type { Tiling } from './choice'

const OUTSIDE = -1

export const algorithmOf = ({ outputs, inputs, taps, terms }: Tiling): Algorithm =>
  (terms === inputs ? winograd : fourier)(outputs, taps)

/** Every pair of a place down and a place along, as a position in an image. */
export const crossed = (down: readonly number[], along: readonly number[], height: number, width: number): number[] =>
  down.flatMap((y) => along.map((x) => (y < 0 || y >= height || x < 0 || x >= width ? OUTSIDE : y * width + x)))

/** For each place in a tile, for each tile: the positions in the image that are there. */
function positionsIn(
  [, height, width]: readonly number[],
  tilings: readonly Tiling[],
  side: 'inputs' | 'outputs',
  at: (axis: number, place: number) => number[],
): number[][] {
  const [down, along] = tilings.map((tiling, axis) =>
    range(tiling[side]).map((place) => range(tiling.tiles).map((tile) => at(axis, tile * tiling.outputs + place))),
  )
  return down.flatMap((ys) => along.map((xs) => ys.flatMap((y) => xs.flatMap((x) => crossed(y, x, height, width)))))
}

/** Moves whole rows of channels between images, [batch, height, width], and tiles, [place, batch, tile]. */
class Tiles {
  private readonly batch: Ref
  private readonly samples: Ref
  /** The row of the images that each row of the tiles has, or OUTSIDE. */
  private readonly rows: Ref
  private readonly area: number

  constructor(
    private readonly graph: GraphBuilder,
    x: Ref,
    private readonly shape: readonly number[],
    private readonly positions: readonly number[][],
  ) {
    this.area = shape[1] * shape[2]
    this.batch = outputOf(graph.node('Unpack', [graph.float('Shape', [x])], { T: INT32, num: { int: 4 } }), 0)
    const samples = graph.node('Range', [graph.int(0), this.batch, graph.int(1)], { Tidx: INT32 })
    this.samples = graph.node('Reshape', [samples, graph.ints([BATCH, 1])], { T: INT32 })
    const all = positions.flat()
    const dimensions = [positions.length, 1, positions[0].length]
    const strides = all.map((position) => (position === OUTSIDE ? 0 : this.area))
    this.rows = this.plus(this.times(this.samples, graph.ints(strides, dimensions)), graph.ints(all, dimensions))
  }

  /** To [place, the rest]. */
  cut(images: Ref): Ref {
    const { graph, rows, positions } = this
    const flat = graph.reshape(images, [BATCH, this.shape[3]])
    const withZeros = (): Ref => graph.concat([graph.filled([1, this.shape[3]], 0), flat])
    const tiles = positions.some((own) => own.includes(OUTSIDE))
      ? graph.gather(withZeros(), this.plus(rows, graph.int(1)))
      : graph.gather(flat, rows)
    return graph.reshape(tiles, [positions.length, BATCH])
  }

  /** For tiles that overlap. */
  addUp(tiles: Ref): Ref {
    const { graph, shape } = this
    const rows = graph.node('Reshape', [this.rows, graph.ints([BATCH])], { T: INT32 })
    const inputs = [graph.reshape(tiles, [BATCH, shape[3]]), rows, this.times(this.batch, graph.int(this.area))]
    return graph.reshape(graph.float('UnsortedSegmentSum', inputs, { Tindices: INT32 }), shape)
  }

  /** For tiles that do not. */
  join(tiles: Ref): Ref {
    const { graph, shape, positions } = this
    const count = positions[0].length
    const places = range(this.area)
    const own = range(this.area)
    positions.forEach((all, place) =>
      all.forEach((position, tile) => {
        if (position !== OUTSIDE) {
          places[position] = place * count
          own[position] = tile
        }
      }),
    )
    const inSample = this.plus(this.times(this.batch, graph.ints(places)), graph.ints(own))
    const rows = this.plus(this.times(this.samples, graph.int(count)), inSample)
    return graph.reshape(graph.gather(graph.reshape(tiles, [BATCH, shape[3]]), rows), shape)
  }

  private plus(a: Ref, b: Ref): Ref {
    return this.graph.node('AddV2', [a, b], { T: INT32 })
  }

  private times(a: Ref, b: Ref): Ref {
    return this.graph.node('Mul', [a, b], { T: INT32 })
  }
}

export function tiledConv(
  graph: GraphBuilder,
  [x, kernel]: readonly Ref[],
  node: Node<'conv'>,
  tilings: readonly Tiling[],
): Lowered {
  const { strides, padding } = node.attributes
  const [{ shape }, { shape: ofKernel }] = node.inputs
  const [down, along] = tilings.map(algorithmOf)
  const terms = nested(down, along)
  const phases = product(strides)
  const neighbours = (axis: number, place: number): number[] =>
    range(strides[axis]).map((phase) => place * strides[axis] + phase)
  const matrix = (rows: readonly (readonly number[])[]): Ref =>
    graph.constant(Float32Array.from(rows.flat()), [rows.length, rows[0].length])

  /** With a stride, a row for each phase, in which the kernel's other taps have zeros. */
  function byPhase({ taps }: Term): number[][] {
    const rows = range(phases).map(() => range(ofKernel[0] * ofKernel[1]).fill(0))
    taps.forEach((value, tap) => {
      const ys = neighbours(0, Math.floor(tap / tilings[1].taps))
      const xs = neighbours(1, tap % tilings[1].taps)
      crossed(ys, xs, ofKernel[0], ofKernel[1]).forEach((position, phase) => {
        if (position !== OUTSIDE) rows[phase][position] = value
      })
    })
    return rows
  }

  const [forInputs, forTaps, forOutputs] = [
    terms.map(({ inputs }) => inputs),
    terms.flatMap(byPhase),
    terms.map(({ outputs }) => outputs),
  ].map(matrix)
  const padded = (axis: number, place: number): number[] => neighbours(axis, place).map((own) => own - padding[axis][0])
  const ins = new Tiles(graph, x, shape, positionsIn(shape, tilings, 'inputs', padded))
  const outs = new Tiles(
    graph,
    x,
    node.shape,
    positionsIn(node.shape, tilings, 'outputs', (_, place) => [place]),
  )
  const channels = phases * shape[3]
  const filters = node.shape[3]
  const there = (by: Ref, values: Ref, width: number): Ref =>
    graph.reshape(graph.float('MatMul', [by, values]), [terms.length, BATCH, width])
  const back = (by: Ref, values: Ref, rows = terms.length): Ref =>
    graph.float('MatMul', [by, graph.reshape(values, [rows, BATCH])], { transpose_a: true })
  const byTerm = (a: Ref, b: Ref, turned = {}): Ref => graph.float('BatchMatMulV2', [a, b], turned)

  const values = there(forInputs, ins.cut(x), channels)
  const weights = there(forTaps, graph.reshape(kernel, [BATCH, shape[3] * filters]), filters)
  return {
    output: outs.join(back(forOutputs, byTerm(values, weights))),
    backward(dy) {
      const slopes = there(forOutputs, outs.cut(dy), filters)
      return [
        ins.addUp(back(forInputs, byTerm(slopes, weights, { adj_y: true }))),
        graph.reshape(back(forTaps, byTerm(values, slopes, { adj_x: true }), phases * terms.length), ofKernel),
      ]
    },
  }
}
