// Convolutions one after the other, with pooling between them.
import type { Node } from '../engine/ir'
import { dropout, globalAveragePool, relu } from '../engine/ops'
import { channelsLast, flatten } from '../nn/layers'
import { along, over, type ConvOptions } from '../nn/sliding'

export const cnn1d = (signal: Node): Node =>
  globalAveragePool(
    [64, 128, 256, 512, 1024].reduce(
      (x, filters, index) =>
        along.block(`block${index + 1}`, index > 0 ? along.maxPool(x, 2) : x, { filters, size: 7, padding: 'none' }),
      channelsLast(signal),
    ),
  )

function twoPooled(
  image: Node,
  widths: readonly number[],
  options: Omit<ConvOptions, 'filters'>,
  pooling: 'none' | 'end',
): Node {
  const first = relu(
    over.maxPool(over.normedConv('block1', channelsLast(image), { ...options, filters: widths[0] }), 2, 2, pooling),
  )
  const second = dropout('block2', over.normedConv('block2', first, { ...options, filters: widths[1] }), 0.5, true)
  return relu(over.maxPool(second, 2, 2, pooling))
}

export const light = (image: Node): Node => globalAveragePool(twoPooled(image, [64, 128], { size: 5 }, 'end'))

export const dannBase = (image: Node): Node =>
  flatten(twoPooled(image, [64, 50], { size: 5, padding: 'none', hasBias: true }, 'none'))

export const dfcnn = (image: Node): Node =>
  globalAveragePool(
    [32, 64, 128, 256, 512].reduce((x, filters, index) => {
      const first = over.block(`pair${index + 1}.first`, index > 0 ? over.maxPool(x, 2, 2, 'end') : x, {
        filters,
        size: 3,
      })
      return over.block(`pair${index + 1}.second`, first, { filters, size: 3 })
    }, channelsLast(image)),
  )
