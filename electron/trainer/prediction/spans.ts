// Answers and annotations as stretches of time, for each thing that a task can learn.
import { shortestFloat32 } from '#shared/csv'
import { toMicroseconds } from '#shared/prediction/clock'
import type { Span, Timeline } from '#shared/prediction/timeline'
import type { Target } from '#shared/runs/export'
import { rowOf } from '#shared/scores/predictions'
import { tabulate } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import { EMPTY_SET } from '../../datasets/labels/sets'
import type { Truth } from './answers'

export type Said = Omit<Span, 'onset' | 'duration'>

export interface Wording extends Pick<Timeline, 'shows' | 'names'> {
  answerOf(row: number): Said
  truthOf(truth: Truth): Said
}

function asSet(names: readonly string[], flags: ArrayLike<number>): Said {
  return { label: names.filter((_, label) => flags[label]).join(';') || EMPTY_SET, values: Array.from(flags) }
}

export function wordingFor({ settings, classes: names }: Target, answers: Answers): Wording {
  const { count, outputs } = answers
  const { learns, defaultFor, savedOutputs = [] } = specOf(settings)
  const { predicted } = tabulate(settings, answers).columns
  if (learns === 'classes') {
    return {
      shows: 'classes',
      names,
      answerOf: (row) => ({ label: names[predicted[row]], probability: rowOf(outputs, count, row)[predicted[row]] }),
      truthOf: ({ label }) => ({ label: label ?? undefined }),
    }
  }
  if (defaultFor === 'sets') {
    return {
      shows: 'sets',
      names,
      answerOf: (row) => asSet(names, rowOf(predicted, count, row)),
      truthOf: ({ targets = [] }) => asSet(names, targets),
    }
  }
  // A model that learns no labels is followed by its first output, such as its error.
  const shown = learns === 'targets' ? names : savedOutputs.slice(0, 1)
  return {
    shows: 'values',
    names: shown,
    answerOf: (row) => ({ values: Array.from(rowOf(outputs, count, row).subarray(0, shown.length), shortestFloat32) }),
    truthOf: ({ targets }) => ({ values: targets }),
  }
}

export const spanOf = (start: number, end: number, said: Said): Span => ({
  onset: toMicroseconds(start),
  duration: toMicroseconds(toMicroseconds(end) - toMicroseconds(start)),
  ...said,
})

export const roundedProbability = (probability: number): number => Number(probability.toFixed(4))

/** Times are rounded to microseconds, and those of a clock that counts from 1970 are not even that exact. */
const TOUCHING = 5e-6

const continues = (last: Span, next: Span): boolean =>
  last.label === next.label &&
  last.values?.join() === next.values?.join() &&
  last.duration > 0 &&
  Math.abs(last.onset + last.duration - next.onset) < TOUCHING

/** Joins neighbours that touch and say the same. Their probabilities are averaged by duration. */
export function joined(spans: readonly Span[]): Span[] {
  const runs: Span[] = []
  for (const span of spans) {
    const last = runs.at(-1)
    if (!last || !continues(last, span)) {
      runs.push({ ...span })
      continue
    }
    const duration = toMicroseconds(span.onset + span.duration - last.onset)
    if (last.probability !== undefined) {
      last.probability += (((span.probability ?? 0) - last.probability) * span.duration) / duration
    }
    last.duration = duration
  }
  for (const run of runs) run.probability &&= roundedProbability(run.probability)
  return runs
}
