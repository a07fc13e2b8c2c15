// One LSTM layer for training on a CPU. BlockLSTMV2 and its gradient pack the whole kernel, and add to its gradient, at every
// step. Here a step only does what depends on the step before, and the rest is done for a whole stretch of steps at once.
import { range } from '#shared/arrays'
import { BATCH } from '../ir'
import { outputOf, type GraphBuilder, type Ref } from './builder'

export interface LstmLayout {
  width: number
  units: number
  /** The steps of each stretch. A stretch's values are rows, step after step. */
  stretches: readonly (readonly number[])[]
}

export interface TunedLstm {
  outputs: Ref[]
  backward(dy: readonly Ref[]): { ofInputs: Ref[]; ofKernel: Ref; ofBias: Ref }
}

/** `start` is a state of zeros. */
export function tunedLstm(
  graph: GraphBuilder,
  inputs: readonly Ref[],
  [kernel, bias, start]: readonly Ref[],
  { width, units, stretches }: LstmLayout,
): TunedLstm {
  const byStep = (all: readonly Ref[], size: number): Ref[] =>
    stretches.flatMap(({ length }, at) => {
      const steps = graph.float('Unpack', [graph.reshape(all[at], [length, BATCH, size])], { num: { int: length } })
      return range(length).map((step) => outputOf(steps, step))
    })
  const byStretch = (all: readonly Ref[], size: number): Ref[] =>
    stretches.map((steps) => graph.reshape(graph.stack(steps.map((step) => all[step])), [BATCH, size]))
  function gatesOf(all: Ref): Ref[] {
    const parts = graph.float('Split', [graph.int(-1), all], { num_split: { int: 4 } })
    return range(4).map((gate) => outputOf(parts, gate))
  }
  /** The cell's gradient has the gates in the order i, c, f, o, and ours is i, f, c, o. */
  const reordered = (all: Ref, [i, f, c, o] = gatesOf(all)): Ref => graph.concat([i, c, f, o], -1)

  const weights = reordered(kernel)
  const shift = reordered(bias)
  // A step's products are a fifth quicker with their kernel stored this way round. TensorFlow would undo a last transpose.
  const forInput = graph.slice(weights, [0, 0], [width, 4 * units])
  const forState = graph.slice(graph.float('Transpose', [weights, graph.ints([1, 0])]), [0, width], [4 * units, units])
  const driven = inputs.map((rows) => graph.float('BiasAdd', [graph.float('MatMul', [rows, forInput]), shift]))
  const states = [start]
  const cells = [start]
  const saved: Ref[][] = []
  for (const [step, own] of byStep(driven, 4 * units).entries()) {
    const gates = gatesOf(
      graph.float('AddV2', [graph.float('MatMul', [states[step], forState], { transpose_b: true }), own]),
    )
    const [i, c, f, o] = gates.map((gate, index) => graph.float(index === 1 ? 'Tanh' : 'Sigmoid', [gate]))
    const cell = graph.float('AddV2', [graph.float('Mul', [f, cells[step]]), graph.float('Mul', [i, c])])
    const squashed = graph.float('Tanh', [cell])
    cells.push(cell)
    states.push(graph.float('Mul', [o, squashed]))
    saved.push([i, cell, f, o, c, squashed])
  }

  return {
    outputs: byStretch(states.slice(1), units),
    backward(dy) {
      const given = byStep(dy, units)
      const none = graph.filled([units], 0)
      // The cell only checks the shapes of these.
      const unused = [
        graph.float('Fill', [graph.ints([2 * units, 4 * units]), graph.scalar(0)]),
        none,
        none,
        none,
        graph.filled([4 * units], 0),
      ]
      const slopes: Ref[] = []
      for (let step = given.length - 1, ofCell = start; step >= 0; step--) {
        const own = given[step]
        const later = slopes.at(step + 1)
        const ofState = later ? graph.float('AddV2', [graph.float('MatMul', [later, forState]), own]) : own
        ofCell = graph.float(
          'LSTMBlockCellGrad',
          [start, cells[step], start, ...unused, ...saved[step], ofCell, ofState],
          { use_peephole: false },
        )
        slopes[step] = outputOf(ofCell, 1)
      }
      const ofGates = byStretch(slopes, 4 * units)
      const before = byStretch(states, units)
      const parts = inputs.map((rows, at) => {
        // A column of ones gives the bias's gradient in the same product.
        const ones = graph.float('OnesLike', [graph.slice(rows, [0, 0], [BATCH, 1])])
        return graph.float('MatMul', [graph.concat([rows, before[at], ones], 1), ofGates[at]], { transpose_a: true })
      })
      const ofWeights = reordered(parts.length > 1 ? graph.total(parts) : parts[0])
      return {
        ofInputs: ofGates.map((own) => graph.float('MatMul', [own, forInput], { transpose_b: true })),
        ofKernel: graph.slice(ofWeights, [0, 0], [width + units, 4 * units]),
        ofBias: graph.reshape(graph.slice(ofWeights, [width + units, 0], [1, 4 * units]), [4 * units]),
      }
    },
  }
}
