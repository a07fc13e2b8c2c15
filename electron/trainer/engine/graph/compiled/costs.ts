// What each form of a convolution takes on the compiled ops. The constants are fitted to the benchmark's models.
import { product } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import type { Node } from '../../ir'
import { linksAlong } from '../tiled/by-tap'
import { MOST_POSITIONS, multiplicationsOf, type Costs, type Tiling } from '../tiled/choice'

/** In the time of how many multiplications a value passes through the cache, and through memory. */
const CACHE = 8
const MEMORY = 32
const SETTING_UP = 1e6
/** TensorFlow's own takes this much longer than its multiplications would in a matrix product. */
const PLAIN_COST = 1.5
/** A vector takes as long however few of its lanes are used. */
const LANES = 16
const MOST_CACHED_WEIGHTS = 2 ** 20

/** Whether so many transformed weights stay in the cache while the tiles pass by them. */
export const staysInCache = (weights: number): boolean => weights <= MOST_CACHED_WEIGHTS

const inLanes = (count: number): number => LANES * Math.ceil(count / LANES)

/** Forward, back, and for the weights. */
const productsOf = (channels: number, filters: number): number =>
  2 * channels * inLanes(filters) + filters * inLanes(channels)

/** For one channel of one tile: along the rows, and then down the columns. */
function transformOf([down, along]: readonly Tiling[], part: 'inputs' | 'outputs' | 'taps'): number {
  const first = down[part] * (along.terms * (along[part] + CACHE) + CACHE * along[part])
  return down.terms === 1 ? first : first + along.terms * down.terms * (down[part] + CACHE)
}

function tiled(node: Node<'conv'>, pair: readonly Tiling[], batch: number): number {
  const [down, along] = pair
  const terms = down.terms * along.terms
  const tiles = batch * down.tiles * along.tiles
  const channels = node.inputs[0].shape[3] * product(node.attributes.strides)
  const filters = node.shape[3]
  const weights = terms * channels * filters
  const isCached = staysInCache(weights)
  const largest = isCached ? weights : Math.max(weights, terms * tiles * Math.max(channels, filters))
  if (4 * largest > LIMITS.tensorBytes / 2) return Infinity

  const transforms = inLanes(channels) * transformOf(pair, 'inputs') + inLanes(filters) * transformOf(pair, 'outputs')
  const moves = terms * (channels + filters) * (isCached ? 3 * CACHE : 5 * MEMORY)
  const ofTile = terms * productsOf(channels, filters) + (isCached ? 3 : 2) * transforms + moves
  const ofKernel = 2 * channels * filters * transformOf(pair, 'taps') + 5 * MEMORY * weights
  return tiles * ofTile + ofKernel + SETTING_UP
}

function byTap(node: Node<'conv'>, batch: number): number {
  const [[, height, width], ofKernel] = node.inputs.map(({ shape }) => shape)
  if (height * width > MOST_POSITIONS) return Infinity
  const links = product([0, 1].map((axis) => linksAlong(node, axis).flat().length))
  const [channels, filters] = ofKernel.slice(2)
  if (links === 0) return Infinity
  const ofLink = productsOf(channels, filters) + 3 * CACHE * (inLanes(channels) + inLanes(filters))
  return batch * links * ofLink + 2 * MEMORY * product(ofKernel) + SETTING_UP
}

export const COMPILED_COSTS: Costs = {
  plain: (node, batch) => PLAIN_COST * multiplicationsOf(node, batch) + SETTING_UP,
  tiled,
  byTap,
}
