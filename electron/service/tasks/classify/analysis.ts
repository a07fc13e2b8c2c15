// What predicted classes say beyond any task's scores: ROC, calibration, and the samples behind a mistake.
import type { Parsed, Result } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { samplesKeyOf } from '#shared/runs/run'
import type { Analysis } from '#shared/scores/analysis'
import type { Rescoring } from '#shared/scores/calls'
import { rocOfClass } from '#shared/scores/roc'
import { Calibrator, MOST_CLASSES_DRAWN } from '#shared/tasks/classify/analysis'
import { classify } from '#shared/tasks/classify/spec'
import type { Workspace } from '../../../store/workspace'
import { analyseTable } from '../../results/analysis'
import { plotSamples, tableOf, type HeldOut } from '../../results/predictions'
import { openRescored, refuseWithoutClasses } from '../../results/rescoring'

function openClassified(workspace: Workspace, id: string, rescoring: Rescoring = {}): HeldOut {
  const heldOut = openRescored(workspace, id, rescoring)
  refuseWithoutClasses(id, heldOut)
  return heldOut
}

/** Null for an import without probabilities. */
function calibrationOf(heldOut: HeldOut): Analysis['calibration'] {
  const calibrator = new Calibrator()
  for (const { answers } of heldOut.folds()) {
    const { names, outputs, labels } = answers
    if (outputs.length === 0) return null
    classify
      .tabulate(answers)
      .columns.predicted.forEach((label, row) =>
        calibrator.add(outputs[row * names.length + label], labels[row] === label),
      )
  }
  return calibrator.finish()
}

export function analyseClasses(workspace: Workspace, id: string, heldOut: HeldOut): Analysis {
  const { classes } = heldOut.record
  const table = tableOf(heldOut)
  const isDrawn = classes.length <= MOST_CLASSES_DRAWN && 'probability' in table.rows.columns
  return {
    ...analyseTable(workspace, id, heldOut, table),
    roc: isDrawn ? classes.map((name, label) => ({ name, ...rocOfClass(table.rows, label) })) : null,
    calibration: calibrationOf(heldOut),
  }
}

export function confusedSamples(
  workspace: Workspace,
  { id, truth, predicted, offset, limit, merge }: Parsed<'readConfused'>,
): Result<'readConfused'> {
  const heldOut = openClassified(workspace, id, { merge })
  const found: { sample: number; fold: number; confidence: number | null }[] = []
  for (const { fold, samples, answers } of heldOut.folds()) {
    const { outputs, columns } = classify.tabulate(answers)
    samples.forEach((sample, row) => {
      if (columns.truth[row] !== truth || columns.predicted[row] !== predicted) return
      found.push({ sample, fold: fold.index, confidence: answers.outputs[row * outputs + predicted] ?? null })
    })
  }
  const shown = found.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0)).slice(offset, offset + limit)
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
  { a, b, offset, limit }: Parsed<'readDisagreements'>,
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
  const shown = differing.slice(offset, offset + limit)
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
