// From a mask to what the model is to learn.
import { product, range } from '#shared/arrays'
import type { Segment } from '#shared/experiment/segmenting'
import type { DatasetContents } from '#shared/samples/dataset'
import { hasFlatPatch, sidesOf, triple, type Segmentation, type Triple } from '#shared/samples/volumes'
import { BACKGROUND } from '#shared/tasks/segment/spec'
import { readMirrored, type Volume } from './volume'

export type Plan = Segmentation & { classes: readonly string[] }

/** The names of the model's output channels. */
export function classesFor(segment: Segment, datasets: readonly DatasetContents[]): string[] {
  const { target, ignore } = segment
  if (target === 'foreground') return [BACKGROUND, 'foreground']
  if (target === 'boundaries') return [BACKGROUND, 'boundary']
  if (target === 'affinities') return ['depth', 'height', 'width'].slice(Number(hasFlatPatch({ segment })))
  if (target !== 'classes') return range(datasets[0].volumes?.maskChannels ?? 1).map((channel) => `channel ${channel}`)
  const values = new Set([0, ...datasets.flatMap(({ classes }) => classes.map(({ name }) => Number(name)))])
  const isFirst = (value: number): number => Number(value === 0)
  return [...values]
    .filter((value) => value !== ignore)
    .sort((a, b) => isFirst(b) - isFirst(a) || a - b)
    .map(String)
}

/** A target depends on a voxel's neighbours, so a mask is read with this much around it. */
export const marginOf = ({ isPlanar }: Plan): Triple => [isPlanar ? 0 : 1, 1, 1]
export const widened = (size: Triple, by: Triple): Triple => triple((axis) => size[axis] + 2 * by[axis])

/**
 * From a box of the mask with its margin. With one class a voxel there is one channel, of class numbers. A voxel that
 * does not count is NaN: it is ignored, or of a class that the model lacks, or its target rests on such a neighbour.
 */
export function targetsIn(mask: Float32Array, size: Triple, plan: Plan): Float32Array {
  const { target, ignore, classes, kind } = plan
  const margin = marginOf(plan)
  const [depth, height, width] = size
  const outer = widened(size, margin)
  const steps = sidesOf([outer[1] * outer[2], outer[2], 1], plan)
  const codes = new Map(classes.map((name, code) => [Number(name), code]))
  const differs = (at: number, other: number): number =>
    mask[other] === ignore ? NaN : Number(mask[at] !== mask[other])
  const rules: Record<Plan['target'], (at: number, channel: number) => number> = {
    classes: (at) => codes.get(mask[at]) ?? NaN,
    foreground: (at) => Number(mask[at] !== 0),
    boundaries: (at) =>
      Math.sign(steps.reduce((count, step) => count + differs(at, at - step) + differs(at, at + step), 0)),
    affinities: (at, axis) => differs(at, at + steps[axis]),
    channels: (at) => Number(mask[at] !== 0),
    values: (at) => mask[at],
  }
  const rule = rules[target]
  const channels = kind === 'one' ? 1 : classes.length
  const targets = new Float32Array(channels * product(size))
  for (let channel = 0, into = 0; channel < channels; channel++) {
    const first = target === 'affinities' ? 0 : channel * product(outer)
    for (let z = 0; z < depth; z++) {
      for (let y = 0; y < height; y++) {
        const row = first + ((z + margin[0]) * outer[1] + y + margin[1]) * outer[2] + margin[2]
        for (let at = row; at < row + width; at++) targets[into++] = mask[at] === ignore ? NaN : rule(at, channel)
      }
    }
  }
  return targets
}

export const truthOf = (mask: Volume, plan: Plan): Volume => ({
  channels: plan.kind === 'one' ? 1 : plan.classes.length,
  size: mask.size,
  read: (start, size) =>
    targetsIn(
      readMirrored(
        mask,
        triple((axis) => start[axis] - marginOf(plan)[axis]),
        widened(size, marginOf(plan)),
      ),
      size,
      plan,
    ),
})

/** The model's answer in the form of the truth. */
export function decide(output: Float32Array, { kind, classes: { length } }: Plan): Float32Array {
  if (kind !== 'one') return kind === 'values' ? output : output.map((probability) => Number(probability > 0.5))
  const voxels = output.length / length
  const best = new Float32Array(voxels)
  for (let at = 0; at < voxels; at++) {
    for (let code = 1; code < length; code++) {
      if (output[code * voxels + at] > output[best[at] * voxels + at]) best[at] = code
    }
  }
  return best
}
