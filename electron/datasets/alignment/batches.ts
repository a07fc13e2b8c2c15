// Which samples are aligned together.
import { fewestSamplesFor, type Alignment } from '#shared/alignment/alignment'
import { alignmentTitle } from '#shared/alignment/words'
import { listSome, plural, quote } from '#shared/format'
import type { SampleShape } from '#shared/samples/dataset'

export type Occasion = Partial<Record<Alignment['by'], string>>

export interface Batch {
  /** Empty where nothing names it. */
  name: string
  samples: number[]
}

/** Sessions and recordings lie within subjects, since `run 1` is everyone's. */
const PARTS: Record<Alignment['by'], Alignment['by'][]> = {
  subject: ['subject'],
  session: ['subject', 'session'],
  recording: ['subject', 'session', 'recording'],
}

/** In the order of their first samples. Those of which the data says nothing are one batch. */
export function batchesOf(count: number, by: Alignment['by'], occasionOf: (sample: number) => Occasion): Batch[] {
  const batches = new Map<string, Batch>()
  for (let sample = 0; sample < count; sample++) {
    const occasion = occasionOf(sample)
    const names = PARTS[by].map((part) => occasion[part])
    const key = JSON.stringify(names)
    const batch = batches.get(key) ?? { name: [...new Set(names.filter(Boolean))].join(' / '), samples: [] }
    batches.set(key, batch)
    batch.samples.push(sample)
  }
  return [...batches.values()]
}

export const listBatches = (batches: readonly Batch[]): string =>
  listSome(
    batches.map(({ name, samples }) => `${name ? quote(name) : 'the data'} has ${plural(samples.length, 'sample')}`),
  )

/** Undefined if every batch is large enough to estimate its alignment from. */
export function whyTooSmall(batches: readonly Batch[], alignment: Alignment, shape: SampleShape): string | undefined {
  const fewest = fewestSamplesFor(alignment, shape)
  const small = batches.filter(({ samples }) => samples.length < fewest)
  if (small.length === 0) return undefined
  return `${alignmentTitle(alignment)} needs at least ${fewest} samples of each ${alignment.by} to estimate from, and ${listBatches(small)}.`
}
