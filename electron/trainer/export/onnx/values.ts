// Our images have their channels last and ONNX's first, so a value is turned only when it must be.
import type { Node, OpName } from '../../engine/ir'
import type { OnnxGraph } from './graph'

/** A node's value, made when it is first asked for, in the layout that is asked for. */
export interface Value {
  /** With our order of axes. */
  own(): string
  /** As [batch, channels, height, width]. */
  image(): string
  isImage: boolean
}

function once(make: () => string): () => string {
  let made: string | undefined
  return () => (made ??= make())
}

export function plain(graph: OnnxGraph, make: () => string): Value {
  const own = once(make)
  return { own, image: once(() => graph.node('Transpose', [own()], { perm: [0, 3, 1, 2] })), isImage: false }
}

export function image(graph: OnnxGraph, make: () => string): Value {
  const turned = once(make)
  return { image: turned, own: once(() => graph.node('Transpose', [turned()], { perm: [0, 2, 3, 1] })), isImage: true }
}

/** For an op that works in either layout. */
export const asTheyAre = (
  graph: OnnxGraph,
  inputs: readonly Value[],
  make: (names: string[], isImage: boolean) => string,
): Value =>
  inputs.some(({ isImage }) => isImage)
    ? image(graph, () =>
        make(
          inputs.map((input) => input.image()),
          true,
        ),
      )
    : plain(graph, () =>
        make(
          inputs.map((input) => input.own()),
          false,
        ),
      )

export const inOurOrder = (graph: OnnxGraph, inputs: readonly Value[], make: (names: string[]) => string): Value =>
  plain(graph, () => make(inputs.map((input) => input.own())))

export type Rule<Op extends OpName> = (graph: OnnxGraph, inputs: readonly Value[], node: Node<Op>) => Value

export function valuesOf(node: Node): Float32Array {
  if (node.op !== 'constant') throw new Error(`Expected a constant, got the result of ${node.op}.`)
  return node.attributes.values
}

/** From our [taps, inner, outer] to ONNX's [outer, inner, taps]. */
export function turnedKernel(kernel: Node, taps: number, inner: number): Float32Array {
  const own = valuesOf(kernel)
  const turned = new Float32Array(own.length)
  const outer = own.length / taps / inner
  for (let tap = 0; tap < taps; tap++) {
    for (let channel = 0; channel < inner; channel++) {
      for (let filter = 0; filter < outer; filter++) {
        turned[(filter * inner + channel) * taps + tap] = own[(tap * inner + channel) * outer + filter]
      }
    }
  }
  return turned
}
