// An autoencoder's reconstructions and codes, from its folds' files.
import type { Parsed, Result } from '#shared/api/contract'
import {
  principalPlane,
  RECONSTRUCTION_FILES,
  type CodeScatter,
  type Reconstruction,
  type WorstSample,
} from '#shared/tasks/autoencode/reconstructions'
import { InputError } from '#shared/errors'
import { writeNpy } from '../../../files/npy'
import { newPathFor } from '../../../files/output'
import { readFold, readFolds } from '../../../store/tables/folds'
import { readRecord } from '../../../store/tables/records'
import type { Workspace } from '../../../store/workspace'
import { readList } from '../../results/previews'
import { openPredictions } from '../../results/predictions'
import { publish } from '../../exchange/outputs'

const POINTS_A_CLASS = 100
const WORST = 12

function openCodes(workspace: Workspace, id: string): ReturnType<typeof openPredictions> {
  if (readRecord(workspace.db, id).settings.task !== 'autoencode') {
    throw new InputError(`Run ${id} is not an autoencoder, so it has no codes.`)
  }
  return openPredictions(workspace, id, false)
}

function codesOf(
  workspace: Workspace,
  id: string,
  fold: number,
): { sample: number; label: string; code: Float32Array }[] {
  const { rows, labelling, names } = openCodes(workspace, id)
  if (!readFold(workspace.db, id, fold).result) throw new InputError('That fold has not finished.')
  const codes = []
  for (const { sample, fold: own, encoded } of rows) {
    if (own.index === fold && encoded) {
      codes.push({ sample, label: names.classes[labelling.labels[sample]], code: encoded.subarray(1) })
    }
  }
  return codes
}

/** Evenly spread over each class. */
export function scatterCodes(workspace: Workspace, { id, fold }: Parsed<'readCodes'>): CodeScatter {
  const all = codesOf(workspace, id, fold)
  const classes = readRecord(workspace.db, id).classes.map((name) => {
    const own = all.filter(({ label }) => label === name)
    return {
      name,
      codes: own.filter((_, index) => index % Math.ceil(own.length / POINTS_A_CLASS) === 0).map(({ code }) => code),
    }
  })
  const { project, explained } = principalPlane(classes.flatMap(({ codes }) => codes))
  const shown = classes.filter(({ codes }) => codes.length > 0)
  return {
    width: all[0].code.length,
    explained,
    classes: shown.map(({ name, codes }) => ({ name, points: codes.map(project) })),
  }
}

export function worstSamples(workspace: Workspace, id: string): WorstSample[] {
  const { labelling, names } = openCodes(workspace, id)
  const all = readFolds(workspace.db, id).flatMap(({ index, result }) =>
    result
      ? readList<Reconstruction>(workspace, id, index, RECONSTRUCTION_FILES.worst).map((own) => ({
          ...own,
          fold: index,
        }))
      : [],
  )
  return all
    .sort((a, b) => (b.error ?? 0) - (a.error ?? 0))
    .filter(({ sample }, place) => all.findIndex((other) => other.sample === sample) === place)
    .slice(0, WORST)
    .map((own) => ({
      ...own,
      label: names.classes[labelling.labels[own.sample]],
      group: labelling.groups && names.groups[labelling.groups[own.sample]],
    }))
}

/** A row for every sample, so that it lines up with the dataset. Those that no chosen fold scored are NaN. */
export async function writeCodes(
  workspace: Workspace,
  { id, fold, path: asked }: Parsed<'writeCodes'>,
): Promise<Result<'writeCodes'>> {
  const { rows, labelling } = openCodes(workspace, id)
  if (fold !== undefined && !readFold(workspace.db, id, fold).result) {
    throw new InputError('That fold has not finished.')
  }
  let all = new Float32Array()
  let width = 0
  let filled = 0
  for (const { sample, fold: own, encoded } of rows) {
    if (!encoded || own.index !== (fold ?? own.index)) continue
    if (width === 0) {
      all = new Float32Array(labelling.labels.length * (encoded.length - 1)).fill(NaN)
      width = encoded.length - 1
    }
    if (!Number.isNaN(all[sample * width])) continue
    all.set(encoded.subarray(1), sample * width)
    filled++
  }
  const shape = [labelling.labels.length, width]
  const path = newPathFor(asked, `${id}-codes.npy`)
  await publish(workspace, path, (aside) => writeNpy(aside, all, shape))
  return { path, shape, filled }
}
