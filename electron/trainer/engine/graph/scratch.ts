// Without oneDNN, as on macOS, the gradients of a convolution first copy out every window of a sample. That can be many
// times the size of any tensor, and Electron ends a process that asks for 1 GiB. Eigen's kernels are slower but need no copy.
import { product } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import type { Node, Trace } from '../ir'
import type { GraphNode } from './builder'

const COPYING_OPS = /^Conv[23]DBackprop(Input|Filter)/

function windowBytes({ op, shape, inputs }: Node): number {
  if (op !== 'conv' && op !== 'conv3d' && op !== 'convTranspose3d') return 0
  const kernel = inputs[1].shape
  const places = product((op === 'convTranspose3d' ? inputs[0].shape : shape).slice(1, -1))
  return 4 * places * product(kernel.slice(0, -2)) * Math.max(...kernel.slice(-2))
}

export function mustAvoidWindowCopies({ nodes }: Trace, env = process.env): boolean {
  const hasOneDnn = process.arch === 'x64' && process.platform !== 'darwin' && env.TF_ENABLE_ONEDNN_OPTS !== '0'
  return (
    env.FOLDWISE_LARGE_BLOCKS === 'avoid' && !hasOneDnn && nodes.some((node) => windowBytes(node) > LIMITS.tensorBytes)
  )
}

export const withoutWindowCopies = (nodes: readonly GraphNode[]): GraphNode[] =>
  nodes.map((node) =>
    COPYING_OPS.test(node.op) ? { ...node, attributes: { ...node.attributes, _kernel: 'eigen_tensor' } } : node,
  )
