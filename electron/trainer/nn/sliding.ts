// Layers that slide along a signal or over an image, so that a family of models is written once for both.
import { product } from '#shared/arrays'
import type { Initialiser, Node, Padding, Pair } from '../engine/ir'
import * as ops from '../engine/ops'
import { batchNorm, uniformByFanIn } from './layers'

export interface ConvOptions {
  filters: number
  size: number
  stride?: number
  /** `same`, the default, pads with size − 1 zeros in all, the odd one at the end. */
  padding?: 'same' | 'none'
  hasBias?: boolean
  /** He's normal start goes by the fan-out, and `he-in` by the fan-in. */
  start?: 'uniform' | 'he' | 'he-in'
}

const he =
  (fan: number): Initialiser =>
  (random) =>
    random.normal() * Math.sqrt(2 / fan)

export class Sliding {
  constructor(private readonly axes: 1 | 2) {}

  conv(name: string, x: Node, { filters, size, stride = 1, padding, hasBias, start }: ConvOptions): Node {
    const window = this.both(size)
    const channels = x.shape[3]
    const uniform = uniformByFanIn(product(window) * channels)
    const initialise =
      start === 'he' || start === 'he-in' ? he(product(window) * (start === 'he' ? filters : channels)) : uniform
    const kernel = ops.variable(`${name}.kernel`, [...window, channels, filters], initialise)
    const y = ops.conv(x, kernel, { strides: this.both(stride), padding: this.around(padding === 'none' ? 1 : size) })
    return ops.named(name, hasBias ? ops.bias(y, ops.variable(`${name}.bias`, [filters], uniform)) : y)
  }

  /** One filter for each channel. */
  depthwise(name: string, x: Node, size: number, stride = 1): Node {
    const window = this.both(size)
    const kernel = ops.variable(`${name}.kernel`, [...window, x.shape[3], 1], uniformByFanIn(product(window)))
    return ops.named(name, ops.depthwiseConv(x, kernel, { strides: [stride, stride], padding: this.around(size) }))
  }

  normedConv(name: string, x: Node, options: ConvOptions): Node {
    return batchNorm(`${name}.norm`, this.conv(`${name}.conv`, x, options))
  }

  /** A convolution, batch norm and ReLU. */
  block(name: string, x: Node, options: ConvOptions): Node {
    return ops.named(name, ops.relu(this.normedConv(name, x, options)))
  }

  /** `end` pads only as far as it takes to cover the last values. */
  maxPool(x: Node, size: number, stride = size, padding: 'same' | 'none' | 'end' = 'none'): Node {
    const window = this.both(size)
    const strides = this.both(stride)
    const toCover = (axis: number): Pair => [
      0,
      (((window[axis] - x.shape[axis + 1]) % strides[axis]) + strides[axis]) % strides[axis],
    ]
    return ops.maxPool(x, {
      window,
      strides,
      padding: padding === 'end' ? [toCover(0), toCover(1)] : this.around(padding === 'same' ? size : 1),
    })
  }

  averagePool(x: Node, size: number): Node {
    return ops.averagePool(x, this.both(size))
  }

  /** Adds the block's input to what `body` makes of it, through a convolution if the shapes differ. */
  withShortcut(name: string, x: Node, body: Node, stride: number): Node {
    const filters = body.shape[3]
    const keepsShape = stride === 1 && x.shape[3] === filters
    const shortcut = keepsShape ? x : this.normedConv(`${name}.shortcut`, x, { filters, size: 1, stride, start: 'he' })
    return ops.named(name, ops.relu(ops.add(body, shortcut)))
  }

  residual(name: string, x: Node, { filters, size, stride = 1 }: ConvOptions): Node {
    const first = this.block(`${name}.first`, x, { filters, size, stride, start: 'he' })
    return this.withShortcut(name, x, this.normedConv(`${name}.second`, first, { filters, size, start: 'he' }), stride)
  }

  private both(size: number): Pair {
    return [this.axes === 2 ? size : 1, size]
  }

  private around(size: number): Padding {
    const sides: Pair = [(size - 1) >> 1, size >> 1]
    return [this.axes === 2 ? sides : [0, 0], sides]
  }
}

export const along = new Sliding(1)
export const over = new Sliding(2)
