import type { Scalar, Tensor, Variable as TfVariable } from '@tensorflow/tfjs'
import { mapValues } from '#shared/arrays'
import { trainableOf, type Shape, type Trace } from '../ir'
import {
  gradientOf,
  slotName,
  valueOf,
  type Arrays,
  type Batch,
  type Learner,
  type OptimizerState,
  type StepResult,
} from '../learner'
import { CLIP_EPSILON, type UpdateRule } from '../optimizer'
import type { Tf } from './backend'
import { computer, inputTensors, scoped, valuesOf } from './rules'

type Tensors = Record<string, Tensor>

interface Pass {
  outputs: Arrays
  loss: number
  gradients: Tensors
  statistics: Arrays
}

/** One TF.js call an op: the reference for the traced graph, and the fallback where that cannot run. */
export class EagerLearner implements Learner {
  private readonly variables: Record<string, TfVariable> = {}
  private readonly slots: Record<string, TfVariable> = {}
  private updates = 0

  constructor(
    private readonly tf: Tf,
    private readonly trace: Trace,
    private readonly rule: UpdateRule,
    start: Arrays,
  ) {
    const zeros = (shape: Shape): TfVariable => tf.tidy(() => tf.variable(tf.zeros([...shape])))
    for (const { shape, attributes } of trace.variables) this.variables[attributes.name] = zeros(shape)
    for (const { shape, attributes } of trainableOf(trace)) {
      for (const slot of rule.optimizer.slots) this.slots[slotName(attributes.name, slot)] = zeros(shape)
    }
    this.write(start)
  }

  step(batch: Batch, learningRate: number, wanted: readonly string[]): StepResult {
    const { tf } = this
    return scoped(tf, () => {
      const { outputs, loss, gradients, statistics } = this.differentiate(
        batch,
        wanted.filter((name) => name in this.trace.outputs),
      )
      for (const [name, variable] of Object.entries(this.variables)) {
        if (wanted.includes(valueOf(name))) outputs[valueOf(name)] = valuesOf(variable)
        if (wanted.includes(gradientOf(name))) outputs[gradientOf(name)] = valuesOf(gradients[name])
      }
      const norm = Math.sqrt(
        valuesOf(tf.addN(Object.values(gradients).map((gradient) => tf.sum(tf.square(gradient)))))[0],
      )
      const applied =
        Number.isFinite(loss + norm) && Object.values(statistics).every((values) => values.every(Number.isFinite))
      if (applied) {
        this.update(gradients, norm, learningRate)
        this.write(statistics)
      }
      return { applied, outputs }
    })
  }

  evaluate(batch: Batch, outputs: readonly string[]): Arrays {
    return scoped(this.tf, () => mapValues(this.forward(batch, outputs, null), valuesOf))
  }

  gradients(batch: Batch): { loss: number; gradients: Arrays } {
    return scoped(this.tf, () => {
      const { loss, gradients } = this.differentiate(batch, [])
      return { loss, gradients: mapValues(gradients, valuesOf) }
    })
  }

  statistics(batch: Batch): Arrays {
    const statistics: Arrays = {}
    scoped(this.tf, () => void this.forward(batch, ['loss'], statistics))
    return statistics
  }

  read(): Arrays {
    return mapValues(this.variables, valuesOf)
  }

  write(values: Arrays): void {
    this.assign(this.variables, values)
  }

  readOptimizer(): OptimizerState {
    return { updates: this.updates, slots: mapValues(this.slots, valuesOf) }
  }

  writeOptimizer({ updates, slots }: OptimizerState): void {
    this.updates = updates
    this.assign(this.slots, slots)
  }

  private assign(variables: Record<string, TfVariable>, values: Arrays): void {
    scoped(this.tf, () => {
      for (const [name, array] of Object.entries(values)) {
        variables[name].assign(this.tf.tensor(array.slice(), variables[name].shape))
      }
    })
  }

  private update(gradients: Tensors, norm: number, learningRate: number): void {
    const { tf } = this
    const { optimizer, clip = Infinity, weightDecay, isDecayDecoupled } = this.rule
    const factor = Math.min(1, clip / (norm + CLIP_EPSILON))
    const scalars = optimizer.scalars(++this.updates, learningRate)
    for (const [name, raw] of Object.entries(gradients)) {
      let weight: Tensor = this.variables[name]
      let gradient = factor < 1 ? tf.mul(raw, factor) : raw
      if (weightDecay && isDecayDecoupled) weight = tf.mul(weight, 1 - learningRate * weightDecay)
      else if (weightDecay) gradient = tf.add(gradient, tf.mul(weight, weightDecay))
      const slots = Object.fromEntries(optimizer.slots.map((slot) => [slot, this.slots[slotName(name, slot)]]))
      const next = optimizer.eagerly(tf, weight, gradient, slots, scalars)
      this.variables[name].assign(next.weight)
      for (const slot of optimizer.slots) slots[slot].assign(next.slots[slot])
    }
  }

  private differentiate(batch: Batch, wanted: readonly string[]): Pass {
    const names = trainableOf(this.trace).map(({ attributes }) => attributes.name)
    const statistics: Arrays = {}
    let outputs: Arrays = {}
    const { value, grads } = this.tf.variableGrads(
      () => {
        const tensors = this.forward(batch, [...wanted, 'loss'], statistics)
        outputs = Object.fromEntries(wanted.map((name) => [name, valuesOf(tensors[name])]))
        return tensors.loss as Scalar
      },
      names.map((name) => this.variables[name]),
    )
    const gradients = Object.fromEntries(names.map((name) => [name, grads[this.variables[name].name]]))
    return { outputs, loss: valuesOf(value)[0], gradients, statistics }
  }

  /** Runs in training mode when given somewhere to put the next running statistics. */
  private forward(batch: Batch, outputs: readonly string[], statistics: Arrays | null): Tensors {
    const { tf, trace } = this
    const sources: Tensors = { ...this.variables, ...inputTensors(tf, trace, batch) }
    const compute = computer({
      tf,
      trace,
      training: statistics !== null,
      source: (name) => sources[name],
      assignLater({ attributes }, value) {
        if (statistics) statistics[attributes.name] = valuesOf(value)
      },
    })
    return Object.fromEntries(outputs.map((name) => [name, compute(trace.outputs[name])]))
  }
}
