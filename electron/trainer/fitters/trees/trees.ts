// Extremely randomised trees (Geurts and others, 2006). Where the features do not fit in memory, groves of them get a part each.
import { range } from '#shared/arrays'
import { TREES } from '#shared/members/cost'
import { randomFor, type Random } from '#shared/random'
import { concat } from '../../engine/ops'
import { BUNDLE } from '../../kernels/kernels'
import { matrixOf, someRows, zeros } from '../../kernels/matrix'
import { joined, widthOf, writeFeatures, type Block } from '../../transforms/transform'
import { between, eachBatch, inPieces, MOST_HELD, type Estimator, type Scorer } from '../estimator'
import { predictWith, treesOf, type Tree } from './forest'
import { forestGraph } from './graph'
import { Grove, type Seedling } from './grove'

/** Fewer features are repeated up to this, so that nodes still draw different sets of them. */
const FEWEST_COLUMNS = 8 * BUNDLE
/** Trees times samples in one call of the kernel, between which a stop is heard. */
const GROWN_AT_ONCE = { samples: 2 ** 18, fewest: 16 }
const LOADING_SHARE = 0.2
const GROWING_SHARE = 0.9

function grovesFor(samples: number, features: number): Record<'groves' | 'rows' | 'columns', number> {
  const all = Math.max(FEWEST_COLUMNS, BUNDLE * Math.ceil(features / BUNDLE))
  const wanted = Math.min(TREES.mostRows, Math.max(TREES.fewestRows, samples / TREES.mostGroves))
  const rows = Math.min(samples, Math.floor(Math.max(MOST_HELD / all, wanted)))
  const columns = Math.min(all, BUNDLE * Math.floor(MOST_HELD / rows / BUNDLE))
  return { groves: Math.min(TREES.mostGroves, Math.ceil((samples * all) / (rows * columns))), rows, columns }
}

/** Deals from a shuffled pack, which is shuffled again when it runs out. */
function dealer(size: number, random: Random): (count: number) => Int32Array {
  const pack = new Int32Array(size).map((_, at) => at)
  let dealt = 0
  return (count) =>
    new Int32Array(count).map(() => {
      if (dealt % size === 0) random.shuffle(pack)
      return pack[dealt++ % size]
    })
}

function scorerOf(trees: readonly Tree[], blocks: readonly Block[], outputs: number): Scorer {
  const width = widthOf(blocks)
  let held = new Float32Array()
  return {
    score(series) {
      const scores = zeros(series.count, outputs)
      inPieces(series, width, (piece, first) => {
        if (held.length < piece.count * width) held = new Float32Array(piece.count * width)
        const features = writeFeatures(blocks, piece, matrixOf(held, piece.count, width))
        predictWith(trees, features, someRows(scores, first, piece.count))
      })
      return scores
    },
    graph: (signal) => forestGraph(trees, concat(blocks.map((block) => block.graph(signal))), outputs),
  }
}

/** `triedShare` of the features is tried at each node. */
export const extraTrees = (triedShare: number): Estimator => ({
  givesMeans: true,
  mostFeatures: () => Infinity,

  async fit(blocks, set, work) {
    const random = randomFor(...work.key, 'trees')
    const { groves, rows, columns } = grovesFor(set.count, widthOf(blocks))
    const dealRows = dealer(set.count, random)
    const dealColumns = dealer(widthOf(blocks), random)
    const seedlings = [
      ...range(TREES.count).map(() => undefined),
      ...set.parts.flatMap((_, part) => range(TREES.withoutEachPart).map(() => part)),
    ].map((without): Seedling => ({ without, seed: Math.floor(random.uniform() * 2 ** 31) }))
    const kept: Tree[] = []
    const ofParts = set.parts.map((): Tree[] => [])

    for (const index of range(groves)) {
      const own = between(work, (GROWING_SHARE * index) / groves, (GROWING_SHARE * (index + 1)) / groves)
      const held = [...new Set(dealRows(rows))].sort((a, b) => a - b)
      const grove = new Grove(blocks, set, held, dealColumns(columns), triedShare, work.kernels)
      await grove.load(between(own, 0, LOADING_SHARE))
      const planted = seedlings.filter((_, at) => at % groves === index)
      const step = Math.max(GROWN_AT_ONCE.fewest, Math.ceil(GROWN_AT_ONCE.samples / rows))
      for (let first = 0; first < planted.length; first += step) {
        const some = planted.slice(first, first + step)
        grove.grow(some).forEach((tree, at) => (ofParts[some[at].without ?? -1] ?? kept).push(tree))
        await between(own, LOADING_SHARE, 1).goOn((first + some.length) / planted.length)
      }
    }

    const inner: Float32Array[] = []
    for (const [part, probes] of set.probes.entries()) {
      const scorer = scorerOf(ofParts[part], blocks, set.outputs)
      const own = between(between(work, GROWING_SHARE, 1), part / set.probes.length, (part + 1) / set.probes.length)
      await eachBatch(set, probes, 0, own, async (series) => void inner.push((await scorer.score(series)).values))
    }
    const arrays = {
      nodes: joined(kept.map(({ nodes }) => nodes)),
      entries: joined(kept.map(({ entries }) => entries)),
      sizes: new Float32Array(kept.flatMap(({ nodes, entries }) => [nodes.length, entries.length])),
      outputs: Float32Array.of(set.outputs),
    }
    return { arrays, inner: matrixOf(joined(inner), set.probes.flat().length, set.outputs) }
  },

  open: ({ nodes, entries, sizes, outputs }, blocks) =>
    scorerOf(treesOf({ nodes, entries, sizes }), blocks, outputs[0]),
})
