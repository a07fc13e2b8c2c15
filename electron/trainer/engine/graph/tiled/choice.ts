// Whether a convolution is quicker tap by tap or tile by tile, and with which tiles. It goes by shapes alone, never by a
// clock, so that a resumed run chooses as the first did.
import { product, range } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import type { Node } from '../../ir'
import { MOST_WINOGRAD_INPUTS, termsOfFourier } from './algorithms'
import { linksAlong } from './by-tap'

/** Along one axis. A stride is undone by taking that many neighbours as one position with more channels. */
export interface Tiling {
  /** Of one tile. */
  outputs: number
  inputs: number
  taps: number
  terms: number
  tiles: number
}

const MOST_OUTPUTS = 64
/** Of an image that is taken tap by tap. */
export const MOST_POSITIONS = 256
/** In the time of how many multiplications a value is written and read again. Fitted to the benchmark's models. */
const MOVE = 24
/** Likewise, what the many small ops around the products take. */
const SETTING_UP = 4e6
/** TensorFlow's own takes this much longer than its multiplications would in a matrix product. */
const PLAIN_COST = 1.25

export function tilingsOf({ inputs: [, kernel], shape, attributes }: Node<'conv'>, axis: number): Tiling[] {
  const size = shape[axis + 1]
  const taps = Math.ceil(kernel.shape[axis] / attributes.strides[axis])
  return range(taps === 1 ? 1 : Math.min(size, MOST_OUTPUTS)).map((index) => {
    const outputs = index + 1
    const inputs = index + taps
    const terms = inputs <= MOST_WINOGRAD_INPUTS ? inputs : termsOfFourier(inputs)
    return { outputs, inputs, taps, terms, tiles: Math.ceil(size / outputs) }
  })
}

/** For a step, forward and back. */
function costOf(node: Node<'conv'>, pair: readonly Tiling[], batch: number): number {
  const [outputs, inputs, taps, terms, tiles] = (['outputs', 'inputs', 'taps', 'terms', 'tiles'] as const).map((key) =>
    product(pair.map((tiling) => tiling[key])),
  )
  const channels = node.inputs[0].shape[3] * product(node.attributes.strides)
  const filters = node.shape[3]
  if (4 * terms * Math.max(batch * tiles * Math.max(channels, filters), channels * filters) > LIMITS.tensorBytes / 2) {
    return Infinity
  }
  const transforms =
    channels * (terms * inputs + MOVE * (terms + inputs)) + filters * (terms * outputs + MOVE * (terms + outputs))
  const ofKernel = channels * filters * terms * (taps + MOVE)
  return batch * tiles * (3 * terms * channels * filters + 2 * transforms) + 2 * ofKernel + SETTING_UP
}

function costByTap(node: Node<'conv'>, batch: number): number {
  const [[, height, width], ofKernel] = node.inputs.map(({ shape }) => shape)
  if (height * width > MOST_POSITIONS) return Infinity
  const links = product([0, 1].map((axis) => linksAlong(node, axis).flat().length))
  const [channels, filters] = ofKernel.slice(2)
  if (links === 0 || 4 * batch * links * Math.max(channels, filters) > LIMITS.tensorBytes / 2) return Infinity
  return 3 * batch * links * (channels * filters + MOVE * (channels + filters)) + MOVE * product(ofKernel) + SETTING_UP
}

/** Of a step, in the time of multiplications. */
export interface Costs {
  plain(node: Node<'conv'>, batch: number): number
  tiled(node: Node<'conv'>, pair: readonly Tiling[], batch: number): number
  byTap(node: Node<'conv'>, batch: number): number
}

export const multiplicationsOf = ({ shape, inputs }: Node<'conv'>, batch: number): number =>
  3 * batch * shape[1] * shape[2] * product(inputs[1].shape)

const COSTS: Costs = {
  plain: (node, batch) => PLAIN_COST * multiplicationsOf(node, batch),
  tiled: costOf,
  byTap: costByTap,
}

/** Tilings are for height and width. Undefined if TensorFlow's own convolution should be quicker. */
export function chooseForm(node: Node<'conv'>, batch: number, costs = COSTS): Tiling[] | 'by tap' | undefined {
  let least = costs.plain(node, batch)
  let best: Tiling[] | undefined
  const along = tilingsOf(node, 1)
  for (const pair of tilingsOf(node, 0).flatMap((down) => along.map((own) => [down, own]))) {
    const cost = costs.tiled(node, pair, batch)
    if (cost < least) {
      least = cost
      best = pair
    }
  }
  return costs.byTap(node, batch) < least ? 'by tap' : best
}
