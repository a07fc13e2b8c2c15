import { range } from '#shared/arrays'
import type { Random } from '#shared/random'
import { END } from '#shared/samples/conversations'
import type { Batch } from '../../engine/learner'
import type { ModelSettings } from '../graph'
import type { TaskTrainer } from '../trainer'
import { batchOfText } from './batch'
import { Suggesting } from './task'

/** Of the self-test. */
const WORDS = 200

/** Beyond the longest turn, so that some steps of the recurrences have no rows, as in a real run. */
const REACH = { words: 16, turns: 8, tokens: 64 }

function syntheticBatch({ model }: ModelSettings, size: number, random: Random): Batch {
  const upTo = (most: number): number => 1 + Math.floor(most * random.uniform())
  const turn = (): number[] => range(upTo(10)).map(() => END + upTo(WORDS - END - 1))
  return batchOfText(
    model.name,
    range(size).map(() => ({ turns: range(1 + upTo(4)).map(turn) })),
    REACH,
  )
}

export const suggestTrainer: TaskTrainer = {
  open: (job, own) => new Suggesting(job, own),
  predict: async (job) => (await import('./predict')).predictTurns(job),
  export: async (job) => (await import('./export')).exportSteps(job),
  trial: { problem: { classes: WORDS, reach: REACH }, batch: syntheticBatch },
}
