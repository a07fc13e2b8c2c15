// A folder of folds and prepared samples, for programs in any language.
import { formatCount, plural } from '../format'
import { listOf } from '../report/words'
import type { Warning } from '../samples/dataset'
import type { TaskName } from '../tasks'

export const WINDOWS_FILES = {
  description: 'windows.json',
  experiment: 'experiment.yaml',
  splits: 'splits.csv',
  samples: 'samples.csv',
  signals: 'signals.npy',
  labels: 'labels.npy',
  subjects: 'subjects.npy',
} as const

/** One dataset's files. */
export interface WrittenPart {
  /** From the folder; empty for the folder itself. */
  folder: '' | 'test' | 'target'
  samples: number
  /** Of signals.npy, if that was written. */
  shape: number[] | null
  /** What the numbers in subjects.npy stand for. */
  subjects: string[]
}

/** The folder's windows.json. */
export interface Windows {
  foldwise: string
  task: TaskName
  parts: WrittenPart[]
  /** What the numbers in labels.npy stand for or, for a task that learns targets, its columns. */
  classes: string[]
  channelNames: string[] | null
  /** In Hz, before any spectrum. */
  samplingRate: number | null
  /** In splits.csv, over all repeats. */
  folds: number
  /** The one fold, counting from 0 over all repeats, that the folder is for. */
  fold: number | null
  /** What was done to the samples after they were read, in order. */
  applied: string[]
  /** What a run of the experiment would do to them besides. */
  notApplied: string[]
  warnings: Warning[]
}

export type WrittenWindows = Windows & { path: string }

const PART_WORDS: Record<WrittenPart['folder'], string> = {
  '': '',
  test: ' of the fixed test set',
  target: ' of the target set',
}

/** A line for each thing that whoever uses the folder has to know. */
export function describeWindows({ path, parts, folds, fold, applied, notApplied }: WrittenWindows): string[] {
  const which = fold === null ? plural(folds, 'fold') : `fold ${fold} (counting from 0)`
  const arrays = parts.flatMap(({ folder, shape }) =>
    shape ? `${shape.map(formatCount).join(' x ')} values${PART_WORDS[folder]}` : [],
  )
  return [
    `Wrote ${listOf([which, ...arrays])} to ${path}.`,
    arrays.length > 0 && `Applied: ${applied.join('; ') || 'nothing, so the values are as they were read'}.`,
    notApplied.length > 0 && `Not applied: ${notApplied.join('; ')}.`,
  ].filter((line) => typeof line === 'string')
}
