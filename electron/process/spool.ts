// How the service and a trainer on another machine talk: through files in the fold's folder. The trainer appends lines of
// JSON, to a new file each time that it is started, and the service reads on from where it was.
import { appendFileSync, closeSync, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { FOLD_FILES, type FoldJob, type TrainerEvent } from '#shared/api/trainer'
import { openFile, readAt, writeWhole } from '../files/disk'
import { removeMade } from '../files/removal'

/**
 * `yielded`: it has saved, since Slurm wants the node back, and expects to be started again. `dismissed` follows if
 * somebody cancelled or requeued the job, which Slurm itself forgets within minutes.
 */
export type SpoolEvent = TrainerEvent | { kind: 'yielded' } | { kind: 'dismissed' }
export type Spooled = SpoolEvent & { at: number }

export interface Cursor {
  attempt: number
  offset: number
}

export const BEGINNING: Cursor = { attempt: 1, offset: 0 }
const JOB = 'job.json'
const STOP = 'stop'
const READ_BYTES = 2 ** 22
const NEWLINE = 10

/** By its path from a fold's folder of spools. */
export const isSpoolFile = (path: string): boolean =>
  /^foldwise-\w{6}-[0-9a-f]{8}\/(job\.json|stop|attempt-\d+\.jsonl)?$/.test(path)

/** NaN and the infinities are values of a curve, and JSON lacks them. */
const keepNumbers = (_: string, value: unknown): unknown =>
  typeof value === 'number' && !Number.isFinite(value) ? { notFinite: String(value) } : value
const restoreNumbers = (_: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && 'notFinite' in value ? Number(value.notFinite) : value

/** Release 0.1.0 had other names for two keys, and its jobs may have gone on through an upgrade. */
function renamed<Value>(stored: Record<string, unknown>, before: string, now: keyof Value & string): Value {
  const { [before]: value, ...rest } = stored
  return (before in stored ? { ...rest, [now]: value } : stored) as Value
}

const parseJson = (text: string): Record<string, unknown> => JSON.parse(text, restoreNumbers) as Record<string, unknown>

/** Undefined for a line that was torn. */
function parse(line: Buffer): Spooled | undefined {
  try {
    return renamed<Extract<Spooled, { kind: 'started' }>>(parseJson(line.toString()), 'outset', 'resumePoint')
  } catch {
    return undefined
  }
}

/** At least one whole line, if there is one. */
function readFrom(path: string, offset: number): Buffer {
  const { descriptor, size } = openFile(path)
  try {
    for (let most = READ_BYTES; ; most *= 2) {
      const bytes = Buffer.alloc(Math.max(0, Math.min(most, size - offset)))
      const read = bytes.subarray(0, readAt(descriptor, bytes, offset))
      if (bytes.length < most || read.includes(NEWLINE)) return read
    }
  } finally {
    closeSync(descriptor)
  }
}

export class Spool {
  private readonly folder: string

  /** Each submission has a name and a folder of its own, so a job left from an earlier one is never heard. */
  constructor(foldFolder: string, submission: string) {
    this.folder = join(foldFolder, FOLD_FILES.spool, submission)
  }

  /** The service has ended the fold without Slurm's word, and may have handed it to another job. */
  get isGivenUp(): boolean {
    return !existsSync(join(this.folder, JOB))
  }

  get isAskedToStop(): boolean {
    return existsSync(join(this.folder, STOP)) || this.isGivenUp
  }

  get hasBegun(): boolean {
    return existsSync(this.pathOf(BEGINNING.attempt))
  }

  create(job: FoldJob): void {
    this.remove()
    mkdirSync(this.folder, { recursive: true })
    writeWhole(join(this.folder, JOB), [JSON.stringify(job, keepNumbers)])
  }

  remove(): void {
    removeMade(dirname(this.folder), isSpoolFile)
  }

  readJob(): FoldJob {
    return renamed<FoldJob>(parseJson(readFileSync(join(this.folder, JOB), 'utf8')), 'bar', 'pruning')
  }

  askToStop(): void {
    writeFileSync(join(this.folder, STOP), '')
  }

  /** Gives the trainer's way to report. A network disk shows a line to others once its file is closed. */
  beginAttempt(): (event: SpoolEvent) => void {
    let attempt = BEGINNING.attempt
    while (existsSync(this.pathOf(attempt))) attempt++
    const path = this.pathOf(attempt)
    writeFileSync(path, '', { flag: 'wx' })
    return (event) =>
      appendFileSync(path, `${JSON.stringify({ ...event, at: Date.now() }, keepNumbers)}\n`, {
        flush: event.kind !== 'progress',
      })
  }

  /** Some of what follows the cursor, or nothing if nothing does yet. A torn line is waited for until a later attempt has begun. */
  read({ attempt, offset }: Cursor): { events: Spooled[]; cursor: Cursor } {
    const isOver = existsSync(this.pathOf(attempt + 1))
    const path = this.pathOf(attempt)
    const events: Spooled[] = []
    const bytes = existsSync(path) ? readFrom(path, offset) : Buffer.alloc(0)
    let taken = 0
    for (let end; (end = bytes.indexOf(NEWLINE, taken)) >= 0; taken = end + 1) {
      const event = parse(bytes.subarray(taken, end))
      if (!event) break
      events.push(event)
    }
    return events.length === 0 && isOver
      ? this.read({ attempt: attempt + 1, offset: 0 })
      : { events, cursor: { attempt, offset: offset + taken } }
  }

  *readAll(): Generator<Spooled> {
    for (let part = this.read(BEGINNING); part.events.length > 0; part = this.read(part.cursor)) yield* part.events
  }

  private pathOf(attempt: number): string {
    return join(this.folder, `attempt-${attempt}.jsonl`)
  }
}
