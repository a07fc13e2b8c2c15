// Training patches, read from disk as they are needed.
import { product, range } from '#shared/arrays'
import type { Normalisation } from '#shared/experiment/catalogue'
import { randomFor, type Random } from '#shared/random'
import { gridStarts, patchCount, spacingIn, threeOf, triple, workingSize, type Triple } from '#shared/samples/volumes'
import { readNpy } from '../../files/npy'
import { sdOf } from '../dsp/statistics'
import type { Maker, Order } from '../signals/feeder'
import { casePath, normalisedImage, readCases, type Case } from './cases'
import { storedVolume } from './stored'
import { marginOf, targetsIn, widened, type Plan } from './targets'
import { inMemory, readMirrored, resampled, type Volume } from './volume'
import { drawWarp, readWarped } from './warp'

/** Plain data, so that it can be handed to a worker. */
export interface PatchRecipe {
  folder: string
  /** The volumes to take patches of. */
  samples: number[]
  plan: Plan
  normalize: Normalisation
  classWeights: number[] | null
}

export interface Patch {
  /** [channels, ...patch]. */
  image: Float32Array
  /** As `targetsIn` gives it, with NaN outside the volume too. */
  truth: Float32Array
  weights: Float32Array | undefined
}

const RECOLOURED_SHARE = 0.3
const MOST_NOISE = 0.2

function recolour(image: Float32Array, { patch, augment = [] }: Plan, random: Random): void {
  const [hasContrast, hasNoise] = (['contrast', 'noise'] as const).map(
    (name) => augment.includes(name) && random.uniform() < RECOLOURED_SHARE,
  )
  for (let first = 0; (hasContrast || hasNoise) && first < image.length; first += product(patch)) {
    const own = image.subarray(first, first + product(patch))
    const factor = hasContrast ? 0.5 + random.uniform() : 1
    const noise = hasNoise ? MOST_NOISE * random.uniform() * sdOf(own) : 0
    for (let at = 0; at < own.length; at++) own[at] = factor * (own[at] + (noise && noise * random.normal()))
  }
}

export class PatchMaker implements Maker {
  readonly isCostly: boolean
  /** Of an epoch. */
  readonly count: number
  private readonly cases: Case[]
  /** The position of each volume's first patch. */
  private readonly firsts: number[] = []

  constructor(readonly recipe: PatchRecipe) {
    const { folder, samples, plan } = recipe
    this.cases = readCases(folder)
    this.count = samples.reduce(
      (first, sample) => (this.firsts.push(first), first + patchCount(this.cases[sample], plan)),
      0,
    )
    this.isCostly = Boolean(plan.augment?.length)
  }

  /** The inputs of a step, one after the other. `inputsIn` takes them apart. */
  make({ parts: [{ samples: positions }], key = [] }: Order): Float32Array {
    const { plan, classWeights } = this.recipe
    const size = positions.length
    const voxels = product(plan.patch)
    const classes = plan.classes.length
    const all = new Float32Array(size * voxels * (this.cases[0].levels.length + classes + 2))
    const { signal, target, counts, weight } = this.inputsIn(all, size)
    positions.forEach((position, row) => {
      const { image, truth, weights } = this.patchAt(position, randomFor(...key, row))
      signal.set(image, row * image.length)
      for (let voxel = 0, at = row * voxels; voxel < voxels; voxel++, at++) {
        let isKnown = true
        for (let own = voxel; own < truth.length; own += voxels) isKnown &&= !Number.isNaN(truth[own])
        if (!isKnown) continue
        if (plan.kind === 'one') target[at * classes + truth[voxel]] = 1
        else for (let code = 0; code < classes; code++) target[at * classes + code] = truth[code * voxels + voxel]
        counts[at] = 1
        weight[at] = (weights?.[voxel] ?? 1) * (classWeights?.[truth[voxel]] ?? 1)
      }
    })
    return all
  }

  inputsIn(all: Float32Array, size: number): Record<'signal' | 'target' | 'counts' | 'weight', Float32Array> {
    const { patch, classes } = this.recipe.plan
    let end = 0
    const next = (channels: number): Float32Array => all.subarray(end, (end += size * channels * product(patch)))
    return { signal: next(this.cases[0].levels.length), target: next(classes.length), counts: next(1), weight: next(1) }
  }

  patchAt(position: number, random: Random): Patch {
    const { folder, samples, plan, normalize } = this.recipe
    const index = this.firsts.findLastIndex((first) => first <= position)
    const sample = samples[index]
    const { patch, augment = [] } = plan
    const own = this.cases[sample]
    const margin = marginOf(plan)
    const outer = widened(patch, margin)
    const size = workingSize(own, plan)
    const start = this.startOf(sample, size, position - this.firsts[index], random)
    const corner = triple((axis) => start[axis] - margin[axis])
    const spacing = triple((axis) => (threeOf(spacingIn(own, plan) ?? [1])[axis] * own.size[axis]) / size[axis])
    const warp = drawWarp(augment, corner, outer, spacing, random)

    function read(volume: Volume, method: 'linear' | 'nearest'): Float32Array {
      const seen = resampled(volume, size, method)
      return warp ? readWarped(seen, warp, method) : readMirrored(seen, corner, outer)
    }
    const inner = (values: Float32Array): Float32Array => inMemory(values, outer).read(margin, patch)
    const image = inner(read(normalisedImage(folder, sample, own, normalize), 'linear'))
    recolour(image, plan, random)
    const truth = targetsIn(
      read(storedVolume(casePath(folder, 'mask', sample)), plan.kind === 'values' ? 'linear' : 'nearest'),
      patch,
      plan,
    )

    // What the mirror made up is not learnt from.
    for (const axis of range(3).filter((each) => warp ?? size[each] < patch[each])) {
      const places = warp && inner(Float32Array.from(warp.positions[axis]))
      const run = product(patch.slice(axis + 1))
      for (let voxel = product(patch) - 1; voxel >= 0; voxel--) {
        const place = places?.[voxel] ?? Math.floor(voxel / run) % patch[axis]
        if (place < -0.5 || place > size[axis] - 0.5) truth[voxel] = NaN
      }
    }
    return {
      image,
      truth,
      weights: own.hasWeights ? inner(read(storedVolume(casePath(folder, 'weights', sample)), 'nearest')) : undefined,
    }
  }

  /** A labelled voxel, at the size at which the model sees the volume. */
  private drawSpot(sample: number, size: Triple, random: Random): Triple | undefined {
    const all = readNpy(casePath(this.recipe.folder, 'spots', sample), '<f8')
    const spots = all.filter((_, at) => at % 2 === 1 && all[at - 1] !== this.recipe.plan.ignore)
    const spot = spots.at(Math.floor(random.uniform() * spots.length))
    const { size: own } = this.cases[sample]
    if (spot === undefined) return undefined
    return triple((axis) =>
      Math.floor((((Math.floor(spot / product(own.slice(axis + 1))) % own[axis]) + 0.5) * size[axis]) / own[axis]),
    )
  }

  private startOf(sample: number, size: Triple, cell: number, random: Random): Triple {
    const { patch, stride, sampling, foreground = 0 } = this.recipe.plan
    const spot = random.uniform() < foreground ? this.drawSpot(sample, size, random) : undefined
    const grid = range(3).map((axis) => gridStarts(size[axis], patch[axis], stride[axis]))
    return triple((axis) => {
      const last = Math.max(0, size[axis] - patch[axis])
      const centred = spot && Math.max(0, Math.min(last, spot[axis] - (patch[axis] >> 1)))
      if (sampling !== 'grid') return centred ?? Math.floor(random.uniform() * (last + 1))
      if (centred !== undefined) {
        return grid[axis].reduce((a, b) => (Math.abs(b - centred) < Math.abs(a - centred) ? b : a))
      }
      return grid[axis][
        Math.floor(cell / product(grid.slice(axis + 1).map(({ length }) => length))) % grid[axis].length
      ]
    })
  }
}
