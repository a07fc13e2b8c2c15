// Why a workspace, or a run in it, cannot be opened, and what to do.
import { damagedEntry } from '#shared/runs/describe'
import { InputError, messageOf } from '#shared/errors'
import { plural } from '#shared/format'
import { codeOf } from '../files/disk'
import type { Layout } from './layout'

/** The window offers the repair for these. */
export class NeedsRepair extends InputError {
  constructor(readonly fault: string) {
    super(`${fault} Put a backup in its place, or run "repair" to rebuild it from the runs' folders.`)
  }
}

export const lostDatabase = ({ databasePath, runsFolder }: Layout, runs: number): Error =>
  new NeedsRepair(`${databasePath} is missing or empty, but ${runsFolder} holds ${plural(runs, 'run')}.`)

export const damagedDatabase = (path: string, cause: string): Error => new NeedsRepair(`${path} is damaged (${cause}).`)

export const isCorruption = (error: unknown): boolean =>
  /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '') || /database disk image is malformed/.test(messageOf(error))

/** Any other error stays as it is. */
export const explainCorruption = (path: string, error: unknown): unknown =>
  isCorruption(error) ? damagedDatabase(path, messageOf(error)) : error

export const notWritable = ({ path }: Layout, obstacle: string): Error =>
  new InputError(
    `The workspace ${path} cannot be used: ${obstacle}. Mend that, or copy it elsewhere and set FOLDWISE_HOME to the copy.`,
  )

/** JSON from one of a run's rows: null, or else an object that has `key`. */
export function parseStored<Value>(id: string, text: string, key: string): Value {
  try {
    const value = JSON.parse(text) as object | null
    if (value === null || key in value) return value as Value
  } catch {
    // Refused below.
  }
  throw new InputError(damagedEntry(id))
}
