// Why a workspace, or a run in it, cannot be opened, and what to do.
import { damagedEntry } from '#shared/describe'
import { InputError } from '#shared/errors'
import { plural } from '#shared/format'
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

export const notWritable = ({ path }: Layout, obstacle: string): Error =>
  new InputError(
    `The workspace ${path} cannot be used: ${obstacle}. Mend that, or copy it elsewhere and set FOLDWISE_HOME to the copy.`,
  )

/** JSON from one of a run's rows. */
export function parseStored<Value>(id: string, text: string): Value {
  try {
    return JSON.parse(text) as Value
  } catch {
    throw new InputError(damagedEntry(id))
  }
}
