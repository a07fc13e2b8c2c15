// What was left out or filled in. A run has those counts only in its warnings, whichever release stored it.
import type { ScoredRun } from '../../runs/run'
import { sampleNoun } from '../words'
import { ofScored } from './clause'

interface Wording {
  code: string
  pattern: RegExp
  /** From the pattern's groups. `noun` is what the run's samples are. */
  words(found: string[], noun: string): string
}

const were = (count: string, noun: string): string => (count === '1' ? `1 ${noun} was` : `${count} ${noun}s were`)

const WORDINGS: Wording[] = [
  {
    code: 'labels-left-out',
    pattern: /does not list them: (.*)\.$/s,
    words: ([labels], noun) =>
      `${noun}s with other labels were excluded: ${labels.replace(/"(.*?)" \(/g, '“$1” (n = ')}`,
  },
  {
    code: 'missing-values',
    pattern: /([\d,]+) samples? (?:is|are) left out/,
    words: ([count], noun) => `${were(count, noun)} excluded for missing values`,
  },
  {
    code: 'missing-values',
    pattern: /([\d,]+) values? (?:in ([\d,]+ samples?) )?(?:is|are) missing, and (set to 0|filled in)/,
    words: ([count, samples, done]) =>
      `${were(count, 'missing value')} ${done === 'set to 0' ? done : 'interpolated linearly'}${samples ? `, in ${samples}` : ''}`,
  },
  {
    code: 'unused-recordings',
    pattern: /([\d,]+) recordings? gives? no window/,
    words: ([count]) =>
      `${were(count, 'recording')} excluded as too short, or for lack of an annotation that held a window`,
  },
  {
    code: 'unused-annotations',
    pattern: /([\d,]+) annotations? gives? no window/,
    words: ([count]) => `${were(count, 'annotation')} excluded as too short, unlabelled or outside the recording`,
  },
  {
    code: 'bad-stretches',
    pattern: /([\d,]+) windows? that touch/,
    words: ([count]) => `${were(count, 'window')} excluded for overlapping a stretch marked as bad`,
  },
  {
    code: 'unlabelled-events',
    pattern: /([\d,]+) events? (?:is|are) left out/,
    words: ([count]) => `${were(count, 'event')} excluded for lack of a label`,
  },
  {
    code: 'unlabelled-recordings',
    pattern: /([\d,]+) recordings? (?:is|are) left out/,
    words: ([count]) => `${were(count, 'recording')} excluded for lack of a label`,
  },
  {
    code: 'conversations-left-out',
    pattern: /([\d,]+) conversations? (?:is|are) left out/,
    words: ([count]) => `${were(count, 'conversation')} excluded for having fewer than two turns`,
  },
  {
    code: 'conversations-left-out',
    pattern: /([\d,]+) empty turns?/,
    words: ([count]) => `${were(count, 'empty turn')} excluded`,
  },
  {
    code: 'left-out-of-training',
    pattern: /([\d,]+) samples? .* copy or overlap/s,
    words: ([count], noun) => `${were(count, noun)} excluded from training for copying or overlapping the test set`,
  },
  {
    code: 'left-out-of-training',
    pattern: /([\d,]+) samples? are of ([\d,]+ subjects?)/,
    words: ([count, subjects], noun) =>
      `${were(count, noun)} excluded from training, being of ${subjects} who also appeared in the test set`,
  },
]

/** The warnings of a second dataset begin with its title. */
const OTHER_DATASET = /^(?:The )?(test|target) set: /i

function excluding(run: ScoredRun, wording: Wording): string | undefined {
  const clauses = run.warnings.flatMap(({ code, message }) => {
    const found = code === wording.code && wording.pattern.exec(message)
    if (!found) return []
    const other = OTHER_DATASET.exec(message)?.[1].toLowerCase()
    return `${other ? `in the ${other} set, ` : ''}${wording.words(found.slice(1), sampleNoun(run))}`
  })
  return clauses.join('; ') || undefined
}

export const EXCLUSION_CLAUSES = WORDINGS.map((wording) => ofScored((run) => excluding(run, wording)))
