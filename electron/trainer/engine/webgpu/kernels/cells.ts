// One step of each recurrent cell, forward and back, as stages of a sweep.
import { sigmoidOf, tanhOf } from './pointwise'
import type { Stages } from './sweep'

/** WGSL for a tensor's entry in this row, or in this sequence for `carry`. A part is as wide as the units. */
export type Entry = (part?: number, index?: string) => string

/** `kept` is whatever else a cell's gradient needs. */
export interface Forward extends Record<'gate' | 'before' | 'kept' | 'state', Entry> {
  /** Of the step before. */
  keptBefore: string
  /** Adds a vector's product with the recurrent kernel to `count` gates. */
  drive: (vector: Entry, first: number, count: number) => string
}

/** The first part of `carry` is the gradient of the state before, and the second is the cell's to use. */
export interface Backward extends Record<'gate' | 'before' | 'kept' | 'slope' | 'carry', Entry> {
  keptBefore: string
  /** The gradient of this row's state. */
  ofState: string
  /** Adds what `count` gates' slopes give back through the recurrent kernel to a part of `carry`. */
  giveBack: (part: number, first: number, count: number) => string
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
