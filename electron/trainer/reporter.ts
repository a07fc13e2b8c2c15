// Numbers the trainer's messages, times its work, and sends progress twice a second instead of every step.
import type { SeriesName } from '#shared/runs/curves'
import { noTiming } from '#shared/scheduling/pace'
import type { Engine } from '#shared/runs/run'
import type { LoggedPoints, ResumePoint, SeriesEnds, TrainerEvent, TrainerMessage } from '#shared/api/trainer'

const SEND_EVERY_SECONDS = 0.5

const clock = (): number => performance.now() / 1000

export class Reporter {
  readonly seriesEnds: SeriesEnds = {}
  private readonly timing = noTiming()
  private readonly warmedUp = new Set<'trained' | 'evaluated'>()
  private began = clock()
  private points: LoggedPoints = {}
  private step = 0
  private sent = 0
  private lastSend = -Infinity
  private lastWork = clock()

  constructor(
    private readonly deliver: (message: TrainerMessage) => void,
    private readonly everySeconds = SEND_EVERY_SECONDS,
  ) {}

  /** Spent on this fold, before any resume too. */
  get seconds(): number {
    return clock() - this.began
  }

  begin(engine: Engine, resumePoint: ResumePoint): void {
    this.step = resumePoint.step
    this.began = clock() - resumePoint.seconds
    Object.assign(this.seriesEnds, resumePoint.seriesEnds)
    this.send({ kind: 'started', engine, resumePoint })
  }

  /** Progress that is still held back goes first, so the service has a checkpoint's points before the checkpoint. */
  send(event: TrainerEvent): void {
    if (event.kind !== 'progress' && this.warmedUp.size + Object.keys(this.points).length > 0) this.flush()
    this.deliver({ ...event, number: ++this.sent })
  }

  point(series: SeriesName, value: number): void {
    ;(this.points[series] ??= []).push({ step: this.step, seconds: this.seconds, value })
    this.seriesEnds[series] = this.step
  }

  trained(step: number, samples: number): void {
    this.step = step
    this.account('trained', 'trainSeconds', samples)
  }

  evaluated(samples: number): void {
    this.account('evaluated', 'evaluateSeconds', samples)
  }

  /** All the time since the last batch is charged to this one, so that logging and the like are in the estimate too. */
  private account(work: 'trained' | 'evaluated', seconds: 'trainSeconds' | 'evaluateSeconds', samples: number): void {
    const now = clock()
    if (this.warmedUp.has(work)) {
      this.timing[work] += samples
      this.timing[seconds] += now - this.lastWork
    }
    this.warmedUp.add(work)
    this.lastWork = now
    if (now - this.lastSend >= this.everySeconds) this.flush()
  }

  private flush(): void {
    this.send({
      kind: 'progress',
      step: this.step,
      seconds: this.seconds,
      timing: { ...this.timing },
      points: this.points,
    })
    this.points = {}
    this.lastSend = clock()
  }
}
