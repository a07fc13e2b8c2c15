// A recurrent layer. What does not depend on the step before is left to large products, before and after the sweep.
import type { Plan } from '../plan'
import { empty, filled, type Shader, type Value } from '../value'
import type { Backward, Cell, Entry, Forward } from './cells'
import { matMul } from './matmul'
import { joined, sliced, transposed } from './pointwise'
import { sweep, type Sequences } from './sweep'

export interface Layer {
  sequences: Sequences
  /** For each row, what its input and the bias give to the gates. */
  driven: Value
  recurrentKernel: Value
  start?: Value
}

export interface Swept {
  states: Value
  backward(dy: Value): Record<'driven' | 'recurrentKernel' | 'start', Value>
}

export function recur(plan: Plan, cell: Cell, { sequences, driven, recurrentKernel, start }: Layer): Swept {
  const [units, width] = recurrentKernel.shape
  const rows = driven.shape[0]
  const gates = plan.copy(driven)
  const befores = empty([rows, units])
  const kept = empty([rows, units])
  const states = empty([rows, units])
  const common = { sequences, rows, units, weights: units * width }
  const entries =
    (find: (value: Value, index: string) => string, value: Value, row = 'row'): Entry =>
    (part = 0, index = 'u') =>
      find(value, `${row} * ${value.shape[1]}u + ${part * units}u + ${index}`)
  const inStepBefore = (shader: Shader, value: Value, first: string): string =>
    `select(${first}, ${shader.at(value, `(${sequences.rowAt(shader, 'max(step, 1u) - 1u')}) * ${units}u + u`)}, step > 0u)`

  plan.store(recurrentKernel)
  if (start) plan.store(start)
  sweep(plan, {
    ...common,
    label: 'recurrence',
    step(shader, stages) {
      const place = shader.place.bind(shader)
      const gate = entries(place, gates)
      const before = entries(place, befores)
      const first = start ? shader.at(start, `sequence * ${units}u + u`) : '0.0'
      const names: Forward = {
        gate,
        before,
        state: entries(place, states),
        kept: entries(place, kept),
        get keptBefore() {
          return inStepBefore(shader, kept, '0.0')
        },
        drive: (vector, firstGate, count) =>
          stages.accumulate({
            target: (index) => gate(firstGate, index),
            vector: (index) => vector(0, index),
            matrix: recurrentKernel,
            corner: [0, firstGate * units],
            rows: units,
            columns: count * units,
          }),
      }
      return [stages.eachUnit(`${before()} = ${inStepBefore(shader, states, first)};`), ...cell.forward(names, stages)]
    },
  })

  function backward(dy: Value): ReturnType<Swept['backward']> {
    const slopes = empty([rows, width])
    const carried = plan.copy(filled([sequences.most, 2 * units], 0))
    // Neighbouring threads then read neighbouring weights.
    const turned = plan.store(transposed(recurrentKernel, [1, 0]))
    plan.store(dy)
    sweep(plan, {
      ...common,
      label: 'recurrence, gradient',
      isBackward: true,
      step(shader, stages) {
        const at = shader.at.bind(shader)
        const place = shader.place.bind(shader)
        const given = entries(at, dy)
        const slope = entries(place, slopes)
        const carry = entries(place, carried, 'sequence')
        const names: Backward = {
          gate: entries(at, gates),
          before: entries(at, befores),
          kept: entries(at, kept),
          slope,
          carry,
          get keptBefore() {
            return inStepBefore(shader, kept, '0.0')
          },
          ofState: `(${given()} + ${carry()})`,
          giveBack: (part, firstGate, count) =>
            stages.accumulate({
              target: (index) => carry(part, index),
              vector: (index) => slope(firstGate, index),
              matrix: turned,
              corner: [firstGate * units, 0],
              rows: count * units,
              columns: units,
            }),
        }
        return cell.backward(names, stages)
      },
    })
    const own = (cell.firstFromKept ?? width / units) * units
    const ofKernel =
      own === width
        ? matMul(plan, befores, slopes, 'first')
        : joined([
            matMul(plan, befores, sliced(slopes, 1, 0, own), 'first'),
            matMul(plan, kept, sliced(slopes, 1, own, width - own), 'first'),
          ])
    return { driven: slopes, recurrentKernel: ofKernel, start: sliced(carried, 1, 0, units) }
  }
  return { states, backward }
}
