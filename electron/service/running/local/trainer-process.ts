// One trainer, from its start to the one verdict on its fold.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, type Ending, type FoldJob, type Report, type TrainerMessage } from '#shared/api/trainer'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { formatDuration } from '#shared/format'
import { Witness, type Exit } from '../../../process/exit'
import type { Launcher, Worker } from '../../../process/launcher'
import { failureFrom, RESUME } from '../supervised-run'

export interface TrainerOptions {
  launcher: Launcher
  title: string
  env: NodeJS.ProcessEnv
  job: FoldJob
  /** How long the trainer may be expected to be silent, at its start or in a step. */
  expectedSilence: number
  onReport(report: Report): void
  /** Called once, when the process is gone. */
  onEnd(ending: Ending): void
}

/** Seconds of silence after which a trainer counts as hung, and the same once it has been told to stop. */
const HUNG_AFTER = 300
const DEAF_AFTER = 30
const MOST_OUTPUT_SAVED = 2 ** 20

export class TrainerProcess {
  private readonly worker: Worker
  private readonly watchdog: NodeJS.Timeout
  private readonly witness = new Witness()
  /** Counted in ticks, not read off a clock, so that a laptop's sleep is not taken for a hang. */
  private silence = 0
  private longestSilence = 0
  private lastNumber = 0
  private outputSaved = 0
  private isStopping = false
  private ending: Ending | undefined

  constructor(private readonly options: TrainerOptions) {
    const { launcher, title, env, job } = options
    this.worker = launcher({
      kind: 'trainer',
      title,
      env,
      onMessage: (message) => this.receive(message as TrainerMessage),
      onOutput: (text) => this.saveOutput(text),
      onExit: (exit) => this.exited(exit),
    })
    this.watchdog = setInterval(() => this.tick(), 1000)
    this.command({ kind: 'train', job })
  }

  stop(): void {
    this.isStopping = true
    this.command({ kind: 'stop' })
  }

  private command(command: TrainerCommand): void {
    this.worker.send(command)
  }

  private end(ending: Ending): void {
    this.ending ??= ending
    this.worker.kill()
  }

  private tick(): void {
    const { job, expectedSilence } = this.options
    const hungAfter =
      job.settings.runtime.timeout ?? Math.max(HUNG_AFTER, 10 * Math.max(expectedSilence, this.longestSilence))
    this.silence++
    if (this.isStopping && this.silence > Math.min(hungAfter, Math.max(DEAF_AFTER, 3 * this.longestSilence))) {
      this.end({ kind: 'stopped' })
    } else if (this.silence > hungAfter) {
      const reason = `The trainer hung: it gave no sign of life for ${formatDuration(hungAfter)}, and was ended. ${RESUME} If a step really takes that long, resume it with a higher --timeout.`
      this.end({ kind: 'failed', reason })
    }
  }

  private receive(message: TrainerMessage): void {
    if (message.number <= this.lastNumber || this.ending) return
    this.lastNumber = message.number
    this.longestSilence = Math.max(this.longestSilence, this.silence)
    this.silence = 0
    if (message.kind === 'stopped' && !this.isStopping) {
      return this.end({
        kind: 'failed',
        reason: `The trainer was told to end from outside Foldwise (SIGTERM), and saved first. ${RESUME}`,
      })
    }
    if (message.kind === 'finished' || message.kind === 'stopped' || message.kind === 'failed') return this.end(message)
    try {
      this.options.onReport(message)
    } catch (error) {
      this.end(failureFrom(error, 'Its progress could not be saved'))
    }
  }

  private saveOutput(text: string): void {
    this.witness.hear(text)
    if ((this.outputSaved += text.length) > MOST_OUTPUT_SAVED) return
    try {
      appendFileSync(join(this.options.job.folder, FOLD_FILES.output), text)
    } catch {
      // The copy on disk is a convenience; the end of the output is still at hand for a failure's message.
    }
  }

  /** A fold is finished only if its trainer said so. An exit status proves nothing. */
  private exited(exit: Exit): void {
    clearInterval(this.watchdog)
    // A shutdown reaches a trainer that is still starting before it can listen.
    if (this.isStopping && ['SIGTERM', 'SIGINT', 'SIGHUP'].includes(exit.signal ?? '')) {
      this.ending ??= { kind: 'stopped' }
    }
    const reason = `The trainer died${this.isStopping ? ' while it was stopping' : ''}: ${this.witness.describe(exit)}\n${RESUME}`
    this.options.onEnd((this.ending ??= { kind: 'failed', reason }))
  }
}
