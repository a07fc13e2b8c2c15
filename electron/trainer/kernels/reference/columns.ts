import type { Kernels } from '../kernels'
import { columnSums, rowAt } from '../matrix'

export const measureColumns: Kernels['measureColumns'] = ({ features, means, squares, zeros }) => {
  means.set(columnSums(features).map((total) => total / features.rows))
  squares.fill(0)
  zeros.fill(0)
  for (let row = 0; row < features.rows; row++) {
    const values = rowAt(features, row)
    for (let column = 0; column < values.length; column++) {
      squares[column] += (values[column] - means[column]) ** 2
      if (values[column] === 0) zeros[column]++
    }
  }
}

export const scaleColumns: Kernels['scaleColumns'] = ({ features, centres, scales, gates }) => {
  for (let row = 0; row < features.rows; row++) {
    const values = rowAt(features, row)
    for (let column = 0; column < values.length; column++) {
      const opened = gates ? Math.min(values[column] * gates[column], 1) : 1
      values[column] = (values[column] - centres[column] * opened) * scales[column]
    }
  }
}
