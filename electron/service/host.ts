import { availableParallelism } from 'node:os'
import type { Launcher } from '../process/launcher'
import type { AppExecutable } from '../runtime/app-executable'
import type { Archive } from '../runtime/archive'
import { cacheFolder, workspaceFolder } from '../runtime/places'

/** The part of a host that is plain data, for another process. */
export interface HostFacts {
  workspace: string
  cache: string
  /** The folder of the built app. */
  built: string
  /** The app's program. A job on Slurm starts it as plain Node. */
  executable: string
  env: NodeJS.ProcessEnv
  cores: number
}

/** All that the service knows of the program it lives in. */
export interface Host extends HostFacts {
  launcher: Launcher
  /** Where the desktop app's trainers would run, if that is not this executable and checks should cover it. */
  app?: AppExecutable
  /** Instead of TensorFlow's own. */
  archives?: readonly Archive[]
}

export const hostWith = (launcher: Launcher, env = process.env): Host => ({
  launcher,
  env,
  workspace: workspaceFolder(env),
  cache: cacheFolder(env),
  built: import.meta.dirname,
  executable: process.execPath,
  cores: availableParallelism(),
})

export const factsOf = ({ workspace, cache, built, executable, env, cores }: Host): HostFacts => ({
  workspace,
  cache,
  built,
  executable,
  env: { ...env },
  cores,
})
