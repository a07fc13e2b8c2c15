// The nodes that turn gradients into new weights, behind one gate.
import { mapValues } from '#shared/arrays'
import { slotName } from '../learner'
import { CLIP_EPSILON, type UpdateRule } from '../optimizer'
import { after, BOOL, FLOAT, outputOf, type GraphBuilder, type Ref } from './builder'
import { assign, once, storeVariable, type StoredVariable } from './variables'

export interface StatisticChange {
  handle: Ref
  amount: Ref
}

interface Pass {
  loss: Ref
  variables: Record<string, StoredVariable>
  gradients: Record<string, Ref>
  statistics: readonly StatisticChange[]
}

export interface Update {
  /** To be fed: `learningRate`, and the optimiser's own. */
  scalars: Record<string, Ref>
  slots: Record<string, StoredVariable>
  /** Fetch once to zero the slots. */
  reset: Ref
  /** Fetch to take a step: 1 if it was applied, 0 if not. */
  applied: Ref
}

/** Forks on whether a scalar is finite. Whatever depends on the branch that is not taken does not run. */
function finiteGate(graph: GraphBuilder, scalar: Ref): { open: Ref; shut: Ref } {
  const finite = graph.float('IsFinite', [scalar])
  const fork = graph.node('Switch', [finite, finite], { T: BOOL })
  const [shut, open] = [0, 1].map((branch) => graph.node('Identity', [outputOf(fork, branch)], { T: BOOL }))
  return { open, shut }
}

function clipFactor(graph: GraphBuilder, halfSquares: Ref, clip: number): Ref {
  const norm = graph.float('Sqrt', [graph.float('Mul', [halfSquares, graph.scalar(2)])])
  const factor = graph.float('RealDiv', [graph.scalar(clip), graph.float('AddV2', [norm, graph.scalar(CLIP_EPSILON)])])
  return graph.float('Minimum', [factor, graph.scalar(1)])
}

export function addUpdate(
  graph: GraphBuilder,
  { optimizer, clip, weightDecay, isDecayDecoupled }: UpdateRule,
  pass: Pass,
): Update {
  const halfSquare = (tensor: Ref): Ref => graph.float('L2Loss', [tensor])
  const halfSquares = graph.total(Object.values(pass.gradients).map(halfSquare))
  const gate = finiteGate(
    graph,
    graph.total([pass.loss, halfSquares, ...pass.statistics.map(({ amount }) => halfSquare(amount))]),
  )
  const subtract = (handle: Ref, amount: Ref): Ref =>
    graph.node('AssignSubVariableOp', [handle, amount, after(gate.open)], { dtype: FLOAT })
  const waiting = (value: Ref, first: Ref): Ref => graph.float('Identity', [value, after(first)])

  const scalars = mapValues<string, number, Ref>({ learningRate: 0, ...optimizer.scalars(1, 0) }, () =>
    graph.placeholder([]),
  )
  const gatedScalars = mapValues(scalars, (scalar) => waiting(scalar, gate.open))
  const factor = clip === undefined ? undefined : clipFactor(graph, halfSquares, clip)
  const writes = pass.statistics.map(({ handle, amount }) => subtract(handle, amount))
  const slots: Update['slots'] = {}

  for (const [name, raw] of Object.entries(pass.gradients)) {
    const { handle, value, shape } = pass.variables[name]
    let gradient = factor ? graph.float('Mul', [raw, factor]) : raw
    if (weightDecay) {
      const decay = graph.float('Mul', [value, graph.scalar(weightDecay)])
      gradient = isDecayDecoupled
        ? waiting(gradient, subtract(handle, graph.float('Mul', [decay, scalars.learningRate])))
        : graph.float('AddV2', [gradient, decay])
    }
    const own = optimizer.slots.map((slot) => {
      const stored = (slots[slotName(name, slot)] = storeVariable(graph, slotName(name, slot), shape))
      return [slot, stored.handle] as const
    })
    writes.push(optimizer.inGraph(graph, handle, gradient, Object.fromEntries(own), gatedScalars))
  }

  const resets = Object.values(slots).map(({ handle, shape }) =>
    assign(graph, handle, graph.float('Fill', [graph.ints(shape), graph.scalar(0)])),
  )
  const applied = graph.float('Merge', [once(graph, [gate.open, ...writes]), once(graph, [gate.shut], 0)], {
    N: { int: 2 },
  })
  return { scalars, slots, reset: once(graph, resets), applied }
}
