import type { Warning } from '#shared/samples/dataset'
import { LEAK_CODES } from '#shared/samples/leaks'
import { KNOWN_SUBJECTS } from '#shared/samples/splits/designs'

const OF_FOLDS = [
  'subjects-unknown',
  'one-subject',
  'one-episode',
  'left-out-of-training',
  ...LEAK_CODES.filter((code) => !code.startsWith('warm-start')),
  'rare-class',
  'uneven-coverage',
  KNOWN_SUBJECTS,
  'subjects-unscored',
  'values-missing',
  'values-unscored',
  'subjects-span-values',
  'order-assumed',
]

/** Those that are about the folds, and so hold whichever program uses them. */
export const warningsOfFolds = (warnings: readonly Warning[]): Warning[] =>
  warnings.filter(({ code }) => OF_FOLDS.includes(code))
