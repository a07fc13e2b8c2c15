// Weighs the finished members by their inner predictions, and scores them and their blend.
import { FOLD_FILES, type ScoredPart } from '#shared/api/trainer'
import { range, tally } from '#shared/arrays'
import { lookUp } from '#shared/errors'
import type { BlendSoFar } from '#shared/members/results'
import { chooseThreshold } from '#shared/scores/decision'
import { sideBySide } from '#shared/scores/predictions'
import type { Scores } from '#shared/scores/scores'
import { decided, scoreRows, scoresOf, tabulate } from '#shared/scores/scoring'
import { specOf } from '#shared/tasks/index'
import type { Answers } from '#shared/tasks/spec'
import type { Truth } from '../../../datasets/answers'
import { writeWhole } from '../../../files/disk'
import { writeNpy } from '../../../files/npy'
import { encodeSafetensors } from '../../../files/safetensors'
import type { Arrays } from '../../engine/learner'
import { someRows, zeros, type Matrix } from '../../kernels/matrix'
import { resultPath } from '../../result-path'
import type { FoldSamples } from '../../tasks/samples'
import { between, eachBatch, type Work } from '../estimator'
import { weightedMean, weightsFor } from '../weighing'
import { Blend, linkOf, type Member } from './blend'
import { Calibrated } from './calibration'
import { sourceOf, type Lesson } from './training-set'

type Part = ScoredPart | 'inner'

export interface Finished {
  member: Member
  /** Its calibrated predictions of the probes. */
  inner: Matrix
  seconds: number
}

const commonProbes = (finished: readonly Pick<Finished, 'inner'>[], { probes }: Lesson): number[] =>
  probes.flat().slice(0, Math.min(...finished.map(({ inner }) => inner.rows)))

/** No label but those of the training part goes into it. */
export function blendOf(finished: readonly Finished[], lesson: Lesson, samples: FoldSamples): Blend {
  const link = linkOf(samples)
  const isBalanced = samples.job.settings.train.classWeights
  const members = finished.map(({ member }) => member)
  if (finished.length === 1) return new Blend(members, Float32Array.of(1), undefined, lesson.fixedValues, link)

  const rows = commonProbes(finished, lesson)
  const { labels } = lesson.truthOf(rows)
  const counts = tally(labels, lesson.outputs)
  const inner = finished.map((own) => own.inner)
  const weights = weightsFor(
    inner,
    lesson.targetsOf(rows),
    isBalanced ? Array.from(labels, (label) => 1 / counts[label]) : undefined,
  )
  const last = Calibrated.fit(weightedMean(inner, weights), true, link, lesson, isBalanced)
  return new Blend(members, weights, last, lesson.fixedValues, link)
}

const answersOf = (truth: Truth, outputs: Arrays, { job }: FoldSamples): Answers => ({
  ...truth,
  outputs: sideBySide(
    (specOf(job.settings).savedOutputs ?? []).map((name) => outputs[name]),
    truth.count,
  ),
})

const firstRows = (matrix: Matrix, rows: number): Matrix => ({
  ...matrix,
  rows,
  values: matrix.values.subarray(0, rows * matrix.columns),
})

function innerAnswersOf(finished: readonly Finished[], blend: Blend, lesson: Lesson, samples: FoldSamples): Answers[] {
  const truth = lesson.truthOf(commonProbes(finished, lesson))
  return finished.map(({ member, inner }) =>
    answersOf(truth, blend.alone(member).join([firstRows(inner, truth.count)]), samples),
  )
}

/** Each member predicts the scored parts once, when it is finished, so that there is a score before the blend is whole. */
export class Standings {
  private readonly parts: Part[]
  private readonly predicted = new Map<Member, Partial<Record<Part, Matrix>>>()
  private readonly probed = new Map<Member, Matrix>()

  constructor(
    private readonly samples: FoldSamples,
    private readonly lesson: Lesson,
  ) {
    this.parts = (['inner', 'heldOut', 'test'] as const).filter((part) => samples.sizeOf(part) > 0)
  }

  async add({ member, inner }: Omit<Finished, 'seconds'>, work: Work): Promise<void> {
    const own: Partial<Record<Part, Matrix>> = {}
    for (const [index, part] of this.parts.entries()) {
      const source = sourceOf(this.samples, part)
      const into = (own[part] = zeros(source.count, this.lesson.outputs))
      const share = between(work, index / this.parts.length, (index + 1) / this.parts.length)
      await eachBatch(source, range(source.count), 0, share, async (series, first) =>
        someRows(into, first).values.set((await member.predict(series)).values),
      )
    }
    this.predicted.set(member, own)
    this.probed.set(member, inner)
  }

  /** On its predictions of the probes, each of which was made without that sample's subject. */
  thresholdOf(blend: Blend): number | undefined {
    const { samples, lesson } = this
    const { train } = samples.parts
    return chooseThreshold(samples.job.settings, train, () => {
      const own = blend.members.map((member) => ({ inner: lookUp(this.probed, member) }))
      const rows = commonProbes(own, lesson)
      const outputs = blend.join(own.map(({ inner }) => firstRows(inner, rows.length)))
      return {
        samples: rows.map((row) => train.samples[row]),
        answers: answersOf(lesson.truthOf(rows), outputs, samples),
      }
    })
  }

  describe(finished: readonly Finished[], blend: Blend): BlendSoFar {
    const { settings } = this.samples.job
    const reported = this.parts.findLast((part) => part !== 'inner')
    const metricsOf = (answers: Answers): NonNullable<BlendSoFar['metrics']> =>
      scoreRows(settings, tabulate(settings, answers))
    const heldOut = (own: Blend): BlendSoFar['metrics'] => (reported ? metricsOf(this.answersOf(own, reported)) : null)
    const inner = innerAnswersOf(finished, blend, this.lesson, this.samples)
    return {
      members: finished.map(({ member, seconds }, index) => ({
        name: member.name,
        weight: blend.weights[index],
        seconds,
        validation: metricsOf(inner[index]),
        metrics: heldOut(blend.alone(member)),
        threshold: this.thresholdOf(blend.alone(member)),
      })),
      metrics: heldOut(blend),
    }
  }

  score(blend: Blend, part: Part): Scores | undefined {
    if (!this.parts.includes(part)) return undefined
    const { job } = this.samples
    const answers = this.answersOf(blend, part)
    const { outputs, count } = answers
    if (!outputs.every(Number.isFinite)) {
      throw new Error(
        'Some predictions are not finite, since the values are too large for float32. Normalise the data.',
      )
    }
    if (part !== 'inner') writeNpy(resultPath(job, FOLD_FILES[part]), outputs, [count, outputs.length / count])
    return scoresOf(job.settings, answers)
  }

  /** So that each can be made a run of its own. */
  saveMembers(blend: Blend): void {
    const tensors = blend.members.flatMap((member) =>
      this.parts.map((part) => {
        const { outputs: values, count } = this.answersOf(blend.alone(member), part)
        return { name: `${member.name}.${part}`, shape: [count, values.length / count], values }
      }),
    )
    writeWhole(resultPath(this.samples.job, FOLD_FILES.members), encodeSafetensors(tensors))
  }

  private answersOf(blend: Blend, part: Part): Answers {
    const predicted = blend.members.flatMap((member) => this.predicted.get(member)?.[part] ?? [])
    const { samples } = this
    const answers = answersOf(samples.truthOf(part, range(samples.sizeOf(part))), blend.join(predicted), samples)
    return decided(samples.job.settings, answers, this.thresholdOf(blend))
  }
}
