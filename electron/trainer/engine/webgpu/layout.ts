// From recorded kernels to a program: drops those that nothing needs, and lets tensors share scratch buffers in turn.
import { lookUp } from '#shared/errors'
import type { Region } from '../../../gpu/calls'
import type { Kernel } from './plan'
import { declare } from './source'
import type { Tensor } from './value'

export interface Placed extends Omit<Kernel, 'bindings'> {
  regions: Region[]
}

export interface Layout {
  dispatches: Placed[]
  /** The sizes of the scratch buffers, the largest first. Their numbers are −1, −2 and so on. */
  scratch: number[]
  /** Of every tensor that is used. */
  regions: Map<Tensor, Region>
}

/** The first and the last kernel that need a tensor. */
type Life = [number, number]

export const scratchNumber = (index: number): number => -1 - index

/** A kernel may change a tensor in place, so whatever it binds is needed from those before it. */
function neededFor(kernels: readonly Kernel[], results: readonly Tensor[]): Kernel[] {
  const needed = new Set(results)
  const kept = kernels.toReversed().filter(({ bindings, parameters: [groups] }) => {
    if (groups === 0 || !bindings.some(({ tensor, isWritten }) => isWritten && (tensor.home || needed.has(tensor)))) {
      return false
    }
    for (const { tensor } of bindings) needed.add(tensor)
    return true
  })
  return kept.reverse()
}

function livesOf(kernels: readonly Kernel[], feeds: readonly Tensor[], results: readonly Tensor[]): Map<Tensor, Life> {
  const lives = new Map<Tensor, Life>()
  const fed = new Set(feeds)
  const see = (tensor: Tensor, at: number): void =>
    void lives.set(tensor, [fed.has(tensor) ? -1 : (lives.get(tensor)?.[0] ?? at), at])
  kernels.forEach(({ bindings }, at) => bindings.forEach(({ tensor }) => see(tensor, at)))
  for (const tensor of results) see(tensor, kernels.length)
  return lives
}

/** The largest first, each into the first buffer that is free throughout its life. */
function share(lives: ReadonlyMap<Tensor, Life>): Pick<Layout, 'scratch' | 'regions'> {
  const buffers: { size: number; lives: Life[] }[] = []
  const regions = new Map<Tensor, Region>()
  for (const [tensor, [first, last]] of [...lives].sort(([a], [b]) => b.size - a.size)) {
    const { size, home } = tensor
    if (home) {
      regions.set(tensor, home)
      continue
    }
    let index = buffers.findIndex((buffer) => buffer.lives.every(([from, to]) => to < first || from > last))
    if (index < 0) index = buffers.push({ size, lives: [] }) - 1
    buffers[index].lives.push([first, last])
    regions.set(tensor, { buffer: scratchNumber(index), offset: 0, size })
  }
  return { scratch: buffers.map(({ size }) => size), regions }
}

/** `feeds` are written before the program runs, and `results` read after it. What has a home is a result too. */
export function layOut(recorded: readonly Kernel[], feeds: readonly Tensor[], results: readonly Tensor[]): Layout {
  const kernels = neededFor(recorded, results)
  const { scratch, regions } = share(livesOf(kernels, feeds, results))
  const dispatches = kernels.map(({ bindings, code, ...rest }) => {
    const own = bindings.map(({ tensor }) => lookUp(regions, tensor))
    // WebGPU forbids a buffer to be read-only in one binding and written in another.
    const written = own.filter((_, index) => bindings[index].isWritten).map(({ buffer }) => buffer)
    const access = bindings.map(({ isVectors }, index) => ({
      isVectors,
      isWritten: written.includes(own[index].buffer),
    }))
    return { ...rest, code: declare(access) + code, regions: own }
  })
  return { dispatches, scratch, regions }
}
