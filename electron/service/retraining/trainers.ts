// Trainer processes that take one fold after another, as many as this machine has room for.
import type { FoldJob } from '#shared/api/trainer'
import type { Retrained, TrainerCommand } from '#shared/api/trainer-commands'
import { range } from '#shared/arrays'
import { failed, Fault, unwrap, type Outcome } from '#shared/errors'
import { BLENDED_MODELS } from '#shared/experiment/catalogue'
import { movedBy } from '#shared/experiment/machine'
import { isNetwork, membersOf } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { LIMITS } from '#shared/limits'
import type { Runtime } from '#shared/runs/record'
import { Witness } from '../../process/exit'
import type { Launcher, Worker } from '../../process/launcher'
import { trainerEnvironment } from '../../runtime/native'
import type { ServiceContext } from '../context'
import { placeAgain, withThreadsOf } from '../planning/backend'
import { largestPartOf } from '../planning/folds'
import { planRuntime, type Placement } from '../planning/resources'
import { modelOf } from '../results/diagnostics'
import type { FinishedRun } from './study'

/** A trainer frees its files and its graphs only by ending. With a network it therefore takes one fold. */
const FOLDS_A_PROCESS = 100

const hasNetwork = (settings: Settings): boolean =>
  isNetwork(settings) || membersOf(settings).some((member) => !(member in BLENDED_MODELS))

interface Process {
  worker: Worker
  folds: number
  gone: Promise<void>
}

export class Trainer {
  private process: Process | undefined
  private answer: (outcome: Outcome<Retrained>) => void = () => undefined

  constructor(
    private readonly launcher: Launcher,
    private readonly title: string,
    private readonly env: NodeJS.ProcessEnv,
  ) {}

  /** One at a time. */
  async train(job: FoldJob): Promise<Retrained> {
    const process = (this.process ??= this.start())
    const outcome = await new Promise<Outcome<Retrained>>((resolve) => {
      this.answer = resolve
      process.worker.send({ kind: 'retrain', job } satisfies TrainerCommand)
    })
    if (++process.folds >= FOLDS_A_PROCESS || hasNetwork(job.settings)) await this.end()
    return unwrap(outcome)
  }

  /** Settles once its process can write no more. */
  async end(): Promise<void> {
    this.process?.worker.kill()
    await this.process?.gone
  }

  private start(): Process {
    const { launcher, title, env } = this
    const witness = new Witness()
    let onGone = (): void => undefined
    const gone = new Promise<void>((resolve) => (onGone = resolve))
    const worker = launcher({
      kind: 'trainer',
      title,
      env,
      onOutput: (text) => witness.hear(text),
      onMessage: (message) => this.answer(message as Outcome<Retrained>),
      onExit: (exit) => {
        this.process = undefined
        this.answer(failed(new Fault(`A trainer died: ${witness.describe(exit)}`, { code: 'process-died' })))
        onGone()
      },
    })
    return { worker, folds: 0, gone }
  }
}

const onThisMachine = ({ record }: FinishedRun): Settings => movedBy(record.settings, { on: 'local' })

/** There are folds enough for every core. Only a network's sums depend on its threads. */
export function runtimeFor({ cores, devices }: ServiceContext, run: FinishedRun, placement: Placement): Runtime {
  const { record, folds } = run
  const settings = onThisMachine(run)
  return planRuntime(
    {
      settings: isNetwork(settings) ? withThreadsOf(record.runtime, settings) : settings,
      cost: modelOf(record),
      folds: LIMITS.folds * cores,
      largestPart: largestPartOf(folds),
    },
    cores,
    placement,
    devices.native,
  )
}

/** None is started before it has a fold to train. */
export async function trainersFor(context: ServiceContext, run: FinishedRun): Promise<Trainer[]> {
  const { host, devices } = context
  const placement = await placeAgain(context, onThisMachine(run), run.record.runtime, {})
  const { parallel, threads, cards, backend } = runtimeFor(context, run, placement)
  return range(parallel).map((place) => {
    // CUDA does not know WebGPU's adapter.
    const card = backend === 'webgpu' || cards.length === 0 ? null : cards[place % cards.length]
    const env = trainerEnvironment(host.env, devices.native?.installed ?? null, { threads, card })
    return new Trainer(host.launcher, `Foldwise trainer for ${run.id}`, env)
  })
}
