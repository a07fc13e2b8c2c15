// The ops on rows of tokens, as TensorFlow nodes with their gradients.
import { range } from '#shared/arrays'
import { BATCH } from '../../ir'
import { FLOAT, INT32, outputOf, type GraphBuilder, type Ref } from '../builder'
import type { Rules } from '../lowering'

const whole = (graph: GraphBuilder, values: Ref): Ref => graph.node('Cast', [values], { SrcT: FLOAT, DstT: INT32 })

const across = (graph: GraphBuilder, rows: Ref, gradient: Ref): Ref =>
  graph.float('MatMul', [rows, gradient], { transpose_a: true })

/** A cell, as it is called step by step. The weights' gradients are worked out once, over all the steps' rows. */
interface Stepping {
  /** What is divided among the steps. */
  rows: Ref
  forward(rows: Ref, before: Ref): Ref
  /** Gives the gradient of the state before. It is called for the last step first. */
  backward(step: number, dy: Ref): Ref
  /** Of x, the kernel, the recurrent kernel and the bias. */
  gradients(befores: Ref): Ref[]
}

type Cell = (graph: GraphBuilder, inputs: readonly Ref[], units: number) => Stepping

const plain: Cell = (graph, [x, kernel, recurrentKernel, bias]) => {
  const states: Ref[] = []
  const slopes: Ref[] = []
  return {
    rows: graph.float('BiasAdd', [graph.float('MatMul', [x, kernel]), bias]),
    forward: (rows, before) =>
      (states[states.length] = graph.float('Tanh', [
        graph.float('AddV2', [rows, graph.float('MatMul', [before, recurrentKernel])]),
      ])),
    backward: (step, dy) =>
      graph.float('MatMul', [(slopes[step] = graph.float('TanhGrad', [states[step], dy])), recurrentKernel], {
        transpose_b: true,
      }),
    gradients(befores) {
      const all = graph.concat(slopes)
      return [
        graph.float('MatMul', [all, kernel], { transpose_b: true }),
        across(graph, x, all),
        across(graph, befores, all),
        graph.sum(all, [0]),
      ]
    },
  }
}

/** On TensorFlow's fused kernel. Its update gate keeps the old state where ours takes the new, so that gate's signs are turned. */
const gated: Cell = (graph, [x, kernel, recurrentKernel, bias], units) => {
  const signs = graph.concat([1, -1, 1].map((sign) => graph.filled([units], sign)))
  const turned = (values: Ref): Ref => graph.float('Mul', [values, signs])
  const both = turned(graph.concat([kernel, recurrentKernel]))
  const weights = [
    ...[graph.slice(both, [0, 0], [-1, 2 * units]), graph.slice(both, [0, 2 * units], [-1, units])],
    ...[graph.slice(turned(bias), [0], [2 * units]), graph.slice(bias, [2 * units], [units])],
  ]
  const given: Ref[][] = []
  const cells: Ref[] = []
  const slopes: Ref[] = []
  const all = (nodes: readonly Ref[], output: number): Ref => graph.concat(nodes.map((node) => outputOf(node, output)))
  return {
    rows: x,
    forward(rows, before) {
      given.push([rows, before, ...weights])
      return outputOf((cells[cells.length] = graph.float('GRUBlockCell', [rows, before, ...weights])), 3)
    },
    backward: (step, dy) =>
      outputOf(
        (slopes[step] = graph.float('GRUBlockCellGrad', [
          ...given[step],
          ...range(3).map((output) => outputOf(cells[step], output)),
          dy,
        ])),
        1,
      ),
    gradients(befores) {
      const ofGates = all(slopes, 3)
      const ofCandidate = all(slopes, 2)
      const afterReset = graph.float('Mul', [befores, all(cells, 0)])
      const inOurOrder = (of: (slope: Ref) => Ref, axis: number): Ref =>
        turned(graph.concat([ofGates, ofCandidate].map(of), axis))
      return [
        all(slopes, 0),
        inOurOrder((slope) => across(graph, x, slope), 1),
        inOurOrder((slope) => across(graph, slope === ofGates ? befores : afterReset, slope), 1),
        inOurOrder((slope) => graph.sum(slope, [0]), 0),
      ]
    },
  }
}

export const sequenceRules: Rules<'rowsOf' | 'oneHot' | 'recurrence'> = {
  rowsOf({ graph }, [table, given]) {
    const indices = whole(graph, given)
    return {
      output: graph.gather(table, indices),
      backward(dy) {
        const rows = outputOf(graph.node('Unpack', [graph.float('Shape', [table])], { T: INT32, num: { int: 2 } }), 0)
        return [graph.float('UnsortedSegmentSum', [dy, indices, rows], { Tindices: INT32 })]
      },
    }
  },

  oneHot: ({ graph }, [indices], { shape }) => ({
    output: graph.float('OneHot', [whole(graph, indices), graph.int(shape[1]), graph.scalar(1), graph.scalar(0)], {
      TI: INT32,
    }),
  }),

  recurrence({ graph }, inputs, { inputs: nodes, shape: [, units], attributes: { steps } }) {
    const cell = (nodes[1].shape[1] === units ? plain : gated)(graph, inputs, units)
    const counts = inputs[inputs.length - 1]
    const start = inputs.length > 5 ? inputs[4] : undefined
    const byStep = (rows: Ref): Ref =>
      graph.float('SplitV', [rows, whole(graph, counts), graph.int(0)], { num_split: { int: steps }, Tlen: INT32 })
    /** For each step, the numbers of `pattern`, with that step's own in the place of a null. */
    function integers(own: Ref, pattern: readonly (number | null)[], shape: readonly number[]): Ref {
      const [scale, shift] = [pattern.map((value) => Number(value === null)), pattern.map((value) => value ?? 0)].map(
        (values) => graph.concat(values.map((value) => graph.filled([1], value))),
      )
      const all = graph.float('AddV2', [graph.float('Mul', [graph.reshape(own, [BATCH, 1]), scale]), shift])
      return graph.node('Unpack', [whole(graph, graph.reshape(all, [steps, ...shape]))], {
        T: INT32,
        num: { int: steps },
      })
    }

    const rows = byStep(cell.rows)
    const sizes = integers(counts, [null, -1], [2])
    const befores: Ref[] = []
    let state = start ?? graph.float('Fill', [outputOf(integers(counts, [null, units], [2]), 0), graph.scalar(0)])
    const states = range(steps).map((step) => {
      befores.push(
        step === 0 ? state : graph.float('Slice', [state, graph.ints([0, 0]), outputOf(sizes, step)], { Index: INT32 }),
      )
      return (state = cell.forward(outputOf(rows, step), befores[step]))
    })
    return {
      output: graph.concat(states),
      backward(dy) {
        const later = graph.concat([graph.slice(counts, [1], [steps - 1]), graph.filled([1], 0)])
        const own = byStep(dy)
        const margins = integers(graph.float('Sub', [counts, later]), [0, null, 0, 0], [2, 2])
        let carried = cell.backward(steps - 1, outputOf(own, steps - 1))
        for (let step = steps - 2; step >= 0; step--) {
          carried = cell.backward(
            step,
            graph.float('AddV2', [outputOf(own, step), graph.float('Pad', [carried, outputOf(margins, step)])]),
          )
        }
        return [...cell.gradients(graph.concat(befores)), ...(start ? [carried] : [])]
      },
    }
  },
}
