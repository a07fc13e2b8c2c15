// Seeing work through, with a progress bar: a run, a sweep or the queue.
import { setTimeout as sleep } from 'node:timers/promises'
import { Presets, SingleBar } from 'cli-progress'
import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import { messageOf } from '#shared/errors'
import type { Service } from '../service/service'
import { detach, isDetached, reportBack } from './detach'
import { answer, EXIT, interruption, tell, terminalClient, withService } from './session'

const POLL_MS = 200
const LINE_EVERY_MS = 5000
const DETACHED_LINE_EVERY_MS = 600_000
/** A large sweep is slow to read, and reading must leave this process time to record it. */
const POLL_TIME_SHARE = 0.05

const PAUSED = 'the queue is paused; "queue --continue" goes on'

export const DETACH_HELP = 'go on in the background, even after the shell has closed'

/** How to follow one kind of work. */
export interface Followed<State extends object> {
  introduce(started: State): string
  /** What to say after `--detach`. */
  inBackground(started: State): string
  read(api: Api, started: State): Promise<State>
  stop(api: Api, started: State): Promise<unknown>
  progress(state: State): { share: number; text: string; isOver: boolean }
  /** Gives the answer, and returns the exit status. */
  conclude(command: Command, started: State, ended: State): number
}

/** Shows a bar until the work ends; where standard error is not a terminal, a line now and then. */
export async function follow<State extends object>(
  api: Api,
  work: Followed<State>,
  started: State,
  hasLeft = () => false,
): Promise<State> {
  const notTTYSchedule = isDetached ? DETACHED_LINE_EVERY_MS : LINE_EVERY_MS
  const bar = new SingleBar(
    { format: '{bar} {text}', barsize: 24, stream: process.stderr, noTTYOutput: true, notTTYSchedule, linewrap: true },
    Presets.shades_classic,
  )
  let state = started
  let progress = work.progress(started)
  let wait = POLL_MS
  if (progress.isOver) return state
  bar.start(1, progress.share, progress)
  try {
    for (let isLast = false; !progress.isOver && !isLast;) {
      await sleep(wait)
      isLast = hasLeft()
      const before = performance.now()
      state = await work.read(api, started)
      const { isPaused } = await api.readQueue({})
      wait = Math.max(POLL_MS, (performance.now() - before) / POLL_TIME_SHARE)
      progress = work.progress(state)
      bar.update(progress.share, isPaused && !progress.isOver ? { text: PAUSED } : progress)
    }
  } finally {
    bar.stop()
  }
  return state
}

export async function seeThrough<State extends object>(
  command: Command,
  work: Followed<State>,
  start: (api: Api, service: Service) => Promise<State>,
): Promise<void> {
  if (command.opts().detach && !isDetached) {
    const { value, pid } = await detach<State>()
    tell(work.introduce(value))
    return answer(command, { ...value, pid }, () => work.inBackground(value))
  }
  await withService(async (api, service) => {
    const signal = interruption()
    let started: State
    try {
      started = await start(terminalClient(service, signal), service)
    } catch (error) {
      if (!signal.aborted) throw error
      process.exitCode = EXIT.stopped
      return
    }
    // Ctrl-C means that the work is not wanted. A shutdown does not, so then it keeps its place in the queue.
    let hasLeft = false
    const stop = (): Promise<unknown> =>
      signal.reason === 'SIGINT' ? work.stop(api, started) : service.suspend().then(() => (hasLeft = true))
    const onSignal = (): void => void stop().catch((error) => tell(messageOf(error)))
    if (signal.aborted) onSignal()
    else signal.addEventListener('abort', onSignal)
    reportBack({ ok: true, value: started })
    tell(work.introduce(started))
    const last = await follow(api, work, started, () => hasLeft)
    // Jobs on Slurm go on.
    if (!work.progress(last).isOver) answer(command, last, () => work.inBackground(last))
    process.exitCode = work.progress(last).isOver ? work.conclude(command, started, last) : EXIT.stopped
  })
}
