// The U-Net in 2D (Ronneberger and others, 2015) and 3D (Çiçek and others, 2016), and its residual form (Lee and others, 2017).
import { elu, multiply, plus } from '../engine/arithmetic'
import type { Node } from '../engine/ir'
import { add, concat, relu, slice } from '../engine/ops'
import { pad } from '../engine/volume-ops'
import { batchNorm, channelsLast } from '../nn/layers'
import { across } from '../nn/planes'
import { through, type UnetLayers } from '../nn/volumes'

export interface UnetOptions {
  widths: readonly number[]
  order: string
}

const LEAK = 0.1
const ACTIVATIONS: Record<string, (x: Node) => Node> = {
  r: relu,
  e: elu,
  l: (x) => plus(multiply(relu(x), 1 - LEAK), multiply(x, LEAK)),
}

export const layersFor = ({ shape }: Node): UnetLayers => (shape.length === 4 ? across : through)
const widthOf = ({ shape }: Node): number => shape[shape.length - 1]

const unit = (name: string, input: Node, filters: number, order: string): Node =>
  [...order].reduce((x, letter) => {
    const { conv, groupNorm } = layersFor(x)
    if (letter === 'c') return conv(`${name}.conv`, x, { filters, size: 3, hasBias: !/[gb]/.test(order) })
    if (letter === 'g') return groupNorm(`${name}.norm`, x)
    return letter === 'b' ? batchNorm(`${name}.norm`, x) : ACTIVATIONS[letter](x)
  }, input)

type Block = (name: string, x: Node, width: number, order: string) => Node

/** From [batch, channels, ...sides], with two sides or three, to features at every place. Sides that do not halve evenly are padded. */
const unetOf =
  (block: Block, join: (name: string, x: Node, skip: Node) => Node) =>
  (input: Node, { widths, order }: UnetOptions): Node => {
    const [, channels, ...sides] = input.shape
    const { maxPool } = layersFor(input)
    const step = 2 ** (widths.length - 1)
    let x = pad(channelsLast(input), [...sides.map((side) => step * Math.ceil(side / step)), channels])
    const skips = widths.map(
      (width, level) => (x = block(`down${level + 1}`, level > 0 ? maxPool(x) : x, width, order)),
    )
    for (let level = widths.length - 1; level > 0; level--) {
      x = block(`up${level}`, join(`up${level}`, x, skips[level - 1]), widths[level - 1], order)
    }
    return sides.reduce((own, side, axis) => (own.shape[axis + 1] > side ? slice(own, axis + 1, 0, side) : own), x)
  }

export const unet = unetOf(
  (name, x, width, order) => {
    // Only the 3D one widens in two steps on the way down.
    const widensGradually = name.startsWith('down') && x.shape.length === 5
    const between = widensGradually ? Math.max(width >> 1, widthOf(x)) : width
    return unit(`${name}.second`, unit(`${name}.first`, x, between, order), width, order)
  },
  (_, x, skip) => concat([skip, layersFor(x).upsample(x)]),
)

export const residualUnet = unetOf(
  (name, x, width, order) => {
    const start = unit(`${name}.first`, x, width, order)
    const change = unit(`${name}.third`, unit(`${name}.second`, start, width, order), width, order.replace(/[rle]/, ''))
    return ACTIVATIONS[/[rle]/.exec(order)?.[0] ?? 'r'](add(start, change))
  },
  (name, x, skip) => add(layersFor(x).convTranspose(`${name}.rise`, x, widthOf(skip)), skip),
)
