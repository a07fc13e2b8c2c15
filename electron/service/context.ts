import type { Workspace } from '../store/workspace'
import type { Library } from './data/library'
import type { Host } from './host'
import type { Devices } from './system/devices'

/** What the handlers of calls work with. */
export interface ServiceContext {
  host: Host
  workspace: Workspace
  library: Library
  devices: Devices
  cores: number
  /** Aborted when the call is cancelled. */
  signal?: AbortSignal
}
