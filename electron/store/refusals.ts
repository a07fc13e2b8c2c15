// Why a workspace, or a run in it, cannot be opened, and what to do.
import { chainOf, failed, Fault, fromFailure, InputError, messageOf, type Outcome } from '#shared/errors'
import { plural } from '#shared/format'
import { damagedEntry } from '#shared/runs/describe'
import { codeOf, diskFullMessage, isDiskFull } from '../files/disk'
import type { Layout } from './layout'

/** The window offers the repair, so it has no use for the advice. */
const needsRepair = (fault: string, cause?: unknown): InputError =>
  new InputError(`${fault} Put a backup in its place, or run "repair" to rebuild it from the runs' folders.`, {
    code: 'damaged-database',
    formMessage: fault,
    cause,
  })

export const lostDatabase = ({ databasePath, runsFolder }: Layout, runs: number): Error =>
  needsRepair(`${databasePath} is missing or empty, but ${runsFolder} holds ${plural(runs, 'run')}.`)

export const damagedDatabase = (path: string, cause: unknown): Error =>
  needsRepair(`${path} is damaged (${messageOf(cause)}).`, cause)

export const damagedRun = (id: string, cause?: unknown): InputError =>
  new InputError(damagedEntry(id), { code: 'damaged-run', cause })

export const isCorruption = (error: unknown): boolean => /^SQLITE_(CORRUPT|NOTADB)/.test(codeOf(error) ?? '')

/** Any other error stays as it is. */
export const explainCorruption = (path: string, error: unknown): unknown =>
  isCorruption(error) ? damagedDatabase(path, error) : error

/** Says what a damaged database or a full disk means for the user, wherever in a call it was met. */
export function explainStorage({ path, databasePath }: Layout, outcome: Outcome<unknown>): Outcome<unknown> {
  if (outcome.ok || outcome.error.code !== 'internal') return outcome
  const error = fromFailure(outcome.error)
  const corruption = chainOf(error).find(isCorruption)
  if (corruption) return failed(damagedDatabase(databasePath, corruption))
  if (!chainOf(error).some(isDiskFull)) return outcome
  return failed(new Fault(diskFullMessage(path), { code: 'disk-full', cause: error }))
}

export const notWritable = ({ path }: Layout, obstacle: string): Error =>
  new InputError(
    `The workspace ${path} cannot be used: ${obstacle}. Mend that, or copy it elsewhere and set FOLDWISE_HOME to the copy.`,
  )

/** JSON from one of a run's rows: null, or else an object that has `key`. */
export function parseStored<Value>(id: string, text: string, key: string): Value {
  let value: unknown
  try {
    value = JSON.parse(text)
  } catch (error) {
    throw damagedRun(id, error)
  }
  if (value === null || (typeof value === 'object' && key in value)) return value as Value
  throw damagedRun(id)
}
