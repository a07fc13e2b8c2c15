// The way through a fold's members: progress, the time limit, stopping, and checkpoints.
import { setImmediate as letMessagesIn } from 'node:timers/promises'
import type { FoldJob } from '#shared/api/trainer'
import { sum } from '#shared/arrays'
import type { MemberName } from '#shared/experiment/catalogue'
import { BLEND_STEPS } from '#shared/members/cost'
import type { Arrays } from '../../engine/learner'
import { matrixOf } from '../../kernels/matrix'
import { sectionOf, within } from '../../transforms/transform'
import { writeCheckpoint, type Snapshot } from '../checkpoint'
import type { FitContext } from '../fitter'
import { Member } from './blend'
import type { Midway, Setting } from './member'
import type { Finished } from './standings'

/** Seconds of work that are worth a checkpoint: when a member is finished, and within a network. */
const SAVE_AFTER = { member: 5, midway: 120 }

/** What `goOn` throws to end a member's work. */
export class Interruption extends Error {
  constructor(readonly reason: 'stop request' | 'time limit') {
    super(reason)
  }
}

interface Remembered {
  seconds: Partial<Record<MemberName, number>>
  midway?: { member: MemberName; steps: number; seconds: number }
}

/** The members that a checkpoint has finished, and the network that it was in the middle of. */
export function takeUp(
  snapshot: Snapshot | undefined,
  setting: Setting,
): { finished: Map<MemberName, Finished>; midway?: Midway & NonNullable<Remembered['midway']> } {
  if (!snapshot) return { finished: new Map() }
  const { weights, optimizer } = snapshot
  const remembered = snapshot.memory.blend as Remembered
  const outputs = setting.job.classes.length
  const finished = new Map<MemberName, Finished>()
  for (const [name, seconds] of Object.entries(remembered.seconds) as [MemberName, number][]) {
    const member = Member.from(name, weights, setting)
    const inner = weights[`inner.${name}`]
    if (member) finished.set(name, { member, seconds, inner: matrixOf(inner, inner.length / outputs, outputs) })
  }
  return {
    finished,
    midway: remembered.midway && { ...remembered.midway, weights: sectionOf('midway', weights), optimizer },
  }
}

export class Course {
  readonly finished: Finished[] = []
  /** Of the member at hand, if it can be saved. */
  capture: (() => Promise<Midway>) | undefined
  private current: { name: MemberName; since: number } | undefined
  private saved: { step: number; seconds: number; members: number }

  /** `costs` are the members' estimated seconds, in their order. */
  constructor(
    private readonly job: FoldJob,
    private readonly costs: ReadonlyMap<MemberName, number>,
    private readonly context: FitContext,
    private step: number,
    savedMembers: number,
  ) {
    this.saved = { step, seconds: context.reporter.seconds, members: savedMembers }
  }

  /** Whether it would end within the time limit, at the pace of those before it. The first is always fitted. */
  hasTimeFor(name: MemberName): boolean {
    const { finished, costs } = this
    const pace =
      sum(finished.map(({ seconds }) => seconds)) / sum(finished.map(({ member }) => costs.get(member.name) ?? 0))
    return finished.length === 0 || pace * (costs.get(name) ?? 0) <= this.secondsLeft
  }

  /** `spent` is the time that it had before a resume. */
  begin(name: MemberName, spent = 0): void {
    this.current = { name, since: this.context.reporter.seconds - spent }
    this.capture = undefined
  }

  get secondsOfMember(): number {
    const { seconds } = this.context.reporter
    return seconds - (this.current?.since ?? seconds)
  }

  readonly goOn = async (share: number): Promise<void> => {
    const { reporter, stop } = this.context
    this.advance(share)
    await letMessagesIn()
    if (stop.aborted) throw new Interruption('stop request')
    if (this.finished.length > 0 && this.secondsLeft < 0) throw new Interruption('time limit')
    if (this.capture && reporter.seconds - this.saved.seconds >= SAVE_AFTER.midway) await this.save()
  }

  async finish(finished: Finished): Promise<void> {
    this.advance(1)
    this.finished.push(finished)
    this.capture = undefined
    const isLast = finished.member.name === [...this.costs.keys()].at(-1)
    if (!isLast && this.context.reporter.seconds - this.saved.seconds >= SAVE_AFTER.member) await this.save()
  }

  async save(): Promise<void> {
    const { finished, current, saved } = this
    const { reporter } = this.context
    const midway = await this.capture?.()
    if (!midway && finished.length <= saved.members) return
    // A checkpoint is named by its step.
    if (this.step === saved.step) reporter.trained(++this.step, 0)
    const remembered: Remembered = {
      seconds: Object.fromEntries(finished.map(({ member, seconds }) => [member.name, seconds])),
      midway: midway && current && { member: current.name, steps: midway.steps, seconds: this.secondsOfMember },
    }
    const weights = Object.assign(
      within('midway', midway?.weights ?? {}),
      ...finished.map(({ member, inner }) => ({ ...member.arrays, [`inner.${member.name}`]: inner.values })),
    ) as Arrays
    const checkpoint = writeCheckpoint(
      this.job.folder,
      { variables: [] },
      {
        step: this.step,
        seconds: reporter.seconds,
        seriesEnds: {},
        memory: { blend: remembered },
        weights,
        optimizer: midway?.optimizer ?? { updates: 0, slots: {} },
        best: undefined,
      },
    )
    reporter.send({ kind: 'checkpoint', checkpoint, bestStep: null })
    this.saved = { step: this.step, seconds: reporter.seconds, members: finished.length }
  }

  private get secondsLeft(): number {
    return 60 * (this.job.settings.train.minutes ?? Infinity) - this.context.reporter.seconds
  }

  /** Never back, as a member that begins again after a resume would go. */
  private advance(share: number): void {
    const costs = [...this.costs.values()]
    const place = [...this.costs.keys()].findIndex((name) => name === this.current?.name)
    const done = (sum(costs.slice(0, place)) + share * costs[place]) / sum(costs)
    const step = Math.max(this.step, Math.min(BLEND_STEPS, Math.round(BLEND_STEPS * done)))
    this.context.reporter.trained(step, step - this.step)
    this.step = step
  }
}
