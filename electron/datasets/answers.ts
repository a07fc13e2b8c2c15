// The files that say, for a part of a fold, what the truth is and what a model has made of it.
import { join } from 'node:path'
import { FOLD_FILES, type ScoredPart } from '#shared/api/trainer'
import { selectFrom } from '#shared/scores/predictions'
import { hasClasses, specOf, type TaskName } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import { bytesOf, sha256Of } from '../files/disk'
import { readNpy } from '../files/npy'
import type { Labelling } from './cache'

export type Truth = Pick<Answers, 'count' | 'names' | 'labels' | 'targets'>

export const truthOfSamples = (
  { labels, targets }: Pick<Labelling, 'labels' | 'targets'>,
  samples: readonly number[],
  names: readonly string[],
): Truth => ({
  count: samples.length,
  names,
  labels: selectFrom(labels, labels.length, samples),
  targets: targets && selectFrom(targets, labels.length, samples),
})

/** `hasProbabilities` is only known of an import, and says whether it came with outputs. */
interface Maker {
  settings: { task: TaskName }

  hasProbabilities?: boolean
}

export function readSaid(
  foldFolder: string,
  part: ScoredPart,
  { settings, hasProbabilities }: Maker,
): Pick<Answers, 'outputs' | 'predicted'> {
  const hasOutputs = hasProbabilities ?? !specOf(settings).measuresCases
  const namesClasses = hasProbabilities !== undefined && hasClasses(settings)
  return {
    outputs: hasOutputs ? readNpy(join(foldFolder, FOLD_FILES[part]), '<f4') : new Float32Array(),
    predicted: namesClasses ? readNpy(join(foldFolder, FOLD_FILES.predicted), '<i4') : undefined,
  }
}

export const checksumOfTargets = ({ targets }: { targets?: Float64Array }): string | undefined =>
  targets && sha256Of([bytesOf(targets)])
