// The scores of one whole volume, on its own grid.
import { product, range } from '#shared/arrays'
import { LIMITS } from '#shared/limits'
import { isFlat, spacingIn, threeOf, UNMARKED } from '#shared/samples/volumes'
import { finiteOrNull } from '#shared/scores/metric'
import { meanOf, metricsFor, type MetricName, type Metrics } from '#shared/scores/metrics'
import type { CaseScores } from '#shared/scores/scores'
import { distanceIn, firstScored } from '#shared/tasks/segment/spec'
import type { Case } from './cases'
import { hausdorff95 } from './distances'
import { adaptedRandError, averagePrecision, connectedParts, overlapsOf } from './objects'
import { decide, truthOf, type Plan } from './targets'
import { wholeOf, type Volume } from './volume'

const SLAB_VOXELS = 2 ** 19
const LEAST_PROBABILITY = 1e-7
/** A perfect answer still gets a number: float32 tells nothing apart beyond this. */
const MOST_PSNR = 150

export class NotFinite extends Error {}

export interface Measuring {
  plan: Plan
  own: Case
  mask: Volume | undefined
  /** The model's answer: probabilities, or values. */
  output: Volume
  /** Whether to work out those that need the whole volume at once. */
  inFull: boolean
  /** Gets whole planes of what was decided, for each channel. */
  keep?: (channel: number, depth: number, values: Float32Array) => void
  /** Awaited between pieces of the work. False ends it. */
  goOn: () => Promise<boolean>
}

export const isTooLargeToMeasure = ({ size }: Case, { kind, classes }: Plan): boolean =>
  kind !== 'values' && product(size) * (kind === 'one' ? 1 : classes.length) > LIMITS.measuredVoxels

class Counts {
  readonly shared: number[]
  readonly both: number[]
  loss = 0
  voxels = 0
  /** Of the true values that count, so that an ignored one does not widen PSNR's range. */
  least = Infinity
  most = -Infinity

  constructor(private readonly plan: Plan) {
    this.shared = plan.classes.map(() => 0)
    this.both = plan.classes.map(() => 0)
  }

  add(truth: Float32Array, decided: Float32Array, output: Float32Array): void {
    const { shared, both } = this
    const { kind, classes } = this.plan
    const voxels = output.length / classes.length
    const cost = (probability: number): number => -Math.log(Math.max(LEAST_PROBABILITY, probability))
    for (let at = 0; at < truth.length; at++) {
      if (Number.isNaN(truth[at])) continue
      this.voxels++
      if (kind === 'values') {
        this.loss += (output[at] - truth[at]) ** 2
        this.least = Math.min(this.least, truth[at])
        this.most = Math.max(this.most, truth[at])
      } else if (kind === 'several') {
        this.loss += cost(truth[at] ? output[at] : 1 - output[at])
        shared[Math.floor(at / voxels)] += truth[at] * decided[at]
        both[Math.floor(at / voxels)] += truth[at] + decided[at]
      } else {
        // Sigmoids need not add up to 1.
        let all = 0
        for (let own = at; own < output.length; own += voxels) all += output[own]
        this.loss += cost(all === 0 ? 0 : output[truth[at] * voxels + at] / all)
        if (truth[at] === decided[at]) shared[truth[at]]++
        both[truth[at]]++
        both[decided[at]]++
      }
    }
  }
}

function objectScores(
  { plan: { target, ignore, isPlanar }, own: { size } }: Measuring,
  mask: Volume,
  predicted: readonly Uint8Array[],
): Metrics {
  const parts =
    target === 'affinities'
      ? connectedParts(
          size,
          () => true,
          (at, axis) => predicted[axis - Number(isPlanar)][at] === 0,
        )
      : connectedParts(size, (at) => predicted[0][at] === Number(target === 'foreground'))
  const overlaps = overlapsOf(wholeOf(mask), parts, ignore)
  return {
    randError: adaptedRandError(overlaps),
    averagePrecision: averagePrecision(overlaps, target !== 'foreground'),
  }
}

/** Null without a mask, and undefined if it was ended. */
export async function measure(
  measuring: Measuring,
): Promise<Pick<CaseScores, 'metrics' | 'byClass'> | null | undefined> {
  const { plan, own, mask, output, keep, goOn } = measuring
  const { kind, classes } = plan
  const [depth, height, width] = own.size
  const truth = mask && truthOf(mask, plan)
  const counts = new Counts(plan)
  const plane = height * width
  const channels = range(kind === 'one' ? 1 : classes.length)
  const isHeld = mask && measuring.inFull && kind !== 'values' && !isTooLargeToMeasure(own, plan)
  const held = isHeld ? range(2).map(() => channels.map(() => new Uint8Array(depth * plane))) : undefined

  const slab = Math.ceil(SLAB_VOXELS / plane)
  for (let z = 0; z < depth; z += slab) {
    if (!(await goOn())) return undefined
    const count = Math.min(slab, depth - z)
    const [answer, known] = [output, truth].map((volume) => volume?.read([z, 0, 0], [count, height, width]))
    if (!answer?.every(Number.isFinite)) throw new NotFinite(`The model's predictions for ${own.name} are not finite.`)
    const decided = decide(answer, plan)
    if (known) counts.add(known, decided, answer)
    for (const channel of channels) {
      const part = (values: Float32Array): Float32Array =>
        values.subarray(channel * count * plane, (channel + 1) * count * plane)
      keep?.(channel, z, part(decided))
      if (!held || !known) continue
      const ownTruth = part(known)
      // An ignored voxel is of no class on either side.
      ;[ownTruth, part(decided)].forEach((values, side) =>
        held[side][channel].set(
          values.map((value, at) => (Number.isNaN(ownTruth[at]) ? UNMARKED : value)),
          z * plane,
        ),
      )
    }
  }
  if (!mask) return null

  const loss = counts.loss / counts.voxels
  if (kind === 'values') {
    const { least, most } = (plan.ignore === undefined && own.mask) || counts
    const span = most - least
    return {
      metrics: { psnr: finiteOrNull(Math.min(MOST_PSNR, 10 * Math.log10(span ** 2 / loss))), loss: finiteOrNull(loss) },
      byClass: [],
    }
  }
  const byClass: Metrics[] = []
  const spacing = threeOf(spacingIn(own, plan) ?? [1])
  for (const code of classes.keys()) {
    if (!(await goOn())) return undefined
    const shared = counts.shared[code]
    const both = counts.both[code]
    const masks = held?.map((side) => side[kind === 'one' ? 0 : code])
    const isMeasured = masks && both > 0 && code >= firstScored(classes)
    byClass.push({
      dice: finiteOrNull((2 * shared) / both),
      iou: finiteOrNull(shared / (both - shared)),
      [distanceIn(plan.unit)]: isMeasured
        ? hausdorff95(masks, kind === 'one' ? code : 1, own.size, spacing, plan.isPlanar && isFlat(own))
        : null,
    })
  }
  const names: MetricName[] = metricsFor({ task: 'segment', segment: plan })
  const means = names.map((name) => [name, finiteOrNull(meanOf(byClass.slice(firstScored(classes)), name))])
  const ofObjects = held && names.includes('randError') ? objectScores(measuring, mask, held[1]) : {}
  return { metrics: { ...(Object.fromEntries(means) as Metrics), ...ofObjects, loss: finiteOrNull(loss) }, byClass }
}
