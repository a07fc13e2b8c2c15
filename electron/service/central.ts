import type { CallContext } from '#shared/api/transport'
import type { DatasetEntry } from '#shared/samples/dataset'
import type { Conversion, CopyCheck } from './data/converter'
import type { QueuedRun } from './running/queued-run'
import type { Gpus } from './system/devices'

/** What only the service's own process does, or knows once for all, wherever a call is answered. */
export interface Central {
  /** Runs that the caller has put in the queue, and owns until this. */
  takeRuns(runs: readonly QueuedRun[]): Promise<void>
  interruptOrphans(nothing: null): Promise<void>
  convert(conversion: Conversion, call: CallContext): Promise<DatasetEntry>
  isCopyWhole(check: CopyCheck, call: CallContext): Promise<boolean>
  findGpus(nothing: null): Promise<Gpus>
  listPartitions(nothing: null): Promise<string[]>
}
