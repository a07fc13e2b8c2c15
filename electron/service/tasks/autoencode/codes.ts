// An autoencoder's reconstructions and codes, from its folds' files.
import type { Parsed, Result } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { rowOf } from '#shared/scores/predictions'
import {
  principalPlane,
  RECONSTRUCTION_FILES,
  type CodeScatter,
  type Reconstruction,
  type WorstSample,
} from '#shared/tasks/autoencode/reconstructions'
import { writeNpy } from '../../../files/npy'
import { newPathFor } from '../../../files/output'
import { readFold, readFolds } from '../../../store/tables/folds'
import { readRecord } from '../../../store/tables/records'
import { readSummary } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import { publish } from '../../exchange/outputs'
import { openHeldOut, type HeldOut } from '../../results/predictions'
import { readList } from '../../results/previews'

const POINTS_A_CLASS = 100
const WORST = 12

function openCodes(workspace: Workspace, id: string): HeldOut {
  if (readRecord(workspace.db, readSummary(workspace.db, id).id).settings.task !== 'autoencode') {
    throw new InputError(`Run ${id} is not an autoencoder, so it has no codes.`)
  }
  return openHeldOut(workspace, id)
}

/** Of one fold, or of all. */
function* codesOf(
  workspace: Workspace,
  id: string,
  heldOut: HeldOut,
  only?: number,
): Generator<{ sample: number; label: string; code: Float32Array }> {
  if (only !== undefined && !readFold(workspace.db, id, only).result) {
    throw new InputError('That fold has not finished.')
  }
  for (const { fold, samples, answers } of heldOut.folds()) {
    if (fold.index !== (only ?? fold.index)) continue
    const { names, labels, outputs, count } = answers
    for (const [row, sample] of samples.entries()) {
      yield { sample, label: names[labels[row]], code: rowOf(outputs, count, row).subarray(1) }
    }
  }
}

/** Evenly spread over each class. */
export function scatterCodes(workspace: Workspace, { id, fold }: Parsed<'readCodes'>): CodeScatter {
  const heldOut = openCodes(workspace, id)
  const all = [...codesOf(workspace, id, heldOut, fold)]
  const classes = heldOut.record.classes.map((name) => {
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
  const { labelling, record, groupNames } = openCodes(workspace, id)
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
      label: record.classes[labelling.labels[own.sample]],
      group: labelling.groups && groupNames[labelling.groups[own.sample]],
    }))
}

/** A row for every sample, so that it lines up with the dataset. Those that no chosen fold scored are NaN. */
export async function writeCodes(
  workspace: Workspace,
  { id, fold, path: asked }: Parsed<'writeCodes'>,
): Promise<Result<'writeCodes'>> {
  const heldOut = openCodes(workspace, id)
  const { samples } = heldOut.dataset
  let all = new Float32Array()
  let filled = 0
  for (const { sample, code } of codesOf(workspace, id, heldOut, fold)) {
    if (all.length === 0) all = new Float32Array(samples * code.length).fill(NaN)
    if (!Number.isNaN(all[sample * code.length])) continue
    all.set(code, sample * code.length)
    filled++
  }
  const shape = [samples, all.length / samples]
  const path = newPathFor(asked, `${id}-codes.npy`)
  await publish(workspace, path, (aside) => writeNpy(aside, all, shape))
  return { path, shape, filled }
}
