import { mapValues, pick } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import type { Region } from '../../../gpu/calls'
import type { Gpu } from '../../../gpu/connect'
import type { Node, Trace } from '../ir'
import {
  byName,
  gradientOf,
  type Arrays,
  type Batch,
  type Learner,
  type OptimizerState,
  type StepResult,
} from '../learner'
import type { UpdateRule } from '../optimizer'
import { APPLIED, buildProgram, SCALARS, type Model, type Program, type Purpose } from './program'
import { Session, type Loaded } from './session'
import { State } from './state'
import { scalarsFor } from './update'

/** A program serves one set of sizes. Most tasks have a handful, and text has a new one at each step. */
const MOST_PROGRAMS = 24

/** Forward, backward and update in one submission to a GPU, with the weights and the optimiser's state staying on it. */
export class WebGpuLearner implements Learner {
  readonly session: Session
  private readonly model: Model
  /** The one that was used last comes last. */
  private readonly programs = new Map<string, Omit<Program, 'dispatches'> & { loaded: Loaded }>()
  private updates = 0
  private queue: Promise<unknown> = Promise.resolve()

  private constructor(gpu: Gpu, trace: Trace, rule: UpdateRule) {
    const session = (this.session = new Session(gpu))
    const constants = new Map<Node, Region>()
    function constant(key: Node, values: ArrayLike<number>): Region {
      if (!constants.has(key)) constants.set(key, session.upload(Float32Array.from(values)))
      return lookUp(constants, key)
    }
    this.model = { trace, rule, constant, state: new State(trace, rule.optimizer, session.allocate) }
  }

  /** It takes the whole of `gpu` for itself. */
  static async open(gpu: Gpu, trace: Trace, rule: UpdateRule, start: Arrays): Promise<WebGpuLearner> {
    const learner = new WebGpuLearner(gpu, trace, rule)
    await learner.write(start)
    return learner
  }

  step(batch: Batch, learningRate: number, wanted: readonly string[]): Promise<StepResult> {
    const copies = mapValues(batch.inputs, (values) => values.slice())
    return this.inTurn(async () => {
      const scalars = Float32Array.from(Object.values(scalarsFor(this.model.rule, this.updates + 1, learningRate)))
      const inputs = { ...copies, [SCALARS]: scalars }
      const { [APPLIED]: verdict, ...found } = await this.run('step', { ...batch, inputs }, wanted)
      this.updates += verdict[0]
      return { applied: verdict[0] === 1, outputs: pick(found, wanted) }
    })
  }

  evaluate(batch: Batch, outputs: readonly string[]): Promise<Arrays> {
    return this.inTurn(() => this.run('evaluate', batch, outputs))
  }

  gradients(batch: Batch): Promise<{ loss: number; gradients: Arrays }> {
    const names = this.model.state.learnt.map(({ attributes }) => attributes.name)
    return this.inTurn(async () => {
      const found = await this.run('gradients', batch, ['loss', ...names.map(gradientOf)])
      return {
        loss: found.loss[0],
        gradients: byName(
          names,
          names.map((name) => found[gradientOf(name)]),
        ),
      }
    })
  }

  statistics(batch: Batch): Promise<Arrays> {
    return this.inTurn(async () => {
      await this.run('statistics', batch, [])
      return this.fetch(this.model.state.nextStatistics.regions)
    })
  }

  read(): Promise<Arrays> {
    return this.inTurn(() => this.fetch(this.model.state.regions))
  }

  write(values: Arrays): Promise<void> {
    return this.inTurn(() => this.assign(this.model.state.regions, values))
  }

  readOptimizer(): Promise<OptimizerState> {
    return this.inTurn(async () => ({
      updates: this.updates,
      slots: await this.fetch(this.model.state.training.slotRegions),
    }))
  }

  writeOptimizer({ updates, slots }: OptimizerState): Promise<void> {
    return this.inTurn(() => {
      this.updates = updates
      return this.assign(this.model.state.training.slotRegions, slots)
    })
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.queue.then(work)
    // Also keeps a failure from ending the process before its caller, who may wait for it later, has heard of it.
    this.queue = result.catch(() => undefined)
    return result
  }

  private async run(purpose: Purpose, batch: Batch, wanted: readonly string[]): Promise<Arrays> {
    const { programs, session } = this
    const key = JSON.stringify([
      purpose,
      wanted,
      Object.entries(batch.inputs).map(([name, { length }]) => [name, length]),
    ])
    let program = programs.get(key)
    if (!program) {
      const built = buildProgram(this.model, purpose, batch, wanted)
      const { dispatches, ...rest } = built
      program = { ...rest, loaded: await session.load(built) }
    }
    programs.delete(key)
    programs.set(key, program)
    for (const [old, { loaded }] of [...programs].slice(0, -MOST_PROGRAMS)) {
      programs.delete(old)
      session.forget(loaded)
    }
    const writes = program.feeds.map((feed) => ({ region: feed.region, values: feed.from(batch.inputs) }))
    return byName(
      Object.keys(program.results),
      await session.run(writes, program.loaded, Object.values(program.results)),
    )
  }

  private async fetch(regions: ReadonlyMap<string, Region>): Promise<Arrays> {
    return byName([...regions.keys()], await this.session.run([], undefined, [...regions.values()]))
  }

  private async assign(regions: ReadonlyMap<string, Region>, arrays: Arrays): Promise<void> {
    const writes = Object.entries(arrays).map(([name, values]) => ({ region: lookUp(regions, name), values }))
    await this.session.run(writes, undefined, [])
  }
}
