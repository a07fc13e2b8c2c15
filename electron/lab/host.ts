import type { Launcher } from '../process/launcher'
import type { Archive } from '../runtime/archive'

/** All that the lab knows of the program it lives in. */
export interface Host {
  workspace: string
  cache: string
  /** The folder of the built app. */
  built: string
  launcher: Launcher
  env: NodeJS.ProcessEnv
  cores: number
  /** Instead of TensorFlow's own. */
  archives?: readonly Archive[]
}
