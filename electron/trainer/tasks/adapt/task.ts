// Domain-adversarial training (Ganin and others, 2016). The target's labels are never read for it.
import type { NetworkJob } from '#shared/api/trainer'
import { mapValues, range } from '#shared/arrays'
import type { Settings } from '#shared/experiment/schema'
import { randomFor, type RandomKey } from '#shared/random'
import { Signals } from '../../../datasets/cache'
import type { Order } from '../../../datasets/signals/feeder'
import { readNpy } from '../../../files/npy'
import type { Arrays, Batch } from '../../engine/learner'
import type { OwnCode } from '../../own/own-code'
import { Classification } from '../classify/task'
import type { TrainingSums } from '../task'
import type { TaskTrainer } from '../trainer'

const DOMAIN_LOSSES = ['sourceDomainLoss', 'targetDomainLoss'] as const

export const reversalAt = (progress: number, { weight = 1, ramp }: Settings['adapt'] = {}): number =>
  ramp === 'fixed' ? weight : weight * (2 / (1 + Math.exp(-10 * progress)) - 1)

export class Adaptation extends Classification {
  private readonly target: Order['parts'][number]
  private readonly domains: number
  /** For the source and for the target. */
  private readonly domainOf: ((sample: number) => number)[]

  constructor(job: NetworkJob, own?: OwnCode) {
    super(job, own)
    this.chartedOutputs.push(...DOMAIN_LOSSES)
    this.figures.push(...DOMAIN_LOSSES)
    const { target, domains } = job.adaptation ?? {}
    const { signals, samples } = this.parts.heldOut
    this.target = target ? { signals: target, samples: range(new Signals(target).samples) } : { signals, samples }
    this.domains = domains?.count ?? 2
    this.domainOf = domains
      ? domains.sides.map(({ groups: path, codes }) => {
          const groups = path === null ? undefined : readNpy(path, '<i4')
          return (sample) => codes[groups?.[sample] ?? 0]
        })
      : [() => 0, () => 1]
  }

  /** As many of the target as of the source, drawn with replacement. */
  override order(positions: readonly number[], key: RandomKey): Order {
    const { signals, samples } = this.target
    const random = randomFor(...key, 'target')
    const drawn = positions.map(() => samples[Math.floor(random.uniform() * samples.length)])
    return { parts: [...super.order(positions, key).parts, { signals, samples: drawn }], key }
  }

  override trainingBatch({ parts }: Order, signal: Float32Array, progress = 0): Batch {
    const half = parts[0].samples.length
    const withZerosAfter = (values: Float32Array): Float32Array => {
      const doubled = new Float32Array(2 * values.length)
      doubled.set(values)
      return doubled
    }
    const domainTarget = new Float32Array(2 * half * this.domains)
    parts.forEach(({ samples }, side) =>
      samples.forEach(
        (sample, row) => (domainTarget[(side * half + row) * this.domains + this.domainOf[side](sample)] = 1),
      ),
    )
    const inputs: Arrays = {
      ...mapValues(this.inputsFor('train', parts[0].samples), withZerosAfter),
      signal,
      domainTarget,
      isSource: new Float32Array(2 * half).fill(1, 0, half),
      isTarget: new Float32Array(2 * half).fill(1, half),
      reversal: new Float32Array(2 * half).fill(reversalAt(progress, this.job.settings.adapt)),
    }
    // The target's rows need some class for a loss to be finite on them. Their weight is 0.
    for (let row = half; row < 2 * half; row++) inputs.target[row * this.classes] = 1
    return { size: 2 * half, inputs }
  }

  override sums(positions: readonly number[], outputs: Arrays): TrainingSums {
    const ofDomains = DOMAIN_LOSSES.map(
      (name) => [name, [outputs[name][0] * positions.length, positions.length]] as const,
    )
    return { ...super.sums(positions, outputs), ...Object.fromEntries(ofDomains) }
  }
}

export const adaptTrainer: TaskTrainer = {
  open: (job, own) => new Adaptation(job, own),
  openForUse: (job, own) => new Classification({ ...job, settings: { ...job.settings, task: 'classify' } }, own),
}
