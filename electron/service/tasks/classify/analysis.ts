// What predicted classes say beyond any task's scores: merges, ROC, calibration, and the samples behind a mistake.
import type { Parsed, Result } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { samplesKeyOf } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import { lossOf } from '#shared/scores/metric'
import type { Predictions } from '#shared/scores/predictions'
import { rocOf } from '#shared/scores/roc'
import { Calibrator, mergeClasses, MOST_CLASSES_DRAWN } from '#shared/tasks/classify/analysis'
import { classify } from '#shared/tasks/classify/spec'
import { hasClasses } from '#shared/tasks/index'
import { readSummary } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import { analyseTable } from '../../results/analysis'
import { joinFolds, openHeldOut, plotSamples, type FoldAnswers, type HeldOut } from '../../results/predictions'

function refuseWithoutClasses(id: string, { record: { settings } }: HeldOut): void {
  if (!hasClasses(settings)) {
    throw new InputError(`Run ${id} is of the task ${settings.task}, so it predicts no classes.`)
  }
}

function openClassified(workspace: Workspace, id: string): HeldOut {
  const heldOut = openHeldOut(workspace, readSummary(workspace.db, id).id)
  refuseWithoutClasses(id, heldOut)
  return heldOut
}

interface Merged extends FoldAnswers {
  rows: Predictions
  /** Empty for an import without them. */
  probabilities: Float64Array
}

/** A merge renames the truth and the prediction alike, and adds up the probabilities. */
function* mergedFolds(heldOut: HeldOut, { names, codes }: ReturnType<typeof mergeClasses>): Generator<Merged> {
  const classes = names.length
  for (const fold of heldOut.folds()) {
    const { count, outputs } = fold.answers
    const probabilities = new Float64Array(outputs.length > 0 ? count * classes : 0)
    outputs.forEach(
      (value, at) => (probabilities[Math.floor(at / codes.length) * classes + codes[at % codes.length]] += value),
    )

    const own = classify.tabulate(fold.answers).columns
    const truth = Int32Array.from(own.truth, (label) => codes[label])
    const columns = {
      truth,
      predicted: Int32Array.from(own.predicted, (label) => codes[label]),
      loss: Float64Array.from(truth, (label, row) => lossOf(probabilities[row * classes + label] ?? NaN)),
    }
    yield { ...fold, rows: { count, outputs: classes, columns }, probabilities }
  }
}

export function analyseClasses(workspace: Workspace, { id, merge }: Parsed<'analyseRun'>, heldOut: HeldOut): Analysis {
  refuseWithoutClasses(id, heldOut)
  const merged = mergeClasses(heldOut.record.classes, merge)
  const { names } = merged
  const calibrator = new Calibrator()
  const ranked = (names.length <= MOST_CLASSES_DRAWN ? names : []).map((name) => ({
    name,
    own: [] as number[],
    others: [] as number[],
  }))
  const parts: Pick<Merged, 'rows' | 'samples'>[] = []
  let hasProbabilities = false

  for (const { rows, samples, probabilities } of mergedFolds(heldOut, merged)) {
    parts.push({ rows, samples })
    hasProbabilities = probabilities.length > 0
    const { truth, predicted } = rows.columns
    for (let row = 0; hasProbabilities && row < rows.count; row++) {
      const first = row * names.length
      calibrator.add(probabilities[first + predicted[row]], truth[row] === predicted[row])
      ranked.forEach(({ own, others }, label) =>
        (label === truth[row] ? own : others).push(probabilities[first + label]),
      )
    }
  }
  const analysis = analyseTable(workspace, id, heldOut, joinFolds(parts), names)
  if (!hasProbabilities) return analysis
  const roc = ranked.map(({ name, own, others }) => ({
    name,
    ...rocOf(Float32Array.from(own), Float32Array.from(others)),
  }))
  return { ...analysis, roc: roc.length > 0 ? roc : null, calibration: calibrator.finish() }
}

export function confusedSamples(
  workspace: Workspace,
  { id, truth, predicted, limit, merge }: Parsed<'readConfused'>,
): Result<'readConfused'> {
  const heldOut = openClassified(workspace, id)
  const found: { sample: number; fold: number; confidence: number | null }[] = []
  for (const { fold, samples, rows, probabilities } of mergedFolds(
    heldOut,
    mergeClasses(heldOut.record.classes, merge),
  )) {
    samples.forEach((sample, row) => {
      if (rows.columns.truth[row] !== truth || rows.columns.predicted[row] !== predicted) return
      found.push({ sample, fold: fold.index, confidence: probabilities[row * rows.outputs + predicted] ?? null })
    })
  }
  const shown = found.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0)).slice(0, limit)
  const plots = plotSamples(
    workspace,
    heldOut,
    shown.map(({ sample }) => sample),
  )
  return { total: found.length, samples: shown.map((row, place) => ({ ...plots[place], ...row })) }
}

/** By sample. Each counts once, by the run's first prediction of it. */
function firstPredictions(heldOut: HeldOut): Map<number, { label: string; confidence: number }> {
  const said = new Map<number, { label: string; confidence: number }>()
  for (const { samples, answers } of heldOut.folds()) {
    const { names, outputs } = answers
    classify.tabulate(answers).columns.predicted.forEach((predicted, row) => {
      const confidence = outputs[row * names.length + predicted] ?? 1
      if (!said.has(samples[row])) said.set(samples[row], { label: names[predicted], confidence })
    })
  }
  return said
}

export function disagreements(
  workspace: Workspace,
  { a, b, limit }: Parsed<'readDisagreements'>,
): Result<'readDisagreements'> {
  const ours = openClassified(workspace, a)
  const theirs = openClassified(workspace, b)
  if (samplesKeyOf(ours.dataset) !== samplesKeyOf(theirs.dataset)) {
    throw new InputError('These runs are scored on different data, so their samples cannot be matched.')
  }
  const others = firstPredictions(theirs)
  const both = [...firstPredictions(ours)].flatMap(([sample, one]) => {
    const other = others.get(sample)
    return other ? [{ sample, a: one.label, b: other.label, confidence: one.confidence * other.confidence }] : []
  })
  const differing = both.filter((row) => row.a !== row.b).sort((x, y) => y.confidence - x.confidence)
  const shown = differing.slice(0, limit)
  const plots = plotSamples(
    workspace,
    ours,
    shown.map(({ sample }) => sample),
  )
  return {
    compared: both.length,
    total: differing.length,
    samples: shown.map((row, place) => ({ ...plots[place], a: row.a, b: row.b })),
  }
}
