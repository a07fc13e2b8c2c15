// A sample's values as they are, such as the columns of a table.
import { reshape } from '../engine/ops'
import { copyInto, matrixOf } from '../kernels/matrix'
import { FINEST, type Transform } from './transform'

export const plainValues: Transform = {
  fit({ values, count, channels, length }) {
    const sizes = new Float64Array(channels * length)
    for (let at = 0; at < count * sizes.length; at++) sizes[at % sizes.length] += Math.abs(values[at]) / count
    return { floors: Float32Array.from(sizes, (size) => FINEST * size || FINEST) }
  },
  blocks: ({ floors }) => [
    {
      floors,
      write: ({ values, count }, into) => void copyInto(into, matrixOf(values, count, floors.length)),
      graph: (signal) => reshape(signal, [floors.length]),
    },
  ],
}
