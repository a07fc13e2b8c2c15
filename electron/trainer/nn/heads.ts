// From a model's features to classes, or to domains.
import type { NetworkSettings } from '#shared/experiment/schema'
import type { Node } from '../engine/ir'
import { dropout, relu } from '../engine/ops'
import { batchNorm, dense } from './layers'

const UNITS = 100
const INNER_DROPOUT = 0.2

const hidden = (name: string, x: Node): Node => relu(batchNorm(`${name}.norm`, dense(`${name}.dense`, x, UNITS)))

export function classHead(features: Node, classes: number, { head, dropout: rate }: NetworkSettings['model']): Node {
  const x = dropout('head', features, rate)
  if (head !== 'deep') return dense('head', x, classes)
  return dense('head', dropout('head.second', hidden('head.second', hidden('head.first', x)), INNER_DROPOUT), classes)
}

export const domainHead = (features: Node, domains: number): Node =>
  dense('domain', hidden('domain.first', features), domains)
