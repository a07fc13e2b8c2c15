// Learns from patches of volumes, and is scored on whole ones.
import { join } from 'node:path'
import type { NetworkJob } from '#shared/api/trainer'
import { mean, range } from '#shared/arrays'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { randomFor, type RandomKey } from '#shared/random'
import type { TrainingFigure } from '#shared/runs/curves'
import { samplesIn } from '#shared/samples/splits/roles'
import {
  maskFile,
  SEGMENT_FILES,
  segmentationOf,
  threeOf,
  workingSize,
  type SlicePreview,
} from '#shared/samples/volumes'
import type { MetricName } from '#shared/scores/metrics'
import type { CaseScores, Scores } from '#shared/scores/scores'
import { scoresOf } from '#shared/scores/scoring'
import { firstScored } from '#shared/tasks/segment/spec'
import type { Order } from '../../../datasets/signals/feeder'
import { canvasFor } from '../../../datasets/volumes/canvas'
import { casePath, normalisedImage, readCases, type Case } from '../../../datasets/volumes/cases'
import { isTooLargeToMeasure, measure, NotFinite } from '../../../datasets/volumes/measure'
import { PatchMaker } from '../../../datasets/volumes/patches'
import { sliceOf } from '../../../datasets/volumes/slices'
import { storedVolume, VolumeWriter } from '../../../datasets/volumes/stored'
import { decide, type Plan } from '../../../datasets/volumes/targets'
import { predictTiles, type PatchPredictor } from '../../../datasets/volumes/tiles'
import { inMemory, resampled } from '../../../datasets/volumes/volume'
import { rarityWeights } from '../../../datasets/volumes/weights'
import type { Trace } from '../../engine/ir'
import type { Arrays, Batch } from '../../engine/learner'
import { DIVERGENCE_ADVICE } from '../../fitters/gradient/hooks/stopping'
import type { OwnCode } from '../../own/own-code'
import type { Predictor } from '../../predictor'
import { resultPath } from '../../result-path'
import { problemOf, rolesOf } from '../samples'
import { isKept, type Evaluation, type Part, type Task, type TaskPreview, type TrainingSums } from '../task'
import { traceTask } from '../traces'

/** Validation leaves these out unless something goes by them. */
const COSTLY: MetricName[] = ['hausdorff95', 'hausdorff95Pixels', 'randError', 'averagePrecision']

interface Volumes {
  folder: string
  cases: Case[]
  samples: number[]
}

export class Segmenting implements Task {
  readonly trace: Trace
  readonly maker: PatchMaker
  readonly preprocessing = []
  readonly chartedOutputs: string[]
  readonly figures: TrainingFigure[]
  private readonly plan: Plan
  private readonly parts: Record<Part, Volumes>

  constructor(
    private readonly job: NetworkJob,
    own?: OwnCode,
  ) {
    const { settings, classes, data, test } = job
    const roles = rolesOf(job)
    const cases = readCases(data.folder)
    const ofTest = test ? readCases(test.folder) : []
    const part = (role: Parameters<typeof samplesIn>[1]): Volumes => ({
      folder: data.folder,
      cases,
      samples: samplesIn(roles, role),
    })
    this.parts = {
      ...{ train: part('train'), validation: part('validation'), inner: part('validation'), heldOut: part('test') },
      test: { folder: test?.folder ?? '', cases: ofTest, samples: range(ofTest.length) },
    }
    const plan = (this.plan = { ...segmentationOf(settings), classes })
    const { samples } = this.parts.train
    const classWeights = settings.train.classWeights
      ? rarityWeights(data.folder, samples, plan)
      : (plan.classWeights ?? null)
    this.maker = new PatchMaker({
      folder: data.folder,
      samples,
      plan,
      normalize: settings.preprocess.normalize,
      classWeights,
    })
    this.trace = traceTask(settings, problemOf(job), own)
    this.figures = plan.kind === 'values' ? ['loss'] : ['loss', 'patchDice']
    this.chartedOutputs = this.figures
  }

  sizeOf(part: Part): number {
    return part === 'train' ? this.maker.count : this.parts[part].samples.length
  }

  order(positions: readonly number[], key: RandomKey): Order {
    return { parts: [{ signals: this.parts.train.folder, samples: [...positions] }], key }
  }

  trainingBatch({ parts: [{ samples }] }: Order, values: Float32Array): Batch {
    return { size: samples.length, inputs: this.maker.inputsIn(values, samples.length) }
  }

  sums({ length }: readonly number[], { loss, patchDice }: Arrays): TrainingSums {
    if (this.plan.kind === 'values') return { loss: [length * loss[0], length] }
    return {
      loss: [length * loss[0], length],
      patchDice: [length * mean([...patchDice].slice(firstScored(this.plan.classes))), length],
    }
  }

  /** A patch about a labelled voxel. */
  single(sample: number): Batch {
    const maker = this.steadyMaker(sample)
    return { size: 1, inputs: maker.inputsIn(maker.make(this.order([0], ['single'])), 1) }
  }

  async score(part: Part, positions: readonly number[], evaluation: Evaluation): Promise<Scores | undefined> {
    const cases: CaseScores[] = []
    try {
      for (const position of positions) {
        const sample = this.parts[part].samples[position]
        const scores = await this.scoreCase(part, sample, evaluation)
        if (!scores) return undefined
        cases.push({ sample, name: this.parts[part].cases[sample].name, ...scores })
      }
    } catch (error) {
      if (!(error instanceof NotFinite)) throw error
      if (part === 'validation') return { loss: null, metrics: {} }
      throw new Error(`Training diverged. ${error.message} ${DIVERGENCE_ADVICE}`, { cause: error })
    }
    const { settings, classes } = this.job
    const { length: count } = cases
    return scoresOf(settings, {
      count,
      names: classes,
      labels: new Int32Array(count),
      outputs: new Float32Array(),
      cases,
    })
  }

  /** The middle of the same patch as training goes. It is never of a held-out volume. */
  preview(predictor: Predictor): TaskPreview {
    const { plan } = this
    const { cases, samples } = this.parts[this.sizeOf('validation') > 0 ? 'validation' : 'train']
    const { patch } = plan
    const { spacing, mask } = cases[samples[0]]
    const { image, truth } = this.steadyMaker(samples[0]).patchAt(0, randomFor('single'))
    const sorted = image.slice(0, image.length / this.job.facts.channels).sort()
    async function draw(): Promise<Omit<SlicePreview, 'step'>> {
      const { prediction } = await predictor.predict({ size: 1, inputs: { signal: image } }, ['prediction'])
      const layers = {
        ...{
          image: inMemory(image, patch),
          truth: inMemory(truth, patch),
          predicted: inMemory(decide(prediction, plan), patch),
        },
        ...{ plan, channel: 0, shown: [sorted[0], sorted[Math.floor(0.998 * sorted.length)]] },
        spacing: threeOf((plan.voxelSizes === 'keep' ? spacing : plan.spacing) ?? [1]),
        span: plan.kind === 'values' && mask ? [mask.least, mask.most] : undefined,
      }
      return { slice: await sliceOf(layers, 0, patch[0] >> 1) }
    }
    return { file: SEGMENT_FILES.previews, draw }
  }

  private steadyMaker(sample: number): PatchMaker {
    return new PatchMaker({
      ...this.maker.recipe,
      samples: [sample],
      plan: { ...this.plan, augment: [], foreground: 1 },
    })
  }

  private async scoreCase(
    part: Part,
    sample: number,
    { predictor, batch, goOn, warn }: Evaluation,
  ): ReturnType<typeof measure> {
    const { job, plan } = this
    const { folder, cases } = this.parts[part]
    const own = cases[sample]
    const image = resampled(
      normalisedImage(folder, sample, own, job.settings.preprocess.normalize),
      workingSize(own, plan),
      'linear',
    )
    const canvas = canvasFor(
      { channels: plan.classes.length, size: image.size },
      join(job.folder, SEGMENT_FILES.canvas),
    )
    const predict: PatchPredictor = async (signal, size) => {
      const { prediction } = await predictor.predict({ size, inputs: { signal } }, ['prediction'])
      return (await goOn(size)) ? prediction : undefined
    }
    let writer: VolumeWriter | undefined
    try {
      if (!(await predictTiles(image, plan, predict, canvas, batch))) return undefined
      if (isKept(part)) {
        const shape = { channels: plan.kind === 'one' ? 1 : plan.classes.length, size: own.size }
        writer = new VolumeWriter(
          resultPath(job, maskFile(part, sample)),
          shape,
          plan.kind === 'values' ? '<f4' : '|u1',
        )
        if (isTooLargeToMeasure(own, plan)) {
          warn(
            `${own.name} has over ${formatCount(LIMITS.measuredVoxels)} voxels, so it is left out of the distances and the scores of objects.`,
          )
        }
      }
      return await measure({
        ...{
          plan,
          own,
          mask: storedVolume(casePath(folder, 'mask', sample)),
          output: resampled(canvas, own.size, 'linear'),
        },
        inFull:
          part !== 'validation' ||
          [job.settings.train.metric, job.pruning?.metric].some((name) => name && COSTLY.includes(name)),
        keep: writer?.write.bind(writer),
        goOn: () => goOn(0),
      })
    } finally {
      writer?.close()
      canvas.discard()
    }
  }
}
