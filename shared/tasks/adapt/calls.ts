import { returning, run } from '../../api/call'
import type { RunSummary } from '../../runs/run'

export const adaptCalls = {
  /** The source-only twin that `startBaseline` would give. Null if it would have to train one. */
  readBaseline: returning<RunSummary | null>().takes(run),
}
