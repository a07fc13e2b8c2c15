// How the compiled ops cut one side of a convolution into tiles, and transform them.
import { range } from '#shared/arrays'
import type { Pair, Shape } from '../../ir'
import type { GraphBuilder, Ref } from '../builder'
import type { Term } from '../tiled/algorithms'
import type { Tiling } from '../tiled/choice'
import { algorithmOf, crossed } from '../tiled/conv'

export interface Transform {
  terms: number
  /** As the ops take it. */
  tiling: Ref[]
  /** From [batch, area, channels] to [batch × tiles, terms, phases × channels]. */
  there(images: Ref): Ref
  back(tiles: Ref): Ref
}

interface Side {
  shape: Shape
  part: keyof Term
  strides?: Pair
  margins?: readonly number[]
  /** Of a volume: those that have tiles, those that a tile takes as its phases, and those of them before its own. */
  planes?: Record<'count' | 'taken' | 'before', number>
}

export function transformOf(
  graph: GraphBuilder,
  tilings: readonly Tiling[],
  { shape, part, strides = [1, 1], margins = [0, 0], planes = { count: 1, taken: 1, before: 0 } }: Side,
): Transform {
  const [, height, width] = shape
  // For each tile, for each place in it, for each phase. A kernel is a single tile.
  const [down, along] = tilings.map((own, axis) =>
    range(part === 'taps' ? 1 : own.tiles).map((tile) =>
      range(own[part]).map((place) =>
        range(strides[axis]).map((phase) => (tile * own.outputs + place) * strides[axis] + phase - margins[axis]),
      ),
    ),
  )
  const area = height * width
  const inPlanes = (positions: readonly number[]): number[] =>
    range(planes.taken).flatMap((plane) => positions.map((own) => (own < 0 ? own : plane * area + own)))
  const positions = down.flatMap((rows) =>
    along.map((columns) => rows.flatMap((ys) => columns.map((xs) => inPlanes(crossed(ys, xs, height, width))))),
  )
  const matrices = tilings.map((own) =>
    graph.constant(Float32Array.from(algorithmOf(own).flatMap((term) => term[part])), [own.terms, own[part]]),
  )
  const table = graph.ints(positions.flat(2), [positions.length, positions[0].length, positions[0][0].length])
  // A kernel's single tile spans all of its planes.
  const tiling = [
    table,
    ...matrices,
    graph.ints([planes.count, part === 'taps' ? planes.taken * area : area, planes.before]),
  ]
  return {
    terms: tilings[0].terms * tilings[1].terms,
    tiling,
    there: (images) => graph.node('FoldwiseToTiles', [images, ...tiling]),
    back: (tiles) => graph.node('FoldwiseFromTiles', [tiles, ...tiling]),
  }
}
