// Trains variants of a run, each with all its folds, in a temporary folder. Only their held-out answers are kept.
import { copyFileSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { FOLD_FILES, type FoldJob, type JobData } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { samplesIn, type FoldSplit } from '#shared/samples/splits/roles'
import { decided } from '#shared/scores/scoring'
import type { Answered } from '#shared/scores/units'
import { readSaid, truthOfSamples } from '../../datasets/answers'
import { labelsPath, writeLabelling, type Labelling } from '../../datasets/cache'
import { removeTemporary } from '../../files/disk'
import { writeNpy } from '../../files/npy'
import type { ServiceContext } from '../context'
import { jobFor } from '../running/jobs'
import type { Study } from './study'
import type { Trainer } from './trainers'

export interface Variant {
  /** In the place of the run's own. */
  labellings?: { data: Labelling; test?: Labelling }
  /** With a warm start, these are in the order of the run's. */
  splits: FoldSplit[]
  /** About what it costs, as a share of the run. */
  work: number
  /** Takes its folds' answers, in their order. */
  onDone(answers: Answered[]): void
}

/** A variant that is being trained. */
interface Begun {
  variant: Variant
  folder: string
  answers: Answered[]
  left: number
}

interface Task {
  begun: Begun
  index: number
}

/** A variant is only made, and written, when a trainer is free for it. */
function* tasksOf(variants: Iterable<Variant>, root: string): Generator<Task> {
  let number = 0
  for (const variant of variants) {
    const folder = join(root, String(number++))
    for (const part of ['data', 'test'] as const) {
      const labelling = variant.labellings?.[part]
      if (!labelling) continue
      mkdirSync(join(folder, part), { recursive: true })
      writeLabelling(join(folder, part), labelling)
    }
    const begun = { variant, folder, answers: [], left: variant.splits.length }
    for (const index of variant.splits.keys()) yield { begun, index }
  }
}

function prepareJob({ workspace }: ServiceContext, study: Study, usual: FoldJob, { begun, index }: Task): FoldJob {
  const { splits, labellings } = begun.variant
  const { repeat, fold, roles } = splits[index]
  const folder = join(begun.folder, `fold-${index}`)
  mkdirSync(folder, { recursive: true })
  writeNpy(join(folder, FOLD_FILES.roles), roles)
  if (study.record.warmStart) {
    copyFileSync(join(workspace.foldFolder(study.id, index), FOLD_FILES.start), join(folder, FOLD_FILES.start))
  }
  const relabel = (part: 'data' | 'test', paths: JobData): JobData =>
    labellings?.[part] ? { ...paths, labels: labelsPath(join(begun.folder, part)) } : paths
  const data = relabel('data', usual.data)
  const test = usual.test && relabel('test', usual.test)
  return { ...usual, folder, repeat, fold, data, test, pruning: null }
}

function readAnswers(
  { record, data, test }: Study,
  { begun, index }: Task,
  job: FoldJob,
  threshold?: number,
): Answered {
  const { splits, labellings } = begun.variant
  const labelling = test ? (labellings?.test ?? test.labelling) : (labellings?.data ?? data.labelling)
  const samples = test ? range(labelling.labels.length) : samplesIn(splits[index].roles, 'test')
  const said = readSaid(join(job.folder, FOLD_FILES.next), test ? 'test' : 'heldOut', record)
  const answers = { ...truthOfSamples(labelling, samples, record.classes), ...said }
  return { samples, answers: decided(record.settings, answers, threshold) }
}

/** Variants are begun in their order, and may end in another. `onFold` hears of each fold's work. */
export async function retrain(
  context: ServiceContext,
  study: Study,
  trainers: readonly Trainer[],
  variants: Iterable<Variant>,
  onFold: (work: number) => void,
): Promise<void> {
  const { workspace, devices } = context
  const usual = jobFor(workspace, study.id, study.folds[0], [], devices.native)
  const root = workspace.owners.temporaryFolder('retrain')
  const tasks = tasksOf(variants, root)

  // A loop that fails closes the tasks, which ends the others' loops too.
  async function work(trainer: Trainer): Promise<void> {
    for (const task of tasks) {
      const { begun, index } = task
      const job = prepareJob(context, study, usual, task)
      const { threshold } = await trainer.train(job)
      begun.answers[index] = readAnswers(study, task, job, threshold)
      removeTemporary(--begun.left > 0 ? job.folder : begun.folder)
      if (begun.left === 0) begun.variant.onDone(begun.answers)
      onFold(begun.variant.work / begun.variant.splits.length)
    }
  }

  const working = trainers.map(work)
  try {
    await Promise.all(working)
  } finally {
    await Promise.all(trainers.map((trainer) => trainer.end()))
    await Promise.allSettled(working)
    removeTemporary(root)
  }
}
