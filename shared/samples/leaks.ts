// A leak is a warning that makes the score itself too good. Only a setting can bring one about, and the score is marked.
import type { Warning } from './dataset'

export const LEAK_CODES = [
  'group-on-both-sides',
  'duplicates-across-folds',
  'overlap-across-folds',
  'neighbours-across-folds',
  'subject-ignored',
  'warm-start-leak',
  'warm-start-shares-groups',
]

export const leaksIn = (warnings: readonly Warning[]): Warning[] =>
  warnings.filter(({ code }) => LEAK_CODES.includes(code))

export const LEAK_MARK = 'leaky'

/** For a score in plain text. */
export const marked = (score: string, { leaks }: { leaks: readonly Warning[] }): string =>
  leaks.length > 0 ? `${score} (${LEAK_MARK})` : score
