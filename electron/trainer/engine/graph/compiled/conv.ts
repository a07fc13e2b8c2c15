// The forms of `tiled/`, on ops that gather and transform in one pass, and multiply values where they lie.
import { product, range } from '#shared/arrays'
import { BATCH, type Node, type Shape } from '../../ir'
import type { GraphBuilder, Ref } from '../builder'
import type { Lowered } from '../lowering'
import { linksByTap } from '../tiled/by-tap'
import type { Tiling } from '../tiled/choice'
import { staysInCache } from './costs'
import { linkedProducts } from './products'
import { transformOf, type Transform } from './transform'

/** As [batch, area, channels]. */
const flat = (graph: GraphBuilder, images: Ref, [, height, width, channels]: Shape): Ref =>
  graph.reshape(images, [BATCH, height * width, channels])

export function compiledByTap(graph: GraphBuilder, [x, kernel]: readonly Ref[], node: Node<'conv'>): Lowered {
  const [{ shape }, { shape: ofKernel }] = node.inputs
  const taps = linksByTap(node)
  const { output, backward } = linkedProducts(
    graph,
    [flat(graph, x, shape), graph.reshape(kernel, [taps.length, ...ofKernel.slice(2)])],
    {
      links: taps.flatMap((own, matrix) => own.map((link) => ({ ...link, matrix }))),
      counts: { from: shape[1] * shape[2], to: node.shape[1] * node.shape[2], matrix: taps.length },
    },
  )
  return {
    output: graph.reshape(output, node.shape),
    backward: (dy) =>
      backward(flat(graph, dy, node.shape)).map((own, index) => graph.reshape(own, node.inputs[index].shape)),
  }
}

type Way = (graph: GraphBuilder, inputs: readonly Ref[], sides: readonly Transform[]) => Required<Lowered>

/** A few tiles at a time go all the way, so that no transformed tile leaves the cache. */
export const blockByBlock: Way = (graph, [x, weights], [ins, outs]) => ({
  output: graph.node('FoldwiseTiledConv', [x, weights, ...ins.tiling, ...outs.tiling]),
  backward: (dy) => [
    graph.node('FoldwiseTiledConvBack', [dy, weights, ...outs.tiling, ...ins.tiling]),
    graph.node('FoldwiseTiledConvOfWeights', [x, dy, ...ins.tiling, ...outs.tiling]),
  ],
})

/** All tiles take each stage together, so that each weight is fetched once. */
const stageByStage: Way = (graph, [x, weights], [ins, outs]) => {
  const { terms } = ins
  const { output, backward } = linkedProducts(graph, [ins.there(x), weights], {
    links: range(terms).map((term) => ({ from: term, to: term, matrix: term })),
    counts: { from: terms, to: terms, matrix: terms },
  })
  return {
    output: outs.back(output),
    backward(dy) {
      const [ofValues, ofWeights] = backward(outs.there(dy))
      return [ins.back(ofValues), ofWeights]
    },
  }
}

export function compiledTiles(
  graph: GraphBuilder,
  [x, kernel]: readonly Ref[],
  node: Node<'conv'>,
  tilings: readonly Tiling[],
): Lowered {
  const { strides, padding } = node.attributes
  const [{ shape }, { shape: ofKernel }] = node.inputs
  const [height, width, channels, filters] = ofKernel
  const ins = transformOf(graph, tilings, { shape, part: 'inputs', strides, margins: padding.map(([first]) => first) })
  const taps = transformOf(graph, tilings, { shape: [1, height, width], part: 'taps', strides })
  const outs = transformOf(graph, tilings, { shape: node.shape, part: 'outputs' })
  const ofWeights = [taps.terms, product(strides) * channels, filters]
  const weights = graph.reshape(taps.there(graph.reshape(kernel, [1, height * width, channels * filters])), ofWeights)
  const way = staysInCache(product(ofWeights)) ? blockByBlock : stageByStage
  const { output, backward } = way(graph, [flat(graph, x, shape), weights], [ins, outs])
  return {
    output: graph.reshape(output, node.shape),
    backward(dy) {
      const [dx, slopes] = backward(flat(graph, dy, node.shape))
      return [
        graph.reshape(dx, shape),
        graph.reshape(taps.back(graph.reshape(slopes, [1, taps.terms, BATCH])), ofKernel),
      ]
    },
  }
}
