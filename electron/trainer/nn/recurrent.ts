// Recurrent cells: over packed rows for training, and a step at a time, from the same weights, for generating.
import { multiply, plus, sigmoid, subtract, constant } from '../engine/arithmetic'
import type { Node, Variable } from '../engine/ir'
import { dense, slice, tanh, variable } from '../engine/ops'
import type { Cell } from '../engine/sequence-ops'
import { uniformByFanIn } from './layers'

/** Gram and Schmidt's method on the rows of each square block. */
function orthogonalise(values: Float32Array, units: number): void {
  const columns = values.length / units
  for (let first = 0; first < columns; first += units) {
    const rows = Array.from({ length: units }, (_, row) =>
      values.subarray(row * columns + first, row * columns + first + units),
    )
    rows.forEach((row, index) => {
      let squares = 0
      for (const value of row) squares += value * value
      for (let at = 0; at < units; at++) row[at] /= Math.sqrt(squares)
      for (const later of rows.slice(index + 1)) {
        let along = 0
        for (let at = 0; at < units; at++) along += later[at] * row[at]
        for (let at = 0; at < units; at++) later[at] -= along * row[at]
      }
    })
  }
}

export function cellOf(name: string, inputs: number, units: number, kind: 'gated' | 'plain'): Cell {
  const columns = kind === 'gated' ? 3 * units : units
  const recurrentKernel: Variable = variable(`${name}.recurrentKernel`, [units, columns], (random) => random.normal())
  recurrentKernel.attributes.finish = (values) => orthogonalise(values, units)
  return {
    kernel: variable(`${name}.kernel`, [inputs, columns], uniformByFanIn(inputs)),
    recurrentKernel,
    bias: variable(`${name}.bias`, [columns], () => 0),
  }
}

/** `share` of the way from one to the other. */
export const blend = (from: Node, to: Node, share: Node): Node => plus(from, multiply(share, subtract(to, from)))

export function stepOf({ kernel, recurrentKernel, bias }: Cell, x: Node, before: Node): Node {
  const [units, columns] = recurrentKernel.shape
  const recurrent = (state: Node): Node => dense(state, recurrentKernel, constant([columns], new Float32Array(columns)))
  const driven = dense(x, kernel, bias)
  if (columns === units) return tanh(plus(driven, recurrent(before)))
  const gates = sigmoid(slice(plus(driven, recurrent(before)), 1, 0, 2 * units))
  const candidate = tanh(
    slice(plus(driven, recurrent(multiply(slice(gates, 1, 0, units), before))), 1, 2 * units, units),
  )
  return blend(before, candidate, slice(gates, 1, units, units))
}
