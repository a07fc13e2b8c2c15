// Plans one call of a learner, for inputs of given sizes.
import { mapValues } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import type { Region } from '../../../gpu/calls'
import type { Node, Trace } from '../ir'
import { gradientOf, shapeFor, valueOf, type Arrays, type Batch } from '../learner'
import type { UpdateRule } from '../optimizer'
import { layOut, type Layout } from './layout'
import type { Lowering } from './lowering'
import { Passes } from './passes'
import { Plan } from './plan'
import type { State } from './state'
import { addUpdate, scalarsFor } from './update'
import { empty, type Tensor, type Value } from './value'

/** Each does what the one before does, and more. Only the last changes anything. */
export type Purpose = 'evaluate' | 'statistics' | 'gradients' | 'step'

/** Names among a step's inputs and outputs that no trace can have. */
export const SCALARS = ':scalars'
export const APPLIED = ':applied'

export interface Model {
  trace: Trace
  rule: UpdateRule
  state: State
  /** Puts numbers that never change on the GPU, once for each key. */
  constant(key: Node, values: ArrayLike<number>): Region
}

export interface Program extends Pick<Layout, 'dispatches' | 'scratch'> {
  feeds: { region: Region; from(inputs: Arrays): Float32Array }[]
  results: Record<string, Region>
}

interface Feed {
  tensor: Tensor
  from(inputs: Arrays): Float32Array
}

function given(inputs: Arrays, name: string): Float32Array {
  if (!Object.hasOwn(inputs, name)) throw new Error(`The batch has no input named ${name}.`)
  return inputs[name]
}

function loweringFor(model: Model, { size, inputs }: Batch, training: boolean, feeds: Feed[]): Lowering {
  const { trace, state } = model
  function fed(value: Value, from: Feed['from']): Value {
    feeds.push({ tensor: value.tensor, from })
    return value
  }
  return {
    plan: new Plan(),
    trace,
    training,
    source({ op, shape, attributes: { name } }) {
      if (op === 'variable') return empty(shape, lookUp(state.regions, name))
      // One that is absent may not be needed, as dropout's mask is not for inference.
      const own = Object.hasOwn(inputs, name) ? shapeFor(shape, inputs[name]) : shape.with(0, size)
      return fed(empty(own), (all) => given(all, name))
    },
    derive(input, shape, work) {
      if (input.op !== 'input') throw new Error(`Expected an input, got the result of ${input.op}.`)
      return fed(empty(shape), (all) => work(given(all, input.attributes.name)))
    },
    constant: (key, shape, values) => empty(shape, model.constant(key, values)),
    nextOf: (statistic) => empty(statistic.shape, state.nextStatistics.regionOf(statistic)),
  }
}

export function buildProgram(model: Model, purpose: Purpose, batch: Batch, wanted: readonly string[]): Program {
  const { trace, rule, state } = model
  const feeds: Feed[] = []
  const lowering = loweringFor(model, batch, purpose !== 'evaluate', feeds)
  const { plan } = lowering
  const passes = new Passes(lowering)
  const results: Record<string, Value> = {}

  // The loss and its gradients come first, so that what else is wanted cannot change how they are fused, nor their bits.
  const [loss] = purpose === 'evaluate' ? [] : passes.forward([trace.outputs.loss])
  if (purpose === 'gradients' || purpose === 'step') {
    passes.backward(trace.outputs.loss, state.learnt).forEach((gradient, index) => {
      const weight = state.learnt[index]
      const kept = plan.keepAt(gradient, state.training.gradients.regionOf(weight))
      if (wanted.includes(gradientOf(weight.attributes.name))) results[gradientOf(weight.attributes.name)] = kept
    })
  }
  const outputs = wanted.filter((name) => Object.hasOwn(trace.outputs, name))
  passes.forward(outputs.map((name) => trace.outputs[name])).forEach((value, index) => {
    results[outputs[index]] = value.tensor.home ? plan.copy(value) : plan.store(value)
  })
  for (const variable of trace.variables) {
    const name = valueOf(variable.attributes.name)
    if (wanted.includes(name)) results[name] = plan.copy(lowering.source(variable))
  }
  if (purpose === 'step') {
    const scalars = empty([Object.keys(scalarsFor(rule, 1, 0)).length])
    feeds.push({ tensor: scalars.tensor, from: (all) => all[SCALARS] })
    results[APPLIED] = addUpdate(plan, rule, state, loss, scalars)
  }

  const tensorsOf = (all: readonly { tensor: Tensor }[]): Tensor[] => all.map(({ tensor }) => tensor)
  const { dispatches, scratch, regions } = layOut(plan.kernels, tensorsOf(feeds), tensorsOf(Object.values(results)))
  return {
    dispatches,
    scratch,
    feeds: feeds
      .filter(({ tensor }) => regions.has(tensor))
      .map((feed) => ({ ...feed, region: lookUp(regions, feed.tensor) })),
    results: mapValues(results, ({ tensor }) => lookUp(regions, tensor)),
  }
}
