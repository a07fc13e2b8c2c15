import type { Launcher } from '../process/launcher'
import type { AppExecutable } from '../runtime/app-executable'
import type { Archive } from '../runtime/archive'

/** All that the service knows of the program it lives in. */
export interface Host {
  workspace: string
  cache: string
  /** The folder of the built app. */
  built: string
  launcher: Launcher
  /** Where the desktop app's trainers would run, if that is not this executable and checks should cover it. */
  app?: AppExecutable
  env: NodeJS.ProcessEnv
  cores: number
  /** Instead of TensorFlow's own. */
  archives?: readonly Archive[]
}
