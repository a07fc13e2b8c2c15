// A trainer as one task of a job array. Its arguments are the folder of the run's folds and the submission's name.
import { hostname } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '#shared/errors'
import { Slurm, WARNING_SIGNAL } from '../../process/slurm'
import { Spool } from '../../process/spool'
import { endingOf } from '../fold'
import { Reporter } from '../reporter'
import { KeptCheckpoints } from './kept-checkpoints'

/** A shared disk serves many jobs. */
const REPORT_EVERY_SECONDS = 1
const LOOK_EVERY_MS = 2000
const TOO_SHORT =
  "The job's time was up before it had taken a step or, after training, scored its fold. Resume the run with more slurm.minutes."

const [folds, submission] = process.argv.slice(2)
const { SLURM_ARRAY_JOB_ID: array, SLURM_ARRAY_TASK_ID: fold = '' } = process.env
const id = `${array}_${fold}`
const spool = new Spool(join(folds, fold), submission)
const stop = new AbortController()
for (const signal of ['TERM', WARNING_SIGNAL]) process.on(`SIG${signal}`, () => stop.abort(signal))

async function work(): Promise<void> {
  if (spool.isGivenUp) return
  const job = spool.readJob()
  const kept = new KeptCheckpoints(job)
  for (const event of spool.readAll()) {
    // Slurm may start a task again whose node was lost just after its last word.
    if (event.kind === 'finished' || event.kind === 'failed' || event.kind === 'stopped') return
    kept.hear(event)
  }
  kept.tidy()
  const report = spool.beginAttempt()
  if (spool.isAskedToStop) return report({ kind: 'stopped' })
  report({ kind: 'log', level: 'info', text: `Slurm runs it as job ${id}, on ${hostname()}.` })
  setInterval(() => spool.isAskedToStop && stop.abort(), LOOK_EVERY_MS)

  let hasSaved = false
  const reporter = new Reporter((message) => {
    report(message)
    kept.hear(message)
    if (message.kind !== 'checkpoint') return
    hasSaved = true
    kept.tidy()
  }, REPORT_EVERY_SECONDS)
  const ending = await endingOf({ ...job, checkpoints: kept.checkpoints }, reporter, stop.signal)
  if (ending.kind !== 'stopped' || spool.isAskedToStop) return reporter.send(ending)
  if (!hasSaved && stop.signal.reason === WARNING_SIGNAL) return reporter.send({ kind: 'failed', reason: TOO_SHORT })
  report({ kind: 'yielded' })
  const isRequeued = await new Slurm(process.env).requeue(id)
  if (!isRequeued && stop.signal.reason !== WARNING_SIGNAL) report({ kind: 'dismissed' })
}

work().then(
  () => process.exit(0),
  (error: unknown) => {
    // The stack is for the fold's log, and its last line for the user.
    console.error(error)
    console.error(messageOf(error))
    process.exit(1)
  },
)
