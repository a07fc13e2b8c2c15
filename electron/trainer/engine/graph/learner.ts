import type { Binding } from '../binding'
import type { Trace } from '../ir'
import {
  byName,
  shapeFor,
  type Arrays,
  type Batch,
  type Learner,
  type OptimizerState,
  type StepResult,
} from '../learner'
import type { UpdateRule } from '../optimizer'
import { buildProgram, type Layout, type Program } from './program'
import { Session, type Feed } from './session'
import type { StoredVariable } from './variables'

/** Forward, backward and update in one call to TensorFlow, with the weights staying inside it. */
export class GraphLearner implements Learner {
  private readonly program: Program
  private readonly session: Session
  private updates = 0

  constructor(
    binding: Binding,
    private readonly trace: Trace,
    private readonly rule: UpdateRule,
    start: Arrays,
    layout?: Layout,
  ) {
    this.program = buildProgram(trace, rule, layout)
    this.session = new Session(binding, this.program.nodes)
    this.session.run([], [this.program.reset])
    this.write(start)
  }

  step(batch: Batch, learningRate: number, outputs: readonly string[]): StepResult {
    const { program } = this
    const numbers = {
      ...(this.rule.isDecayDecoupled && { learningRate }),
      ...this.rule.optimizer.scalars(this.updates + 1, learningRate),
    }
    const scalars = Object.entries(numbers).map(([name, value]): Feed => ({
      ref: program.scalars[name],
      shape: [],
      values: Float32Array.of(value),
    }))
    const fetches = [program.applied, ...outputs.map((name) => program.trainingOutputs[name])]
    const [[applied], ...values] = this.session.run([...this.trainingFeeds(batch), ...scalars], fetches)
    this.updates += applied
    return { applied: applied === 1, outputs: byName(outputs, values) }
  }

  evaluate(batch: Batch, outputs: readonly string[]): Arrays {
    const fetches = outputs.map((name) => this.program.inferenceOutputs[name])
    return byName(outputs, this.session.run(this.feeds(batch), fetches))
  }

  gradients(batch: Batch): { loss: number; gradients: Arrays } {
    const { gradients, trainingOutputs } = this.program
    const [[loss], ...values] = this.session.run(this.trainingFeeds(batch), [
      trainingOutputs.loss,
      ...Object.values(gradients),
    ])
    return { loss, gradients: byName(Object.keys(gradients), values) }
  }

  statistics(batch: Batch): Arrays {
    const { nextStatistics } = this.program
    const values = this.session.run(this.trainingFeeds(batch), Object.values(nextStatistics))
    return byName(Object.keys(nextStatistics), values)
  }

  read(): Arrays {
    return this.fetch(this.program.variables)
  }

  write(values: Arrays): void {
    this.assign(this.program.variables, values)
  }

  readOptimizer(): OptimizerState {
    return { updates: this.updates, slots: this.fetch(this.program.slots) }
  }

  writeOptimizer({ updates, slots }: OptimizerState): void {
    this.updates = updates
    this.assign(this.program.slots, slots)
  }

  private fetch(stored: Record<string, StoredVariable>): Arrays {
    return byName(
      Object.keys(stored),
      this.session.run(
        [],
        Object.values(stored).map(({ value }) => value),
      ),
    )
  }

  private assign(stored: Record<string, StoredVariable>, values: Arrays): void {
    const targets = Object.keys(values).map((name) => ({ ...stored[name], values: values[name] }))
    this.session.run(
      targets.map(({ next, shape, values }) => ({ ref: next, shape, values })),
      targets.map(({ written }) => written),
    )
  }

  private trainingFeeds(batch: Batch): Feed[] {
    return [...this.feeds(batch), ...this.program.towers.feedsFor(batch)]
  }

  private feeds({ inputs }: Batch): Feed[] {
    return this.trace.inputs
      .filter(({ attributes }) => Object.hasOwn(inputs, attributes.name))
      .map(({ shape, attributes: { name } }) => ({
        ref: this.program.inputs[name],
        shape: shapeFor(shape, inputs[name]),
        values: inputs[name],
      }))
  }
}
