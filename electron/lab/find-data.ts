// Finds the very data that a run began with, for a resume or a rerun.
import { existsSync } from 'node:fs'
import { EXAMPLE_PATH } from '#shared/dataset'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import type { DataRecord } from '#shared/run'
import { isConverted } from '../datasets/cache'
import type { RunRecord } from '../store/records'
import { openDataset, type Part } from './open-data'
import type { Means } from './planner'

/** `told` has where the user says that a dataset is now. Returns the settings with the paths from now on, and what to log. */
export async function findDataAgain(
  means: Means,
  { settings, data, test, target }: RunRecord,
  told: Partial<Record<Part, string>>,
): Promise<{ found: Pick<Settings, 'data' | 'adapt'>; notes: string[] }> {
  const { workspace } = means
  const notes: string[] = []
  // Parts that share a file move together.
  const isOneFile = settings.data.test === settings.data.path
  const given = isOneFile ? { ...told, data: told.data ?? told.test, test: told.test ?? told.data } : told

  async function find(part: Part, known: DataRecord, stored: string, reading = settings): Promise<string> {
    const path = given[part] ?? stored
    const pointing = `Point to it with --${part}, or in the Resume dialog.`
    if (given[part] === undefined && path !== EXAMPLE_PATH && !existsSync(path)) {
      if (!isConverted(workspace.datasetFolder(known.fingerprint))) {
        throw new InputError(`${path} is no longer there. Has it moved? ${pointing}`)
      }
      notes.push(`${path} is no longer there, so the workspace's converted copy is used. If it has moved: ${pointing}`)
      return path
    }
    const { fingerprint, source } = await openDataset(means, reading, part, path)
    if (fingerprint !== known.fingerprint) {
      const prints = `Its fingerprint starts ${fingerprint.slice(0, 12)}, and the run's starts ${known.fingerprint.slice(0, 12)}.`
      throw new InputError(
        `${path} is not the data that this run began with. ${prints} Is the original elsewhere? ${pointing} Otherwise, start a new run.`,
      )
    }
    return source.path
  }

  if (given.test !== undefined && !test) throw new InputError('This run has no fixed test set.')
  if (given.target !== undefined && !target) throw new InputError('This run has no separate target set.')
  const found = { data: { ...settings.data, path: await find('data', data, settings.data.path) } }
  if (test && settings.data.test !== undefined) {
    found.data.test = await find('test', test, settings.data.test, { ...settings, ...found })
  }
  if (!target || settings.adapt?.target === undefined) return { found, notes }
  return {
    found: { ...found, adapt: { ...settings.adapt, target: await find('target', target, settings.adapt.target) } },
    notes,
  }
}
