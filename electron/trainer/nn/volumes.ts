// Layers on volumes, [batch, depth, height, width, channels].
import { range } from '#shared/arrays'
import type { Node } from '../engine/ir'
import * as ops from '../engine/ops'
import * as volumes from '../engine/volume-ops'
import { uniformByFanIn } from './layers'

const GROUPS = 8

function conv(
  name: string,
  x: Node,
  { filters, size, hasBias }: { filters: number; size: number; hasBias?: boolean },
): Node {
  const initialise = uniformByFanIn(size ** 3 * x.shape[4])
  const made = volumes.conv3d(x, ops.variable(`${name}.kernel`, [size, size, size, x.shape[4], filters], initialise))
  return ops.named(name, hasBias ? ops.bias(made, ops.variable(`${name}.bias`, [filters], initialise)) : made)
}

function convTranspose(name: string, x: Node, filters: number): Node {
  const initialise = uniformByFanIn(27 * filters)
  const made = volumes.convTranspose3d(x, ops.variable(`${name}.kernel`, [3, 3, 3, filters, x.shape[4]], initialise))
  return ops.named(name, ops.bias(made, ops.variable(`${name}.bias`, [filters], initialise)))
}

/** In eight groups, or as many as divide the channels evenly. */
function groupNorm(name: string, x: Node): Node {
  const channels = x.shape[x.shape.length - 1]
  const groups = range(GROUPS + 1).findLast((count) => channels % count === 0) ?? 1
  const scale = ops.variable(`${name}.scale`, [channels], () => 1)
  const offset = ops.variable(`${name}.offset`, [channels], () => 0)
  return ops.named(name, volumes.groupNorm(x, scale, offset, { groups, epsilon: 1e-5 }))
}

export const through = { conv, convTranspose, groupNorm, maxPool: volumes.maxPool3d, upsample: volumes.upsample3d }

export type UnetLayers = typeof through
