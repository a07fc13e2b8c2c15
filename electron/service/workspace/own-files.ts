// The files that Foldwise writes into a run's folder. Whatever else is there is the user's, and is never removed.
import { CHECKPOINT_FILE, FOLD_FILES } from '#shared/api/trainer'
import { CODE_FILE } from '#shared/runs/code'
import { FINDING_FILES } from '#shared/runs/findings'
import { TEXT_PREVIEWS } from '#shared/samples/conversations'
import { SEGMENT_FILES } from '#shared/samples/volumes'
import { RECONSTRUCTION_FILES } from '#shared/tasks/autoencode/reconstructions'
import { LABELLING_FILE } from '../../datasets/cache'
import { PACK_FILES } from '../../exchange/manifest'
import { isSpoolFile } from '../../process/spool'
import { LANES_FILE, RUN_COPY_FILE } from '../../store/layout'

const { checkpoints, spool, next, heldOut, test, members, weights, preprocess, ...others } = FOLD_FILES
const RESULTS: readonly string[] = [heldOut, test, members, weights, preprocess, RECONSTRUCTION_FILES.worst]
const OF_FOLD: readonly string[] = [
  ...Object.values(others),
  ...[RECONSTRUCTION_FILES.previews, SEGMENT_FILES.previews, SEGMENT_FILES.canvas, TEXT_PREVIEWS],
]
const OF_RUN: readonly string[] = [
  CODE_FILE,
  RUN_COPY_FILE,
  LANES_FILE,
  ...Object.values(FINDING_FILES),
  PACK_FILES.points,
  PACK_FILES.histograms,
  'data/',
  'test/',
  'folds/',
]
const MASKS = new RegExp(`^${SEGMENT_FILES.masks}/((held-out|test)-\\d+\\.npy)?$`)

/** By its path from a fold's folder, or from the one in which a newer result waits. */
export const isResultFile = (path: string): boolean => RESULTS.includes(path) || MASKS.test(path)

export function isFoldFile(path: string): boolean {
  const [, folder, rest] = /^([^/]+)\/(.*)$/.exec(path) ?? []
  if (folder === checkpoints) return rest === '' || CHECKPOINT_FILE.test(rest.replace(/\.pinned$/, ''))
  if (folder === spool) return rest === '' || isSpoolFile(rest)
  if (folder === next) return rest === '' || isResultFile(rest)
  return OF_FOLD.includes(path) || isResultFile(path)
}

export function isRunFile(path: string): boolean {
  const inFold = /^folds\/(?:0|[1-9]\d*)\/(.*)$/.exec(path)?.[1]
  if (inFold !== undefined) return inFold === '' || isFoldFile(inFold)
  return OF_RUN.includes(path) || LABELLING_FILE.test(path)
}
