// Prepares training batches in worker threads, ahead of the step. A batch depends on its order alone, never on who made it.
import { join } from 'node:path'
import { Worker } from 'node:worker_threads'
import { range } from '#shared/arrays'
import { lookUp, messageOf } from '#shared/errors'
import type { RandomKey } from '#shared/random'
import { Signals } from '../cache'
import { isCostly, Pipeline, type Recipe } from './pipeline'

export interface Order {
  /** The path of a dataset's signals, and the samples to take from it. */
  parts: { signals: string; samples: number[] }[]
  /** Names the draws of a training batch. */
  key?: RandomKey
}

export interface Maker {
  /** What a worker makes its own from. Null if there is nothing for workers to do. */
  recipe: object | null
  isCostly: boolean
  /** `spent` is an earlier batch that nobody needs any more, whose memory may be used again. */
  make(order: Order, spent?: Float32Array): Float32Array
}

interface Source {
  signals: Signals
  /** Of a small dataset, the samples that have been preprocessed so far. A larger one is read afresh, so that folds hold no copies. */
  made?: (Float32Array | undefined)[]
}

const MOST_KEPT_BYTES = 2 ** 25
const BYTES_AN_ARRAY = 200

export class BatchMaker implements Maker {
  readonly pipeline: Pipeline
  readonly isCostly: boolean
  private readonly open = new Map<string, Source>()

  constructor(readonly recipe: Recipe) {
    this.isCostly = isCostly(recipe)
    this.pipeline = new Pipeline(recipe)
  }

  make({ parts, key }: Order, spent?: Float32Array): Float32Array {
    const { pipeline } = this
    const rows = parts.flatMap(({ signals, samples }) => {
      const source = this.sourceAt(signals)
      return samples.map((sample) => ({ source, sample }))
    })
    const { channels, length } = this.recipe.shape
    const raw = new Float32Array(channels * length)
    const read = (row: number): Float32Array => rows[row].source.signals.read(rows[row].sample, raw)
    if ((key && pipeline.isRandom) || rows.some(({ source }) => !source.made)) {
      return pipeline.batch(rows.length, read, key)
    }

    const size = pipeline.output.channels * pipeline.output.length
    // Off alignment, which saves the engine a copy.
    const batch = spent?.length === rows.length * size ? spent : new Float32Array(1 + rows.length * size).subarray(1)
    rows.forEach(({ source: { made = [] }, sample }, row) =>
      batch.set((made[sample] ??= pipeline.batch(1, () => read(row))), row * size),
    )
    return batch
  }

  private sourceAt(path: string): Source {
    let source = this.open.get(path)
    if (!source) {
      const signals = new Signals(path)
      const { channels, length } = this.pipeline.output
      const bytes = signals.samples * (4 * channels * length + BYTES_AN_ARRAY)
      this.open.set(
        path,
        (source = { signals, made: bytes <= MOST_KEPT_BYTES ? new Array<Float32Array>(signals.samples) : undefined }),
      )
    }
    return source
  }
}

/** Batches that each worker may have made, or be making, before they are asked for. */
const AHEAD = 2

const startWorker = (recipe: Maker['recipe']): Worker =>
  new Worker(join(import.meta.dirname, 'batches.cjs'), { workerData: recipe })

export class Feeder {
  private readonly workers: { thread: Worker; waiting: ((values: Float32Array) => void)[] }[]
  private readonly ordered = new Map<number, Promise<Float32Array>>()
  private fail: (error: Error) => void = () => undefined
  private failure: Error | undefined
  private last: Float32Array | undefined

  constructor(
    private readonly maker: Maker,
    count: number,
    private readonly orderAt: (step: number) => Order,
    private readonly totalSteps: number,
    start = startWorker,
  ) {
    this.workers = range(maker.recipe ? count : 0).map((index) => {
      const thread = start(maker.recipe)
      const waiting: ((values: Float32Array) => void)[] = []
      const died = (cause: string): void => {
        this.failure ??= new Error(
          `Worker ${index + 1} of ${count}, which prepares batches, died: ${cause}. Resume the run to go on from its last checkpoint.`,
        )
        this.fail(this.failure)
      }
      thread.on('message', (values: Float32Array) => waiting.shift()?.(values))
      thread.on('error', (error) => died(messageOf(error).replace(/\.$/, '')))
      thread.on('exit', (code) => died(`it ended with status ${code}`))
      return { thread, waiting }
    })
  }

  /** Steps are asked for in order, one at a time, and a batch only lasts until the next. */
  async batchAt(step: number): Promise<Float32Array> {
    const { workers, ordered } = this
    if (workers.length === 0) return (this.last = this.maker.make(this.orderAt(step), this.last))
    if (this.failure) throw this.failure
    for (let next = step; next < Math.min(this.totalSteps, step + 1 + AHEAD * workers.length); next++) {
      if (ordered.has(next)) continue
      const { thread, waiting } = workers[next % workers.length]
      ordered.set(next, new Promise((resolve) => waiting.push(resolve)))
      thread.postMessage(this.orderAt(next))
    }
    const batch = lookUp(ordered, step)
    ordered.delete(step)
    return new Promise((resolve, reject) => {
      this.fail = reject
      void batch.then(resolve)
    })
  }

  close(): void {
    for (const { thread } of this.workers) void thread.terminate()
  }
}
