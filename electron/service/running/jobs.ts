import { shapeOf } from '#shared/samples/dataset'
import type { Adaptation, FoldJob, JobData, SavedCheckpoint } from '#shared/api/trainer'
import { groupsPath, labelsPath, signalsPath } from '../../datasets/cache'
import { nativeFor, type NativeRecord } from '../../runtime/native'
import { readPruningThreshold, type StoredFold } from '../../store/tables/folds'
import { readRecord, type RunRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { domainsOfRun } from '../tasks/adapt/adaptation'
import { codeOfRun } from '../planning/own-code'

function adaptationOf(workspace: Workspace, record: RunRecord): Adaptation {
  const target = record.target ?? record.test
  const domains = domainsOfRun(record)
  const sides = [record.data, target ?? record.data].map(({ fingerprint, groups }, side) => ({
    groups: groups > 0 ? groupsPath(workspace.datasetFolder(fingerprint)) : null,
    codes: domains?.codes[side] ?? [],
  }))
  return {
    target: target && signalsPath(workspace.datasetFolder(target.fingerprint)),
    domains: domains ? { count: domains.count, sides } : null,
  }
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
    adaptation: settings.task === 'adapt' ? adaptationOf(workspace, record) : null,
    code: codeOfRun(workspace, run, record),
    data: pathsOf('data', data.fingerprint),
    test: test && pathsOf('test', test.fingerprint),
    checkpoints,
    pruning: readPruningThreshold(workspace.db, run, fold.index),
    native: nativeFor(native),
  }
}
