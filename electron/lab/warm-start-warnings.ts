// Whether a warm start's source has seen what this run will score, or means something else by its inputs and outputs.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Warning } from '#shared/dataset'
import { listSome, plural } from '#shared/format'
import type { WarmStartReport } from '#shared/run'
import { samplesIn } from '#shared/splits/roles'
import { FOLD_FILES } from '#shared/trainer'
import { readIndex } from '../datasets/cache'
import { readNpy } from '../files/npy'
import { readFolds } from '../store/folds'
import { readRecord, type Origin } from '../store/records'
import type { Workspace } from '../store/workspace'
import type { Source, Target } from './warm-start'

/** The samples and subjects that a fold was trained or chosen on, if its run is still here. */
function learntBy(
  workspace: Workspace,
  { run, fold }: Origin,
): { hashes: Set<number>; groups: Set<string> } | undefined {
  const rolesFile = join(workspace.foldFolder(run, fold), FOLD_FILES.roles)
  if (!existsSync(rolesFile) || readFolds(workspace.db, run).length === 0) return undefined
  const { data, groupNames } = readRecord(workspace.db, run)
  // A run that came in a pack may be here without its dataset.
  if (!existsSync(workspace.datasetFolder(data.fingerprint))) return undefined
  const [{ hashes, groups }, roles] = [readIndex(workspace.datasetFolder(data.fingerprint)), readNpy(rolesFile, '|u1')]
  const samples = [...samplesIn(roles, 'train'), ...samplesIn(roles, 'validation')]
  return {
    hashes: new Set(samples.map((sample) => hashes[sample])),
    groups: new Set(groups ? samples.map((sample) => groupNames.data[groups[sample]]) : []),
  }
}

function* leakWarnings(
  workspace: Workspace,
  sources: readonly Source[],
  { splits, data, test }: Target,
): Generator<Warning> {
  const [samples, subjects] = [new Set<number>(), new Set<string>()]
  let isUnknown = false
  splits.forEach(({ roles }, index) => {
    const scored = [
      { dataset: data, own: samplesIn(roles, 'test') },
      ...(test ? [{ dataset: test, own: [...test.index.labels.keys()] }] : []),
    ]
    const lineage = sources[index].origins.map((origin) => learntBy(workspace, origin))
    isUnknown ||= lineage.length === 0 || lineage.includes(undefined)
    for (const learnt of lineage.filter((known) => known !== undefined)) {
      for (const {
        dataset: {
          index: { hashes, groups },
          groups: names,
        },
        own,
      } of scored) {
        for (const sample of own) {
          if (learnt.hashes.has(hashes[sample])) samples.add(hashes[sample])
          if (groups && learnt.groups.has(names[groups[sample]].name)) subjects.add(names[groups[sample]].name)
        }
      }
    }
  })
  if (samples.size > 0) {
    const message = `The starting weights were trained on ${plural(samples.size, 'sample')} that this run holds out, so its score will be too good. Start from a run with the same folds, or on other data.`
    yield { code: 'warm-start-leak', message }
  } else if (subjects.size > 0) {
    const message = `The starting weights were trained on groups with the same names as ones that this run holds out (${listSome([...subjects])}). If they are the same subjects, the score will be too good.`
    yield { code: 'warm-start-shares-groups', message }
  } else if (isUnknown) {
    const message =
      'Foldwise cannot tell what the starting weights were trained on. If that included samples that this run holds out, its score will be too good.'
    yield { code: 'warm-start-unknown', message }
  }
}

function* meaningWarnings(
  { db }: Workspace,
  { run }: Origin,
  { loaded }: WarmStartReport,
  { settings, classes }: Target,
): Generator<Warning> {
  const source = readRecord(db, run)
  if (loaded.includes('head.kernel') && JSON.stringify(source.classes) !== JSON.stringify(classes)) {
    const message = `The last layer is loaded, but its outputs stood for other classes (${listSome(source.classes)}). List head in warmStart.exclude to start it afresh.`
    yield { code: 'warm-start-classes', message }
  }
  const [theirs, ours] = [source.settings, settings].map(({ preprocess }) => preprocess.normalize)
  if (theirs !== ours) {
    yield {
      code: 'warm-start-normalisation',
      message: `The starting weights were trained with normalisation ${theirs}, and this run uses ${ours}.`,
    }
  }
}

export function* warmStartWarnings(
  workspace: Workspace,
  sources: readonly Source[],
  report: WarmStartReport,
  target: Target,
): Generator<Warning> {
  yield* leakWarnings(workspace, sources, target)
  const origin = sources[0].origins.at(0)
  if (origin) yield* meaningWarnings(workspace, origin, report, target)
  const frozenAtRandom = report.frozen.filter((name) => !report.loaded.includes(name))
  if (frozenAtRandom.length > 0) {
    yield {
      code: 'frozen-at-random',
      message: `Frozen without being loaded, so they stay at their random start: ${listSome(frozenAtRandom)}.`,
    }
  }
}
