// Any model with synthetic batches that fit it, for trials that time a model or compare two ways of computing it.
import { product } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import type { Node, Trace } from './engine/ir'
import type { Batch } from './engine/learner'
import type { OwnCode } from './own/own-code'
import { taskTrainers } from './tasks'
import type { ModelSettings, Problem } from './tasks/graph'
import { traceTask } from './tasks/traces'

function valuesFor({ shape, attributes: { name, draw } }: Node<'input'>, size: number, random: Random): Float32Array {
  const values = new Float32Array(product(shape.with(0, size)))
  if (draw) return values.map(() => draw(random))
  if (name === 'signal') return values.map(() => random.normal())
  if (!/target$/i.test(name) || shape.length === 1) return values.fill(1)
  const classes = shape[shape.length - 1]
  for (let row = 0; row < values.length; row += classes) values[row + Math.floor(classes * random.uniform())] = 1
  return values
}

export interface Synthetic {
  trace: Trace
  batchOf: (size: number, seed?: number) => Batch
}

export function synthetic(settings: ModelSettings, given: Problem, code?: OwnCode): Synthetic {
  const { trial } = taskTrainers[settings.task]
  const trace = traceTask(settings, trial?.problem(given) ?? given, code)
  function batchOf(size: number, seed = 0): Batch {
    const random = randomFor('synthetic', seed)
    const own = trial?.batch(settings, given, size, random)
    const needed = own ? trace.inputs.filter(({ attributes }) => attributes.draw) : trace.inputs
    const made = needed.map((input) => [input.attributes.name, valuesFor(input, own?.size ?? size, random)] as const)
    return { size, ...own, inputs: { ...own?.inputs, ...Object.fromEntries(made) } }
  }
  return { trace, batchOf }
}
