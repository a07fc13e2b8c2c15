import type { AdapterKind } from '#shared/api/adapters'
import type { FoldJob, JobData, SavedCheckpoint } from '#shared/api/trainer'
import { hasSlurmGpus } from '#shared/experiment/machine'
import type { Settings } from '#shared/experiment/schema'
import type { Runtime } from '#shared/runs/record'
import { shapeOf } from '#shared/samples/dataset'
import { labelsPath, signalsPath } from '../../datasets/cache'
import { nativeFor, type NativeRecord } from '../../runtime/native'
import { readPruningThreshold, type StoredFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { codeOfRun } from '../planning/own-code'
import { taskServices } from '../tasks'

/** A fold never slips from a GPU to software, which would take days. */
function adapterFor({ backend, device, on }: Runtime, settings: Settings): AdapterKind | undefined {
  if (backend !== 'webgpu') return undefined
  if (on === 'slurm') return hasSlurmGpus(settings) ? 'hardware' : 'any'
  return device === 'gpu' ? 'hardware' : 'software'
}

export function jobFor(
  workspace: Workspace,
  run: string,
  fold: StoredFold,
  checkpoints: SavedCheckpoint[],
  native: NativeRecord | null,
): FoldJob {
  const record = readRecord(workspace.db, run)
  const { settings, classes, data, test } = record
  const pathsOf = (part: 'data' | 'test', fingerprint: string): JobData => ({
    folder: workspace.datasetFolder(fingerprint),
    signals: signalsPath(workspace.datasetFolder(fingerprint)),
    labels: labelsPath(workspace.labellingFolder(run, part)),
  })
  return {
    folder: workspace.foldFolder(run, fold.index),
    repeat: fold.repeat,
    fold: fold.fold,
    settings,
    classes,
    facts: {
      ...shapeOf(data),
      rate: data.rate,
      unfiltered: data.unfiltered,
      volumes: data.volumes,
      conversations: data.conversations,
    },
    adaptation: taskServices[settings.task].adaptation?.(workspace, record) ?? null,
    code: codeOfRun(workspace, run, record),
    data: pathsOf('data', data.fingerprint),
    test: test && pathsOf('test', test.fingerprint),
    checkpoints,
    pruning: readPruningThreshold(workspace.db, run, fold.index),
    native: nativeFor(native),
    adapter: adapterFor(record.runtime, settings),
  }
}
