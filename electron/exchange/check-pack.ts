// Whether an unpacked run's files agree with its manifest, so that nothing later trips over them.
import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, type ScoredPart } from '#shared/api/trainer'
import { keysOf, sum, tally } from '#shared/arrays'
import { CODE_FILE } from '#shared/runs/code'
import { Role } from '#shared/samples/splits/roles'
import type { FoldSizes } from '#shared/scheduling/work'
import { countOf, type Scores } from '#shared/scores/scores'
import { specOf } from '#shared/tasks/index'
import { checksumOfTargets, readSaid } from '../datasets/answers'
import { readLabelling } from '../datasets/cache'
import { sha256OfFile } from '../files/disk'
import { readNpy } from '../files/npy'
import { POINT_BYTES, PointView } from '../files/points'
import { readHistogramFile, readLanes } from './bulk'
import { PACK_FILES, type Manifest } from './manifest'

type Scored = Exclude<Manifest['made'], { kind: 'logs' }>

function must(holds: boolean, what: string): void {
  if (!holds) throw new Error(what)
}

const areCodes = (codes: Int32Array | Uint8Array, length: number, size: number): boolean =>
  codes.length === length && codes.every((code) => code >= 0 && code < size)

function checkLabelling(folder: string, { record }: Scored): void {
  for (const part of ['data', 'test'] as const) {
    const dataset = record[part]
    if (!dataset) continue
    const { labels, groups, units, inner, targets } = readLabelling(join(folder, part))
    const targetCount =
      specOf(record.settings).learns === 'targets' ? dataset.samples * record.classes.length : undefined
    must(
      targets?.length === targetCount && checksumOfTargets({ targets }) === dataset.targetsSha256,
      `${part}/targets.npy does not fit`,
    )
    must(areCodes(labels, dataset.samples, record.classes.length), `${part}/labels.npy does not fit`)
    must(!units || areCodes(units, dataset.samples, dataset.samples), `${part}/units.npy does not fit`)
    must(!inner || areCodes(inner, dataset.samples, dataset.samples), `${part}/inner.npy does not fit`)
    must(
      !groups || areCodes(groups, dataset.samples, record.groupNames[part].length),
      `${part}/groups.npy does not fit`,
    )
  }
}

export function doRolesFit(foldFolder: string, samples: number, sizes: FoldSizes): boolean {
  const roles = readNpy(join(foldFolder, FOLD_FILES.roles), '|u1')
  if (!areCodes(roles, samples, Object.keys(Role).length)) return false
  const counts = tally(roles, Object.keys(Role).length)
  return (
    counts[Role.train] === sizes.train &&
    counts[Role.validation] === sizes.validation &&
    counts[Role.test] === sizes.heldOut
  )
}

function checkScores({ settings, classes }: Scored['record'], scores: Scores, scored: number, samples: number): void {
  const { totals } = specOf(settings)
  must(
    countOf(scores) === scored && (totals?.fit(scores, scored, classes.length) ?? scores.metrics !== undefined),
    'the scores do not fit',
  )
  must(scores.cases?.every(({ sample }) => sample < samples) ?? true, 'the cases do not fit')
}

function checkPredictions(folder: string, record: Scored['record'], part: ScoredPart, scored: number): void {
  const { outputs, predicted } = readSaid(folder, part, record)
  const { length } = record.classes
  must(!predicted || areCodes(predicted, scored, length), 'the predictions do not fit')
  const width = outputs.length / scored
  const hasItsWidth = Number.isInteger(width) && specOf(record.settings).savesWidth(width, length)
  must(
    (hasItsWidth || (width === 0 && predicted !== undefined)) && outputs.every(Number.isFinite),
    'the predictions do not fit',
  )
}

export function checkFold(
  folder: string,
  made: Scored,
  { plan: { sizes }, result, status }: Manifest['folds'][number],
): void {
  const { data, test } = made.record
  must(doRolesFit(folder, data.samples, sizes), 'the roles do not fit')
  must(sizes.test === (test?.samples ?? 0) && sizes.train > 0, 'the sizes of a fold do not fit')
  // A fold that is being done again keeps its earlier result.
  must(status !== 'finished' || result !== null, 'a fold has a state that does not fit its result')
  if (!result) return

  must(
    test
      ? result.scores.test !== undefined
      : !result.scores.test && Boolean(result.scores.heldOut) === sizes.heldOut > 0,
    'a fold lacks its scores',
  )
  const counts = { heldOut: sizes.heldOut, test: sizes.test, inner: sizes.validation }
  for (const part of keysOf(counts)) {
    const scores = result.scores[part]
    if (!scores) continue
    checkScores(made.record, scores, counts[part], (part === 'test' && test ? test : data).samples)
    if (part !== 'inner') checkPredictions(folder, made.record, part, counts[part])
  }
  if (made.kind === 'trained') {
    must(
      sha256OfFile(join(folder, FOLD_FILES.weights)) === result.weightsSha256,
      'the weights do not match their checksum',
    )
    must(existsSync(join(folder, FOLD_FILES.preprocess)), 'the preprocessing is missing')
  }
}

/** The curves and the histograms. */
export function checkBulk(folder: string, { lanes, folds, made }: Manifest): void {
  const path = join(folder, PACK_FILES.points)
  must(statSync(path).size === POINT_BYTES * sum(lanes.map(({ count }) => count)), 'the curves do not fit')
  must(new Set(lanes.map(({ series, fold }) => `${fold} ${series}`)).size === lanes.length, 'a curve is there twice')
  must(made.kind === 'logs' || lanes.every(({ fold }) => fold < folds.length), 'a curve has no fold')
  for (const { bytes } of readLanes(path, lanes)) {
    const view = new PointView(bytes)
    for (let index = 1; index < view.length; index++) {
      must(view.step(index) >= view.step(index - 1), 'a curve goes backwards')
    }
  }
  for (const { fold } of readHistogramFile(join(folder, PACK_FILES.histograms))) {
    must(fold < folds.length, 'a histogram has no fold')
  }
}

/** Where a run's files are, and those of its curves and histograms. */
export type PackFolders = Record<'run' | 'bulk', string>

/** Throws what does not fit. */
export function checkPack(folders: PackFolders, manifest: Manifest): void {
  const { made, folds, checkpoints } = manifest
  must((made.kind === 'logs') === (folds.length === 0), 'the folds do not fit')
  must(
    checkpoints.every(({ fold }) => fold < folds.length),
    'a checkpoint has no fold',
  )
  must(
    new Set(checkpoints.map(({ fold, sha256 }) => `${fold} ${sha256}`)).size === checkpoints.length,
    'a checkpoint is there twice',
  )
  if (made.kind !== 'logs') {
    checkLabelling(folders.run, made)
    folds.forEach((fold, index) => checkFold(join(folders.run, 'folds', String(index)), made, fold))
  }
  const code = made.kind === 'trained' ? made.record.code : undefined
  if (code) must(sha256OfFile(join(folders.run, CODE_FILE)) === code.sha256, 'the code does not match its checksum')
  checkBulk(folders.bulk, manifest)
}
