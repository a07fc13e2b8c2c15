// Where variables live on the GPU. They lie side by side in a few large buffers, so that one kernel updates many.
import { product } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import { COMMON_LIMITS, type Region } from '../../../gpu/calls'
import type { Variable } from '../ir'

const ALIGNMENT = COMMON_LIMITS.offsetBytes / Float32Array.BYTES_PER_ELEMENT
/** Half of what any adapter can bind. A larger variable has a buffer to itself. */
const MOST_IN_A_BUFFER = 2 ** 24

/** One number for each value of some variables: the value itself, its gradient, or a slot. The gaps hold zeros. */
export class Bank {
  readonly buffers: Region[]
  readonly regions = new Map<string, Region>()

  /** Banks of the same variables are laid out alike. `allocate` gives the number of a new buffer. */
  constructor(variables: readonly Variable[], allocate: (size: number) => number) {
    const sizes: number[] = []
    const places = variables.map(({ shape }): Region => {
      const size = product(shape)
      if (sizes.length === 0 || sizes[sizes.length - 1] + size > MOST_IN_A_BUFFER) sizes.push(0)
      const buffer = sizes.length - 1
      const offset = sizes[buffer]
      sizes[buffer] += ALIGNMENT * Math.ceil(size / ALIGNMENT)
      return { buffer, offset, size }
    })
    this.buffers = sizes.map((size) => ({ buffer: allocate(size), offset: 0, size }))
    places.forEach((place, index) =>
      this.regions.set(variables[index].attributes.name, { ...place, buffer: this.buffers[place.buffer].buffer }),
    )
  }

  regionOf({ attributes }: Variable): Region {
    return lookUp(this.regions, attributes.name)
  }
}
