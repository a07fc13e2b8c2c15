// What every export must meet, and how its manifest describes a tensor.
import { product, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import type { Manifest, TensorInfo } from '#shared/runs/export'
import { formatBytes } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { Node, Shape, Trace } from '../engine/ir'

const TOLERANCE = 1e-4

/** Relative to the largest value, where that is above 1. */
export function differenceOf(expected: Float32Array, found: Float32Array): number {
  const scale = expected.reduce((most, value) => Math.max(most, Math.abs(value)), 1)
  return expected.reduce((most, value, index) => Math.max(most, Math.abs(value - found[index])), 0) / scale
}

export const tensorOf = (name: string, shape: Shape): TensorInfo => ({ name, type: 'float32', shape: [null, ...shape] })

function checkBytes(bytes: number): void {
  if (bytes > LIMITS.exportBytes) {
    throw new InputError(
      `These weights take ${formatBytes(bytes)}, and an export may have ${formatBytes(LIMITS.exportBytes)}. Export one fold or a refit.`,
    )
  }
}

export const checkSize = ({ variables }: Trace, models: number): void =>
  checkBytes(4 * models * sum(variables.map(({ shape }) => product(shape))))

/** For a graph whose size is only known once it is frozen. ONNX takes eight bytes for an index. */
export function checkedForSize(frozen: Trace): Trace {
  const bytesOf = (node: Node): number =>
    node.op === 'gather' ? 8 * node.attributes.indices.length : 4 * Number(node.op === 'constant') * product(node.shape)
  checkBytes(sum(frozen.nodes.map(bytesOf)))
  return frozen
}

/** `expected` is what the trained model gave. */
export function passed(
  expected: readonly Float32Array[],
  check: Omit<Manifest['check'], 'tolerance'>,
): Manifest['check'] {
  if (!expected.every((values) => values.every(Number.isFinite))) {
    throw new InputError("The trained model's own predictions are not finite, so it is not exported.")
  }
  if (!(check.largestDifference <= TOLERANCE)) {
    throw new Error(
      `Loaded back with ${check.runtime}, the export differs from the trained model by ${check.largestDifference.toPrecision(2)}, more than ${TOLERANCE}, so it was not kept.`,
    )
  }
  return { ...check, tolerance: TOLERANCE }
}
