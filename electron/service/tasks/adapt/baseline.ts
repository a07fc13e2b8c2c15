// The source-only twin of an adapted run.
import { isDeepStrictEqual } from 'node:util'
import { InputError } from '#shared/errors'
import { parseSettled } from '#shared/experiment/parse'
import type { Experiment } from '#shared/experiment/schema'
import { isActive } from '#shared/runs/run'
import { findRunsLike, readRecord } from '../../../store/tables/records'
import { readSummary } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import { isReadable } from '../../results/results'

/** The same model, head, folds and seed, with no target and no domain head. */
export function baselineOf(workspace: Workspace, id: string): Experiment {
  const { name } = readSummary(workspace.db, id)
  const { settings, code } = readRecord(workspace.db, id)
  if (settings.task !== 'adapt') throw new InputError(`Run ${id} adapts to nothing, so it has no source-only baseline.`)
  const changed = {
    task: 'classify',
    adapt: undefined,
    name: `Source only: ${name.replace(' adapted on ', ' on ').slice(0, 180)}`,
    code: code && workspace.codePath(id),
  }
  return parseSettled({ ...settings, ...changed })
}

/** What decides a score, as it is stored: not the run's name, nor where it runs or its files lie. */
function recipeOf({ name, runtime, slurm, checkpoints, code, data, ...settings }: Experiment): unknown {
  const { path, test, ...reading } = data
  return JSON.parse(JSON.stringify({ ...settings, reading }))
}

/** It is known by its settings, so runs that differ only in how they adapt share one. A finished one goes first. */
export function findBaseline(workspace: Workspace, id: string): string | undefined {
  const { db } = workspace
  const recipe = recipeOf(baselineOf(workspace, id))
  const { code } = readRecord(db, id)

  function isTwin(other: string): boolean {
    if (!isReadable(db, other)) return false
    const record = readRecord(db, other)
    return !record.refit && record.code?.sha256 === code?.sha256 && isDeepStrictEqual(recipeOf(record.settings), recipe)
  }

  const twins = findRunsLike(db, id)
    .filter(isTwin)
    .map((twin) => readSummary(db, twin))
  const readiest = twins.find(({ status }) => status === 'finished') ?? twins.find(({ status }) => isActive(status))
  return (readiest ?? twins.at(0))?.id
}
