// How large the models without gradients may grow, and about how long they take. Progress and time left go by this.
import type { MemberName } from '../experiment/catalogue'

/** With more samples than `mostDual`, a ridge has no more features than `mostPrimal`. Both bound a matrix's side. */
export const RIDGE = { mostDual: 4096, mostPrimal: 3024 }

/** Beside a forest, a few trees are grown without each inner part. A grove is the samples and features held at once. */
export const TREES = { count: 200, withoutEachPart: 40, mostGroves: 8, fewestRows: 16_384, mostRows: 65_536 }

export const NETWORK = { epochs: 12, fewestSteps: 1000, batch: 64 }

export const INNER_PARTS = 5

/** A blend's progress is counted in so many steps. */
export const BLEND_STEPS = 1000

/** The size of one fold's work. */
export interface Workload {
  trained: number
  scored: number
  channels: number
  length: number
}

/** Seconds on one Zen 3 core: for a multiplication and an addition in float32, and for the same in a factorisation. */
const PRODUCT = 3e-11
const FACTOR = 8e-11
/** For one value to be read and preprocessed, and for a sample besides. */
const READ = { value: 3e-9, sample: 4e-6 }

const valuesOf = ({ channels, length }: Workload): number => channels * length
const reading = (work: Workload): number => READ.sample + READ.value * valuesOf(work)

/** `each` is the time for one sample's features, when there are so many. */
function ridgeSeconds(work: Workload, features: number, each: (kept: number) => number): number {
  const { trained, scored } = work
  if (trained <= Math.max(512, features) && trained <= RIDGE.mostDual) {
    const passes = trained * features > 2 ** 25 ? 2 : 1
    const making = (passes * trained + scored) * (each(features) + 2e-9 * features + reading(work))
    return making + (PRODUCT * trained ** 2 * features) / 2 + (4 * FACTOR * trained ** 3) / 3
  }
  const kept = Math.min(features, RIDGE.mostPrimal)
  const making = (trained + Math.min(trained, 22_000) + scored) * (each(kept) + 2e-9 * kept + reading(work))
  return making + (PRODUCT * trained * kept ** 2) / 2 + (4 * INNER_PARTS * FACTOR * kept ** 3) / 6
}

function treeSeconds(work: Workload, features: number, triedShare: number, each: number): number {
  const { trained, scored } = work
  const rows = Math.min(trained, Math.max(2 ** 25 / features, TREES.fewestRows))
  const columns = Math.min(features, 2 ** 25 / rows)
  const groves = Math.min(TREES.mostGroves, Math.ceil((trained * features) / (rows * columns)))
  const depth = Math.log2(rows + 1)
  const tree = rows * depth * (1e-8 + 6e-10 * Math.max(16, triedShare * columns))
  const making = (groves * rows + Math.min(trained, 20_000) + scored) * (each + 2e-9 * columns + reading(work))
  return making + 1.8 * TREES.count * tree + scored * TREES.count * depth * 1e-8
}

/** Summing a kernel's channels costs about as much as pooling one more bias for each. */
const convolving = ({ channels, length }: Workload, biases: number): number =>
  84 * Math.min(biases / 84, 32, length / 6) * length * (channels > 1 ? 4e-10 : 1e-10)

export const networkSteps = (trained: number): number =>
  Math.max(NETWORK.fewestSteps, NETWORK.epochs * Math.ceil(trained / NETWORK.batch))

const networkSeconds = ({ trained, scored }: Workload, each: number): number =>
  1 + (networkSteps(0.8 * trained) * NETWORK.batch + scored / 3) * each

const SECONDS: Record<MemberName, (work: Workload) => number> = {
  ridge: (work) => ridgeSeconds(work, valuesOf(work), () => 0),
  extra_trees: (work) => treeSeconds(work, valuesOf(work), 1 / 3, 0),
  features(work) {
    const each = 4e-8 * valuesOf(work)
    return ridgeSeconds(work, 13 * work.channels, () => each) + treeSeconds(work, 13 * work.channels, 1 / 3, each)
  },
  minirocket: (work) => ridgeSeconds(work, 9996, (kept) => convolving(work, kept) + 5e-11 * kept * work.length),
  multirocket_hydra: (work) =>
    ridgeSeconds(work, 56_000, (kept) => 2 * convolving(work, kept / 8) + 5e-11 * kept * work.length),
  shapelets: (work) => 0.05 + ridgeSeconds(work, 10_000, (kept) => (1e-10 * kept + 2e-8 * work.channels) * work.length),
  quant: (work) => treeSeconds(work, 10 * valuesOf(work), 0.1, 5e-8 * valuesOf(work)),
  tangent(work) {
    const { channels } = work
    const each = 4e-6 + 3e-9 * channels ** 3 + 1e-10 * channels * valuesOf(work)
    const means = 5 * 10 * Math.min(256, work.trained) * each
    return means + ridgeSeconds(work, 2.5 * channels * (channels + 1), () => 5 * each + 3e-8 * valuesOf(work))
  },
  compact_cnn: (work) => networkSeconds(work, 2e-5 + 1e-6 * work.length + 2e-8 * valuesOf(work)),
  mlp: (work) => networkSeconds(work, 6e-6 + 2e-8 * valuesOf(work)),
}

/** On one core, with its scoring. */
export const memberSeconds = (member: MemberName, work: Workload): number => 0.03 + SECONDS[member](work)
