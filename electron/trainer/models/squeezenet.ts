// SqueezeNet 1.1: Iandola and others, 2016. Its last convolution is our head, and so comes after the average.
import type { Node } from '../engine/ir'
import { concat, globalAveragePool, named, relu } from '../engine/ops'
import { channelsLast } from '../nn/layers'
import { over, type ConvOptions } from '../nn/sliding'

/** The squeezed widths of the modules after each pooling. */
const STAGES = [
  [16, 16],
  [32, 32],
  [48, 48, 64, 64],
]

// With no batch norm, the signal would fade through so many layers from the usual start.
const activated = (name: string, x: Node, options: ConvOptions): Node =>
  relu(over.conv(name, x, { ...options, hasBias: true, start: 'he-in' }))

function fire(name: string, x: Node, width: number): Node {
  const squeezed = activated(`${name}.squeeze`, x, { filters: width, size: 1 })
  return named(
    name,
    concat([1, 3].map((size) => activated(`${name}.expand${size}`, squeezed, { filters: 4 * width, size }))),
  )
}

export function squeezenet(image: Node): Node {
  let x = activated('stem', channelsLast(image), { filters: 64, size: 3, stride: 2, padding: 'none' })
  STAGES.forEach((widths, stage) => {
    x = widths.reduce(
      (y, width, index) => fire(`stage${stage + 1}.fire${index + 1}`, y, width),
      over.maxPool(x, 3, 2, 'end'),
    )
  })
  return globalAveragePool(x)
}
