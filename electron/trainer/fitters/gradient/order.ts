import { range } from '#shared/arrays'
import { randomFor, type RandomKey } from '#shared/random'
import { batchStart, stepsPerEpoch } from '#shared/scheduling/work'

/** Which samples each step takes. It is a function of the step alone. */
export class BatchOrder {
  readonly stepsPerEpoch: number
  private shuffled = { epoch: -1, positions: [] as number[] }

  constructor(
    private readonly samples: number,
    private readonly batch: number,
    private readonly key: RandomKey,
  ) {
    this.stepsPerEpoch = stepsPerEpoch(samples, batch)
  }

  /** `done` is the number of steps before this one. */
  batchAt(done: number): number[] {
    const epoch = Math.floor(done / this.stepsPerEpoch)
    if (epoch !== this.shuffled.epoch) {
      this.shuffled = { epoch, positions: randomFor(...this.key, 'order', epoch).shuffle(range(this.samples)) }
    }
    const [start, end] = [0, 1].map((more) => batchStart(this.samples, this.batch, (done % this.stepsPerEpoch) + more))
    return this.shuffled.positions.slice(start, end)
  }
}
