import { product } from '#shared/arrays'
import type { Node } from '../engine/ir'
import { named, reshape, tanh } from '../engine/ops'
import { along } from '../nn/sliding'

export type Autoencoder = (input: Node, options: { codeSize: number }) => Record<'code' | 'reconstruction', Node>

/** Dense layers along time that all channels share, which is what a convolution of size 1 across the channels is. */
export const autoencoder: Autoencoder = (input, { codeSize }) => {
  const [, channels, ...rest] = input.shape
  const layer = (name: string, x: Node, filters: number): Node =>
    along.conv(name, x, { filters, size: 1, hasBias: true })
  let x = reshape(input, [1, channels, product(rest)])
  for (const [index, units] of [128, 64, 12].entries()) x = tanh(layer(`encoder${index + 1}`, x, units))
  const code = layer('encoder4', x, codeSize)
  x = layer('decoder1', code, 12)
  for (const [index, units] of [64, 128].entries()) x = tanh(layer(`decoder${index + 2}`, x, units))
  return {
    code: named('code', reshape(code, [channels, codeSize])),
    reconstruction: named('reconstruction', reshape(layer('decoder4', x, product(rest)), [channels, ...rest])),
  }
}
