// Made-up batches that fit any trace, for trials that time a model or compare two ways of computing it.
import { product } from '#shared/arrays'
import { randomFor, type Random } from '#shared/random'
import type { Node, Trace } from './engine/ir'
import type { Batch } from './engine/learner'
import { taskTrainers } from './tasks'
import type { ModelSettings } from './tasks/graph'

function valuesFor({ shape, attributes: { name, draw } }: Node<'input'>, size: number, random: Random): Float32Array {
  const values = new Float32Array(product(shape.with(0, size)))
  if (draw) return values.map(() => draw(random))
  if (name === 'signal') return values.map(() => random.normal())
  if (!/target$/i.test(name) || shape.length === 1) return values.fill(1)
  const classes = shape[shape.length - 1]
  for (let row = 0; row < values.length; row += classes) values[row + Math.floor(classes * random.uniform())] = 1
  return values
}

export function syntheticBatch(settings: ModelSettings, { inputs }: Trace, size: number, seed = 0): Batch {
  const random = randomFor('synthetic', seed)
  const own = taskTrainers[settings.task].trial?.batch(settings, size, random)
  const needed = own ? inputs.filter(({ attributes }) => attributes.draw) : inputs
  const made = needed.map((input) => [input.attributes.name, valuesFor(input, own?.size ?? size, random)] as const)
  return { size, ...own, inputs: { ...own?.inputs, ...Object.fromEntries(made) } }
}
