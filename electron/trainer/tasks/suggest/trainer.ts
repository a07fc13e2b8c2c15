import { range } from '#shared/arrays'
import type { Random } from '#shared/random'
import { END } from '#shared/samples/conversations'
import type { Reach } from '../../../datasets/conversations/packing'
import type { Batch } from '../../engine/learner'
import type { ModelSettings, Problem } from '../graph'
import type { TaskTrainer } from '../trainer'
import { batchOfText } from './batch'
import { Suggesting } from './task'

const FEWEST_WORDS = 200

/** The most words of a turn and further turns, with which conversations are on average `length` tokens long. */
function sizesFor({ length }: Problem): { words: number; turns: number } {
  const words = Math.min(100, Math.max(10, length >> 1))
  return { words, turns: Math.max(4, Math.ceil((4 * length) / words)) }
}

/** Its reach is beyond the longest turn, so that some steps of the recurrences have no rows, as in a real run. */
function syntheticProblem(problem: Problem): Problem & { reach: Reach } {
  const { words, turns } = sizesFor(problem)
  const reach = { words: words + 6, turns: turns + 4, tokens: (turns + 2) * (words + 1) }
  return { ...problem, classes: Math.max(FEWEST_WORDS, problem.classes), reach }
}

function syntheticBatch({ model }: ModelSettings, problem: Problem, size: number, random: Random): Batch {
  const { words, turns } = sizesFor(problem)
  const { classes, reach } = syntheticProblem(problem)
  const upTo = (most: number): number => 1 + Math.floor(most * random.uniform())
  const turn = (): number[] => range(upTo(words)).map(() => END + upTo(classes - END - 1))
  const conversations = range(size).map(() => ({ turns: range(1 + upTo(turns)).map(turn) }))
  return batchOfText(model.name, conversations, reach)
}

export const suggestTrainer: TaskTrainer = {
  open(job, own) {
    const task = new Suggesting(job, own)
    task.saveVocabulary()
    return task
  },
  openForUse: (job, own) => new Suggesting(job, own),
  predict: async (job) => (await import('./predict')).predictTurns(job),
  export: async (job) => (await import('./export')).exportSteps(job),
  trial: { problem: syntheticProblem, batch: syntheticBatch },
}
