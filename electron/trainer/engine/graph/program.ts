// Assembles one TensorFlow graph that trains, evaluates, and reads and writes one set of variables.
import { mapValues } from '#shared/arrays'
import type { Trace } from '../ir'
import { gradientOf, valueOf } from '../learner'
import type { UpdateRule } from '../optimizer'
import { GraphBuilder, type GraphNode, type Ref } from './builder'
import { hasCompiledOps } from './compiled/offer'
import type { Lowering } from './lowering'
import { Passes } from './passes'
import { mustAvoidWindowCopies, withoutWindowCopies } from './scratch'
import { ONE_TOWER, towersOn, type Towers } from './towers'
import { addUpdate, type Update } from './update'
import { storeVariable, type StoredVariable } from './variables'

type Refs = Record<string, Ref>

/** How a training step is laid out. Evaluation always uses the ops of an export, on the first device. */
export interface Layout extends Pick<Lowering, 'tunedFor'> {
  /** With two or more, each has a tower. */
  devices?: readonly string[]
}

export interface Program extends Update {
  nodes: readonly GraphNode[]
  inputs: Refs
  towers: Towers
  variables: Record<string, StoredVariable>
  /** Also each weight's value and gradient. */
  trainingOutputs: Refs
  inferenceOutputs: Refs
  gradients: Refs
  /** What a step would make of each running statistic. */
  nextStatistics: Refs
}

export function buildProgram(trace: Trace, rule: UpdateRule, { tunedFor, devices = [] }: Layout = {}): Program {
  const isForCpu = !devices.some((device) => device.includes('GPU'))
  const graph = new GraphBuilder(isForCpu, !isForCpu || devices.length > 1 || tunedFor !== undefined)
  const inputs = Object.fromEntries(
    trace.inputs.map(({ shape, attributes }) => [attributes.name, graph.placeholder(shape)]),
  )
  const variables = Object.fromEntries(
    trace.variables.map(({ shape, attributes: { name } }) => [name, storeVariable(graph, name, shape)]),
  )

  const amounts = new Map<string, Ref>()
  const lowering: Lowering = {
    graph,
    trace,
    training: false,
    source: (name) => (Object.hasOwn(inputs, name) ? inputs[name] : variables[name].value),
    subtractLater({ attributes: { name } }, amount) {
      const earlier = amounts.get(name)
      amounts.set(name, earlier ? graph.float('AddV2', [earlier, amount]) : amount)
    },
  }
  const outputsOf = (passes: Passes): Refs => mapValues(trace.outputs, (node) => passes.valueOf(node))
  const inferenceOutputs = outputsOf(new Passes(lowering))
  const towers = devices.length > 1 ? towersOn(graph, devices, inputs) : ONE_TOWER
  const isCompiled = tunedFor !== undefined && hasCompiledOps()
  const training = new Passes({ ...lowering, training: true, tunedFor, isCompiled }, towers)
  const trainingOutputs = outputsOf(training)
  const gradients = training.gradients()
  for (const [name, { value }] of Object.entries(variables)) trainingOutputs[valueOf(name)] = value
  for (const [name, gradient] of Object.entries(gradients)) trainingOutputs[gradientOf(name)] = gradient

  const statistics = [...amounts].map(([name, amount]) => ({ handle: variables[name].handle, amount }))
  const nextStatistics = Object.fromEntries(
    [...amounts].map(([name, amount]) => [name, graph.float('Sub', [variables[name].value, amount])]),
  )
  const update = addUpdate(graph, rule, { loss: trainingOutputs.loss, variables, gradients, statistics })
  const nodes = isForCpu && mustAvoidWindowCopies(trace) ? withoutWindowCopies(graph.nodes) : graph.nodes
  return { ...update, nodes, inputs, towers, variables, trainingOutputs, inferenceOutputs, gradients, nextStatistics }
}
