// A transform makes features of signals, with no gradient and no look at the labels.
import { sum } from '#shared/arrays'
import type { RandomKey } from '#shared/random'
import type { Node } from '../engine/ir'
import type { Arrays } from '../engine/learner'
import { gather } from '../engine/ops'
import type { Kernels, Series } from '../kernels/kernels'
import { rowAt, someColumns, zeros, type Matrix } from '../kernels/matrix'

export interface Bench {
  kernels: Kernels
  channels: number
  length: number
  /** In Hz. */
  rate: number | undefined
}

/** Some of a transform's features. They come in blocks so that no more than a few need be in memory. */
export interface Block {
  /** For each feature, a difference that is too small to mean anything, or to be the same in an export. */
  floors: Float32Array
  /** For counts that are often 0, and stay so when they are scaled: 1 over the least value that is wholly a count. */
  gates?: Float32Array
  /** Its features share a unit, so they are not standardised. */
  keepsScale?: boolean
  write(series: Series, into: Matrix): void
  /** The same for an export, from [batch, channels, time] to [batch, features]. */
  graph(signal: Node): Node
}

export interface Transform {
  /** `cases` are training samples in random order. It need make no more than `most` features. */
  fit(cases: Series, bench: Bench, key: RandomKey, most: number): Arrays
  blocks(fitted: Arrays, bench: Bench): Block[]
}

/**
 * Wherever a recipe compares two numbers, the step is a narrow ramp. An export rounds differently, and at a bare step
 * that would flip a count or a tree. This is the least width, as a share of the values compared: 500 times their rounding.
 */
export const FINEST = 2 ** -14

export const widthOf = (blocks: readonly Block[]): number => sum(blocks.map(({ floors }) => floors.length))

export const floorsOf = (blocks: readonly Block[]): Float32Array => joined(blocks.map(({ floors }) => floors))

export function joined(parts: readonly Float32Array[]): Float32Array {
  const all = new Float32Array(sum(parts.map(({ length }) => length)))
  parts.reduce((at, part) => (all.set(part, at), at + part.length), 0)
  return all
}

/** Each block with the place of its first feature. */
export function placed(blocks: readonly Block[]): [block: Block, first: number, width: number][] {
  let next = 0
  return blocks.map((block) => [block, (next += block.floors.length) - block.floors.length, block.floors.length])
}

export function writeFeatures(blocks: readonly Block[], series: Series, into: Matrix): Matrix {
  for (const [block, first, width] of placed(blocks)) block.write(series, someColumns(into, first, width))
  return into
}

/** Only the features at these places, which rise. */
export const narrowed = (blocks: readonly Block[], kept: readonly number[]): Block[] =>
  placed(blocks).flatMap(([block, first, width]): Block[] => {
    const own = kept.filter((at) => at >= first && at < first + width).map((at) => at - first)
    if (own.length === 0) return []
    if (own.length === width) return [block]
    const pick = (values: Float32Array): Float32Array => Float32Array.from(own, (at) => values[at])
    const narrow: Block = {
      floors: pick(block.floors),
      gates: block.gates && pick(block.gates),
      keepsScale: block.keepsScale,
      write(series, into) {
        const all = zeros(series.count, width)
        block.write(series, all)
        for (let row = 0; row < series.count; row++) {
          const from = rowAt(all, row)
          const to = rowAt(into, row)
          for (let at = 0; at < own.length; at++) to[at] = from[own[at]]
        }
      },
      graph: (signal) => gather(block.graph(signal), 1, own),
    }
    return [narrow]
  })

export const within = (section: string, arrays: Arrays): Arrays =>
  Object.fromEntries(Object.entries(arrays).map(([name, values]) => [`${section}.${name}`, values]))

export const sectionOf = (section: string, arrays: Arrays): Arrays =>
  Object.fromEntries(
    Object.entries(arrays).flatMap(([name, values]) =>
      name.startsWith(`${section}.`) ? [[name.slice(section.length + 1), values]] : [],
    ),
  )

/** Several transforms side by side, each with its share of the features. */
export const together = (parts: Record<string, [Transform, share: number]>): Transform => ({
  fit: (cases, bench, key, most) =>
    Object.assign(
      {},
      ...Object.entries(parts).map(([name, [transform, share]]) =>
        within(name, transform.fit(cases, bench, [...key, name], share * most)),
      ),
    ) as Arrays,
  blocks: (fitted, bench) =>
    Object.entries(parts).flatMap(([name, [transform]]) => transform.blocks(sectionOf(name, fitted), bench)),
})
