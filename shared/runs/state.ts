// The one word for where a run, a sweep or a fold stands, in the window and in a terminal. JSON gives `status` and `isHeld`.
import type { Fold, RunSummary, Status } from './run'

export type State = Status | 'held'

export const STATES = [
  'queued',
  'running',
  'stopping',
  'held',
  'stopped',
  'interrupted',
  'failed',
  'finished',
] as const satisfies State[]

type Standing = Pick<RunSummary, 'status' | 'isHeld'>

/** One that was interrupted keeps that word in the queue too, since something went wrong. */
export const stateOf = ({ status, isHeld }: Standing): State => (isHeld && status === 'stopped' ? 'held' : status)

/** A fold that has yet to end is held with its run. */
export const foldStateOf = (run: Standing, { status }: Pick<Fold, 'status'>): State =>
  stateOf(run) === 'held' && status === 'stopped' ? 'held' : status
