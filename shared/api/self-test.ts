// A few training steps of each family of models, on the CPU with TensorFlow's plain kernels and then as a run takes them.
import type { ModelName } from '../experiment/catalogue'
import type { TaskName } from '../tasks'
import type { DescribeJob, FoldJob, Means } from './trainer'

interface Family {
  task: TaskName
  /** Channels, and then the sides. */
  shape: readonly number[]
  batch: number
}

const signals = (length: number): Family => ({ task: 'classify', shape: [4, length], batch: 16 })
const images: Family = { task: 'classify', shape: [3, 64, 64], batch: 8 }
const volumes: Family = { task: 'segment', shape: [1, 16, 16, 16], batch: 2 }

/** Between them they have every op that a built-in model trains with. */
export const FAMILIES = {
  mlp: signals(256),
  fcn: signals(256),
  resnet18_1d: signals(256),
  inception_time: signals(128),
  eegnet: signals(256),
  lstm: signals(50),
  resnet18: images,
  mobilenet_v2: images,
  densenet121: images,
  squeezenet: images,
  autoencoder: { ...signals(256), task: 'autoencode' },
  unet3d: volumes,
  residual_unet3d: volumes,
  hred: { task: 'suggest', shape: [1, 1], batch: 16 },
} satisfies Partial<Record<ModelName, Family>>

export type FamilyName = keyof typeof FAMILIES

/** A run's own model. */
export type TrialModel = Required<DescribeJob>['model'] & Pick<FoldJob, 'code'> & { batch: number }

export interface TrialJob extends Means {
  model: FamilyName | TrialModel
  /** The steps are timed on a batch of this size, and not on the one that is compared. */
  timedBatch?: number
  kernels: 'tuned' | 'plain'
  towers: number
}

export interface TrialSteps {
  device: 'cpu' | 'gpu'
  losses: number[]
  /** Some values of each weight's first gradient. */
  gradients: number[]
  /** A second time from the same start gave the very same weights. */
  repeats: boolean
  stepSeconds: number
}

/** As shares of the reference. Deep networks amplify rounding, wherever it tips a ReLU the other way: by 0.02 in densenet121 between two kernels of a CPU. */
export const TOLERANCES = { loss: 1e-3, gradients: 0.1 }

export interface SelfTestRow {
  model: FamilyName
  /** The number of the first card, or null for the CPU's tuned kernels. */
  card: number | null
  /** Of WebGPU, in the place of a card. */
  adapter?: string
  towers: number
  ok: boolean
  figures: { lossGap: number; gradientGap: number; repeats: boolean; referenceSeconds: number; seconds: number } | null
  error: string | null
}

export const SELF_TEST_COLUMNS = [
  'Model',
  'On',
  'Result',
  'Loss differs',
  'Gradient differs',
  'Plain CPU step',
  'This step',
  'Speed',
]

export function selfTestCells({ model, card, adapter, towers, ok, figures, error }: SelfTestRow): string[] {
  const cards = towers > 1 ? `${towers} cards` : `card ${card}`
  const where = adapter ?? (card === null ? 'tuned CPU' : cards)
  if (!figures) return [model, where, `fails: ${error}`]
  const { lossGap, gradientGap, repeats, referenceSeconds, seconds } = figures
  const fault = repeats ? 'DISAGREES' : 'DOES NOT REPEAT'
  return [
    model,
    where,
    ok ? 'agrees' : fault,
    ...[lossGap, gradientGap].map((gap) => gap.toExponential(0)),
    ...[referenceSeconds, seconds].map((own) => `${(1000 * own).toFixed(1)} ms`),
    `${(referenceSeconds / seconds).toFixed(1)} times`,
  ]
}
