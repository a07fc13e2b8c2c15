// All that stays on the GPU from one step to the next.
import { lookUp } from '#shared/errors'
import { asVariable, learnsStatistics, trace as traceOf, trainableOf, type Trace, type Variable } from '../ir'
import { slotName } from '../learner'
import type { Optimizer } from '../optimizer'
import type { Region } from '../../../gpu/calls'
import { Bank } from './banks'

export interface Training {
  gradients: Bank
  slots: Record<string, Bank>
  /** By the names that checkpoints have. */
  slotRegions: Map<string, Region>
}

/** What training changes is what the loss depends on. A trace for use alone has no loss. */
function changedByTraining(trace: Trace): Record<'learnt' | 'statistics', Variable[]> {
  const { nodes } = traceOf('loss' in trace.outputs ? { loss: trace.outputs.loss } : {})
  const reached = new Set(nodes)
  return {
    learnt: trainableOf(trace).filter((weight) => reached.has(weight)),
    statistics: nodes.flatMap((node) =>
      node.op === 'batchNorm' && learnsStatistics(trace, node) ? node.inputs.slice(3).map(asVariable) : [],
    ),
  }
}

export class State {
  readonly learnt: Variable[]
  readonly weights: Bank
  /** The running statistics that training changes, and what the last pass would make of them. */
  readonly statistics: Bank
  readonly nextStatistics: Bank
  /** Of every variable, in the trace's order. */
  readonly regions: Map<string, Region>
  private made: Training | undefined

  constructor(
    trace: Trace,
    private readonly optimizer: Optimizer,
    private readonly allocate: (size: number) => number,
  ) {
    const { learnt, statistics } = changedByTraining(trace)
    this.learnt = learnt
    this.weights = new Bank(this.learnt, allocate)
    this.statistics = new Bank(statistics, allocate)
    this.nextStatistics = new Bank(statistics, allocate)
    const changing = new Set([...this.learnt, ...statistics])
    const fixed = new Bank(
      trace.variables.filter((variable) => !changing.has(variable)),
      allocate,
    )
    const all = new Map([fixed, this.weights, this.statistics].flatMap(({ regions }) => [...regions]))
    this.regions = new Map(trace.variables.map(({ attributes: { name } }) => [name, lookUp(all, name)]))
  }

  /** Made at first use, since predicting needs none of it. */
  get training(): Training {
    if (this.made) return this.made
    const bank = (): Bank => new Bank(this.learnt, this.allocate)
    const slots = Object.fromEntries(this.optimizer.slots.map((slot) => [slot, bank()]))
    const slotRegions = this.learnt.flatMap((weight) =>
      Object.entries(slots).map(
        ([slot, own]) => [slotName(weight.attributes.name, slot), own.regionOf(weight)] as const,
      ),
    )
    return (this.made = { gradients: bank(), slots, slotRegions: new Map(slotRegions) })
  }
}
