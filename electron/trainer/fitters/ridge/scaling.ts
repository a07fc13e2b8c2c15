// Features are standardised before a ridge. Hydra's counts keep their zeros, and rare ones are damped.
import { clip, constant, multiply, subtract } from '../../engine/arithmetic'
import type { Node } from '../../engine/ir'
import type { Kernels, Series } from '../../kernels/kernels'
import { someColumns, type Matrix } from '../../kernels/matrix'
import { placed, widthOf, type Block } from '../../transforms/transform'

export type Scaling = Record<'centres' | 'scales', Float32Array>

export const emptyScaling = (width: number): Scaling => ({
  centres: new Float32Array(width),
  scales: new Float32Array(width),
})

export const scalingFrom = ({ centres, scales }: Scaling, first: number, width: number): Scaling => ({
  centres: centres.subarray(first, first + width),
  scales: scales.subarray(first, first + width),
})

export function fitScaling(blocks: readonly Block[], features: Matrix, into: Scaling, kernels: Kernels): void {
  const [means, squares, zeros] = [0, 1, 2].map(() => new Float64Array(widthOf(blocks)))
  const { rows } = features
  kernels.measureColumns({ features, means, squares, zeros })
  into.centres.set(means)
  for (const [{ floors, gates, keepsScale }, first, width] of placed(blocks)) {
    for (let at = first; at < first + width; at++) {
      const spread = gates
        ? Math.sqrt(squares[at] / Math.max(1, rows - 1)) + (zeros[at] / rows) ** 4
        : Math.sqrt(squares[at] / rows)
      into.scales[at] = keepsScale ? 1 : 1 / Math.max(spread, floors[at - first])
    }
  }
}

export function scale(blocks: readonly Block[], features: Matrix, scaling: Scaling, kernels: Kernels): Matrix {
  for (const [{ gates }, first, width] of placed(blocks)) {
    kernels.scaleColumns({
      features: someColumns(features, first, width),
      ...scalingFrom(scaling, first, width),
      gates,
    })
  }
  return features
}

/** The same blocks, whose features come out scaled. */
export const scaledBlocks = (blocks: readonly Block[], scaling: Scaling, kernels: Kernels): Block[] =>
  placed(blocks).map(([block, first, width]) => {
    const own = scalingFrom(scaling, first, width)
    const row = (values: Float32Array): Node => constant([1, width], values)
    return {
      floors: block.floors,
      write(series: Series, into: Matrix) {
        block.write(series, into)
        scale([block], into, own, kernels)
      },
      graph(signal) {
        const features = block.graph(signal)
        const opened = block.gates && clip(multiply(features, row(block.gates)), 0, 1)
        const centres = opened ? multiply(row(own.centres), opened) : row(own.centres)
        return multiply(subtract(features, centres), row(own.scales))
      },
    }
  })
