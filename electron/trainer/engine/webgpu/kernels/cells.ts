// Recurrent cells. What does not depend on the step before is left to large products, before and after the sweep.
import type { Plan } from '../plan'
import { empty, filled, type Shader, type Value } from '../value'
import { matMul } from './matmul'
import { joined, sigmoidOf, sliced, tanhOf, transposed } from './pointwise'
import { sweep, type Sequences, type Stages } from './sweep'

export interface Layer {
  sequences: Sequences
  /** For each row, what its input and the bias give to the gates. */
  driven: Value
  recurrentKernel: Value
  start?: Value
}

export interface Swept {
  states: Value
  backward(dy: Value): Record<'driven' | 'recurrentKernel', Value> & { start: Value }
}

/** WGSL for a tensor's entry in this row, or in this sequence for `carry`. A part is as wide as the units. */
type Entry = (part?: number, index?: string) => string

/** `kept` is whatever else a cell's gradient needs. */
interface Forward extends Record<'gate' | 'before' | 'kept' | 'state', Entry> {
  /** Of the step before. */
  keptBefore: string
  /** Adds a vector's product with the recurrent kernel to `count` gates. */
  drive(vector: Entry, first: number, count: number): string
}

/** The first part of `carry` is the gradient of the state before, and the second is the cell's to use. */
interface Backward extends Record<'gate' | 'kept' | 'slope' | 'carry', Entry> {
  before: Entry
  keptBefore: string
  /** The gradient of this row's state. */
  ofState: string
  /** Adds what `count` gates' slopes give back through the recurrent kernel to a part of `carry`. */
  giveBack(part: number, first: number, count: number): string
}

export interface Cell {
  forward(names: Forward, stages: Stages): string[]
  backward(names: Backward, stages: Stages): string[]
  /** The gates from this one on are driven by `kept`, and not by the state before. */
  firstFromKept?: number
}

const activate = (gate: Entry, part: number, name: string, of: (x: string) => string): string =>
  `let ${name}In = ${gate(part)}; let ${name} = ${of(`${name}In`)}; ${gate(part)} = ${name};`

export const PLAIN: Cell = {
  forward: ({ gate, before, state, drive }, { eachUnit }) => [
    drive(before, 0, 1),
    eachUnit(`${activate(gate, 0, 'next', tanhOf)} ${state()} = next;`),
  ],
  backward: ({ gate, slope, carry, ofState, giveBack }, { eachUnit }) => [
    eachUnit(`${slope()} = ${ofState} * (1.0 - ${gate()} * ${gate()}); ${carry()} = 0.0;`),
    giveBack(0, 0, 1),
  ],
}

/** The gates are reset, update and candidate. It keeps the state after its reset. */
export const GATED: Cell = {
  firstFromKept: 2,
  forward: ({ gate, before, kept, state, drive }, { eachUnit }) => [
    drive(before, 0, 2),
    eachUnit(`${activate(gate, 0, 'reset', sigmoidOf)} ${kept()} = reset * ${before()};`),
    drive(kept, 2, 1),
    eachUnit(`${activate(gate, 1, 'update', sigmoidOf)} ${activate(gate, 2, 'candidate', tanhOf)}
      ${state()} = ${before()} + update * (candidate - ${before()});`),
  ],
  backward: ({ gate, before, slope, carry, ofState, giveBack }, { eachUnit }) => [
    eachUnit(`let dy = ${ofState}; let update = ${gate(1)}; let candidate = ${gate(2)};
      ${slope(1)} = dy * (candidate - ${before()}) * update * (1.0 - update);
      ${slope(2)} = dy * update * (1.0 - candidate * candidate);
      ${carry(0)} = dy * (1.0 - update);
      ${carry(1)} = 0.0;`),
    giveBack(1, 2, 1),
    eachUnit(`let reset = ${gate(0)};
      ${slope(0)} = ${carry(1)} * ${before()} * reset * (1.0 - reset);
      ${carry(0)} += ${carry(1)} * reset;`),
    giveBack(0, 0, 2),
  ],
}

/** The gates are input, forget, candidate and output. It keeps its cell. */
export const LSTM: Cell = {
  forward: ({ gate, before, kept, keptBefore, state, drive }, { eachUnit }) => [
    drive(before, 0, 4),
    eachUnit(`${activate(gate, 0, 'input', sigmoidOf)} ${activate(gate, 1, 'forget', sigmoidOf)}
      ${activate(gate, 2, 'candidate', tanhOf)} ${activate(gate, 3, 'output', sigmoidOf)}
      let cell = forget * ${keptBefore} + input * candidate;
      ${kept()} = cell;
      ${state()} = output * ${tanhOf('cell')};`),
  ],
  backward: ({ gate, kept, keptBefore, slope, carry, ofState, giveBack }, { eachUnit }) => [
    eachUnit(`let dy = ${ofState}; let cell = ${kept()}; let squashed = ${tanhOf('cell')};
      let input = ${gate(0)}; let forget = ${gate(1)}; let candidate = ${gate(2)}; let output = ${gate(3)};
      let ofCell = ${carry(1)} + dy * output * (1.0 - squashed * squashed);
      ${slope(0)} = ofCell * candidate * input * (1.0 - input);
      ${slope(1)} = ofCell * ${keptBefore} * forget * (1.0 - forget);
      ${slope(2)} = ofCell * input * (1.0 - candidate * candidate);
      ${slope(3)} = dy * squashed * output * (1.0 - output);
      ${carry(0)} = 0.0;
      ${carry(1)} = ofCell * forget;`),
    giveBack(0, 0, 4),
  ],
}

export function recur(plan: Plan, cell: Cell, { sequences, driven, recurrentKernel, start }: Layer): Swept {
  const [units, width] = recurrentKernel.shape
  const rows = driven.shape[0]
  const gates = plan.copy(driven)
  const [befores, kept, states] = [0, 1, 2].map(() => empty([rows, units]))
  const common = { sequences, units, weights: units * width }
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
      const [gate, before, keep, state] = [gates, befores, kept, states].map((value) =>
        entries(shader.place.bind(shader), value),
      )
      const first = start ? shader.at(start, `sequence * ${units}u + u`) : '0.0'
      const names: Forward = {
        gate,
        before,
        state,
        kept: keep,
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
        const [gate, before, keep, given] = [gates, befores, kept, dy].map((value) =>
          entries(shader.at.bind(shader), value),
        )
        const slope = entries(shader.place.bind(shader), slopes)
        const carry = entries(shader.place.bind(shader), carried, 'sequence')
        const names: Backward = {
          gate,
          before,
          slope,
          carry,
          kept: keep,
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
