// Which calls the service answers in its own process. Any other may take long, and goes to a worker.
import type { CallName } from '#shared/api/contract'

/** They need the supervisor, or other state that only the service has. */
const OWN = [
  'stopRun',
  'stopSweep',
  'readQueue',
  'pauseQueue',
  'moveInQueue',
  'readSystem',
  'switchRuntime',
  'readSwitch',
] as const satisfies CallName[]

export type OwnCall = (typeof OWN)[number]

/** They read or write a few rows, and should never wait for a worker. */
const QUICK = [
  'readRun',
  'readLog',
  'readCurves',
  'readNorms',
  'readHistograms',
  'listCheckpoints',
  'pinCheckpoint',
  'annotateRun',
  'deleteRun',
  'restoreRun',
  'tagRuns',
  'deleteRuns',
  'restoreRuns',
  'isSweep',
  'listDatasets',
  'readCode',
  'trustCode',
  'readCards',
] as const satisfies CallName[]

const IN_SERVICE = new Set<CallName>([...OWN, ...QUICK])
const LONGEST_QUICK_LIST = 1000

/** `input` has not been checked yet. */
export function isAnsweredInService(name: CallName, input: unknown): boolean {
  if (name !== 'listRuns' && name !== 'listTrash') return IN_SERVICE.has(name)
  return !(Number((input as { limit?: unknown } | null)?.limit) > LONGEST_QUICK_LIST)
}
