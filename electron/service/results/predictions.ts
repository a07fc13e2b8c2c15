// What a run's files say about single samples.
import { join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import { mergeClasses } from '#shared/tasks/classify/analysis'
import { argMax, range, sum } from '#shared/arrays'
import { csvLine, shortestFloat32 } from '#shared/csv'
import { InputError } from '#shared/errors'
import { samplesKeyOf } from '#shared/runs/run'
import { samplesIn } from '#shared/samples/splits/roles'
import { FOLD_FILES } from '#shared/api/trainer'
import { readLabelling, type Labelling } from '../../datasets/cache'
import { withPlotter } from '../../datasets/signals/plots'
import { formatSplitFile } from '../../datasets/split-file'
import { readNpy } from '../../files/npy'
import { readFolds, type StoredFold } from '../../store/tables/folds'
import { readScoredRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'

interface Prediction {
  sample: number
  fold: StoredFold
  predicted: number
  /** Imported predictions may have none. */
  probabilities: Float32Array | undefined
  /** For an autoencoder, which has neither of the above: its error, then its code. */
  encoded?: Float32Array
}

interface Predictions {
  fingerprint: string
  samplesKey: string
  isAutoencoder: boolean
  labelling: Labelling
  names: { classes: string[]; groups: string[] }
  rows: Iterable<Prediction>
  count: number
  hasProbabilities: boolean
}

export const rolesOf = (workspace: Workspace, id: string, { index }: { index: number }): Uint8Array =>
  readNpy(join(workspace.foldFolder(id, index), FOLD_FILES.roles), '|u1')

/** What is independent of each other. Undefined if that is the samples. */
export const unitsOf = ({ units, groups }: Labelling): Int32Array | undefined =>
  units ?? (groups?.some((group) => group !== groups[0]) ? groups : undefined)

export function openPredictions(workspace: Workspace, id: string, crossValidation: boolean): Predictions {
  const record = readScoredRecord(workspace.db, readSummary(workspace.db, id).id)
  const { classes, groupNames, data, test } = record
  if (record.data.volumes ?? record.data.conversations) {
    throw new InputError(`Run ${id} is of the task ${record.settings.task}, so it has no class for each sample.`)
  }
  const isImported = 'hasProbabilities' in record
  const isAutoencoder = record.settings.task === 'autoencode'
  const hasProbabilities = isImported ? record.hasProbabilities : !isAutoencoder
  const fixed = crossValidation ? null : test
  const [dataset, part] = fixed ? (['test', 'test'] as const) : (['data', 'heldOut'] as const)
  const labelling = readLabelling(workspace.labellingFolder(id, dataset))
  const folds = readFolds(workspace.db, id).filter(({ result }) => result?.scores[part])
  if (folds.length === 0) throw new InputError(`Run ${id} has no finished fold with held-out predictions.`)

  function* rows(): Generator<Prediction> {
    for (const fold of folds) {
      const folder = workspace.foldFolder(id, fold.index)
      const all = hasProbabilities || isAutoencoder ? readNpy(join(folder, FOLD_FILES[part]), '<f4') : undefined
      // Another program may predict a class other than its likeliest.
      const said = isImported ? readNpy(join(folder, FOLD_FILES.predicted), '<i4') : undefined
      const samples = fixed ? [...labelling.labels.keys()] : samplesIn(rolesOf(workspace, id, fold), 'test')
      const width = (all?.length ?? 0) / samples.length
      for (const [row, sample] of samples.entries()) {
        const own = all?.subarray(row * width, (row + 1) * width)
        if (isAutoencoder) yield { sample, fold, predicted: 0, probabilities: undefined, encoded: own }
        else yield { sample, fold, predicted: said?.[row] ?? argMax(own ?? []), probabilities: own }
      }
    }
  }
  return {
    fingerprint: (fixed ?? data).fingerprint,
    samplesKey: samplesKeyOf(fixed ?? data),
    isAutoencoder,
    labelling,
    names: { classes, groups: groupNames[dataset] },
    rows: rows(),
    count: sum(folds.map(({ sizes }) => sizes[part])),
    hasProbabilities,
  }
}

/** Refuses an autoencoder. */
export function openClassified(workspace: Workspace, id: string): Predictions {
  const predictions = openPredictions(workspace, id, false)
  if (predictions.isAutoencoder) throw new InputError(`Run ${id} is an autoencoder, so it predicts no classes.`)
  return predictions
}

export function predictionsCsv(workspace: Workspace, { id, crossValidation }: Parsed<'readPredictions'>): string {
  const { labelling, names, rows, hasProbabilities } = openPredictions(workspace, id, crossValidation)
  const { labels, groups } = labelling
  const lines: string[] = []
  for (const { sample, fold, predicted, probabilities, encoded } of rows) {
    if (lines.length === 0) {
      const own = encoded
        ? ['mse', ...range(encoded.length - 1).map((index) => `code_${index}`)]
        : ['predicted', ...(hasProbabilities ? names.classes : []).map((name) => `p_${name}`)]
      lines.push(csvLine(['sample', 'repeat', 'fold', 'group', 'truth', ...own]))
    }
    const described = [
      groups ? names.groups[groups[sample]] : '',
      names.classes[labels[sample]],
      ...(encoded ? [] : [names.classes[predicted]]),
    ]
    lines.push(
      csvLine([
        sample,
        fold.repeat,
        fold.fold,
        ...described,
        ...Array.from(encoded ?? probabilities ?? [], shortestFloat32),
      ]),
    )
  }
  return lines.join('')
}

export function confusedSamples(
  workspace: Workspace,
  { id, truth, predicted, limit, merge }: Parsed<'readConfused'>,
): Result<'readConfused'> {
  const { fingerprint, labelling, names, rows } = openClassified(workspace, id)
  const { codes } = mergeClasses(names.classes, merge)
  const found: { sample: number; fold: number; confidence: number | null }[] = []
  for (const row of rows) {
    if (codes[row.predicted] !== predicted || codes[labelling.labels[row.sample]] !== truth) continue
    const own = row.probabilities?.filter((_, label) => codes[label] === predicted)
    found.push({ sample: row.sample, fold: row.fold.index, confidence: own ? sum(own) : null })
  }
  const shown = found.sort((a, b) => (b.confidence ?? 0) - (a.confidence ?? 0)).slice(0, limit)
  const samples = withPlotter(workspace.datasetFolder(fingerprint), labelling, names, (plot) =>
    shown.map((row) => ({ ...plot(row.sample), ...row })),
  )
  return { total: found.length, samples }
}

export function splitsCsv(workspace: Workspace, id: string): string {
  readScoredRecord(workspace.db, readSummary(workspace.db, id).id)
  return formatSplitFile(readFolds(workspace.db, id).map((fold) => ({ ...fold, roles: rolesOf(workspace, id, fold) })))
}
