// Slurm's commands. None goes through a shell, and the batch script is the same text for every job.
import { execFile } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { promisify } from 'node:util'
import type { Settings } from '#shared/experiment/schema'
import { FOLD_FILES } from '#shared/api/trainer'
import { codeOf } from '../files/disk'

/** Sent some time before a job's time is up. Node keeps USR1 for its debugger. */
export const WARNING_SIGNAL = 'USR2'
const WARNING_SECONDS = 120
/** A busy controller is slow to take a job. A cancellation is tried again, and closing waits for it. */
const TIMEOUT_MS = 120_000
const CANCEL_TIMEOUT_MS = 10_000

/** Who pays, and which nodes may serve, are the user's to say. Sites set these for everyone. */
const STANDING_CHOICES = /^SBATCH_(ACCOUNT|PARTITION|QOS|RESERVATION|CONSTRAINT|WCKEY|TIMELIMIT)$/

/** Others would send a job to another cluster, change what it is given or what sbatch prints, or hide it from squeue. */
const isInTheWay = (variable: string): boolean =>
  /^(SBATCH_|SQUEUE_|SINFO_|SCANCEL_|SCONTROL_|SLURM_(CLUSTERS|TIME_FORMAT|BITSTR_LEN)$)/.test(variable) &&
  !STANDING_CHOICES.test(variable)

/**
 * The program and its paths arrive as arguments. The warning must not end a trainer that is not listening yet. Slurm's
 * own --output would take a % in the workspace's path for a pattern.
 */
const SCRIPT = `#!/bin/sh
trap '' ${WARNING_SIGNAL}
exec "$@" >>"folds/$SLURM_ARRAY_TASK_ID/${FOLD_FILES.output}" 2>&1
`

export interface JobArray {
  name: string
  /** The run's folder. */
  folder: string
  folds: readonly number[]
  atOnce?: number
  cpus: number
  resources: Settings['slurm']
  command: readonly string[]
}

export interface TaskState {
  id: string
  /** As squeue words it, such as PENDING or TIMEOUT. */
  state: string
  reason: string
}

export const taskKey = (name: string, fold: number | string): string => `${name} ${fold}`

export function sbatchArguments({ name, folder, folds, atOnce, cpus, resources = {}, command }: JobArray): string[] {
  const { partition, account, gpus, minutes, memory } = resources
  const options = {
    'job-name': name,
    chdir: folder,
    output: '/dev/null',
    export: 'ALL',
    array: folds.join() + (atOnce ? `%${atOnce}` : ''),
    signal: `B:${WARNING_SIGNAL}@${Math.min(WARNING_SECONDS, 10 * (minutes ?? Infinity))}`,
    nodes: 1,
    ntasks: 1,
    'cpus-per-task': cpus,
    partition,
    account,
    gres: gpus && `gpu:${gpus}`,
    time: minutes,
    mem: memory && `${Math.ceil(1024 * memory)}M`,
  }
  const given = Object.entries(options).flatMap(([option, value]) => (value ? `--${option}=${value}` : []))
  return [...given, '--requeue', '--parsable', ...command]
}

export class Slurm {
  constructor(
    private readonly env: NodeJS.ProcessEnv,
    private readonly signal?: AbortSignal,
  ) {}

  /** Gives the job's number. `script` is a path to write the batch script to. */
  async submit(array: JobArray, script: string): Promise<string> {
    writeFileSync(script, SCRIPT)
    const output = await this.run('sbatch', sbatchArguments({ ...array, command: [script, ...array.command] }))
    // A site's own filter may print lines before it.
    return output.trim().split('\n').at(-1)?.split(';')[0] ?? ''
  }

  /** This user's tasks by `taskKey`, with those that have ended in the last few minutes. */
  async tasks(): Promise<Map<string, TaskState>> {
    const lines = await this.lines('squeue', ['--me', '--all', '--array', '--states=all', '--format=%i|%K|%T|%j|%r'])
    return new Map(
      lines
        .map((line) => line.split('|'))
        .map(([id, fold, state, name, reason]) => [taskKey(name, fold), { id, state, reason }]),
    )
  }

  async partitions(): Promise<string[]> {
    return [...new Set(await this.lines('sinfo', ['--all', '--format=%R']))]
  }

  async cancel(name: string): Promise<void> {
    await this.run('scancel', [`--name=${name}`], CANCEL_TIMEOUT_MS)
  }

  /**
   * For a task to call on itself, once it has saved. Gives whether it will be started again, which it is not if
   * somebody cancelled it. Where pre-emption cancels jobs, nobody else may be there to put it back.
   */
  async requeue(id: string): Promise<boolean> {
    const [line = ''] = await this.lines('squeue', [`--jobs=${id}`, '--states=all', '--Format=State,PreemptTime'])
    const [state, preemptedAt = 'N/A'] = line.split(/\s+/)
    if (state === 'RUNNING') await this.run('scontrol', ['requeue', id])
    // That fails if Slurm has requeued it already. Otherwise the service will see it as pre-empted.
    else if (preemptedAt !== 'N/A') await this.run('scontrol', ['requeue', id]).catch(() => undefined)
    return state === 'RUNNING' || preemptedAt !== 'N/A'
  }

  private async lines(program: string, args: readonly string[]): Promise<string[]> {
    return (await this.run(program, ['--noheader', ...args]))
      .split('\n')
      .map((line) => line.trim())
      .filter(Boolean)
  }

  private async run(program: string, args: readonly string[], timeout = TIMEOUT_MS): Promise<string> {
    const env = Object.fromEntries(Object.entries(this.env).filter(([name]) => !isInTheWay(name)))
    try {
      return (await promisify(execFile)(program, args, { env, signal: this.signal, timeout, maxBuffer: 2 ** 27 }))
        .stdout
    } catch (error) {
      const { stderr = '' } = error as { stderr?: string }
      const said = stderr.replaceAll(`${program}: error: `, '').trim().replaceAll('\n', '; ') || 'it gave no answer'
      throw new Error(codeOf(error) === 'ENOENT' ? `${program} is not on PATH` : `${program} failed: ${said}`, {
        cause: error,
      })
    }
  }
}
