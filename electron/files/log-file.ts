// The workspace's log of faults, with their stacks. Each run has a log of its own in the database.
import { appendFileSync, mkdirSync, renameSync, statSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { messageOf, toFailure, traceOfFailure } from '#shared/errors'

export type Log = (text: string) => void

const MOST_BYTES = 2 ** 20
const LONGEST_ENTRY = 8000

export const logPathIn = (workspace: string): string => join(workspace, 'logs', 'foldwise.log')

/** A full file becomes the one before, so there are never more than two. */
export const logTo =
  (path: string): Log =>
  (text) => {
    try {
      mkdirSync(dirname(path), { recursive: true })
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MOST_BYTES) renameSync(path, `${path}.1`)
      appendFileSync(path, `${new Date().toISOString()} ${text.slice(0, LONGEST_ENTRY).replaceAll('\n', '\n  ')}\n`)
    } catch (error) {
      console.error(`Foldwise could not write to its log: ${messageOf(error)}`)
    }
  }

export const logFault = (log: Log, what: string, error: unknown): void =>
  log(`${what}: ${traceOfFailure(toFailure(error))}`)
