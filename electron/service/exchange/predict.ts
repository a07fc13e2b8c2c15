// Applies a run's models, or an exported folder, to new data.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { EXPORT_FILES, type Prediction, type PredictJob } from '#shared/runs/export'
import { isRunId } from '#shared/runs/run-id'
import { searchSchema } from '#shared/samples/conversations'
import { specOf } from '#shared/tasks/index'
import { hashesPath } from '../../datasets/cache'
import { absolutePath, removeTemporary, statOf } from '../../files/disk'
import { newFolderFor } from '../../files/output'
import { nativeFor } from '../../runtime/native'
import { isTaken } from '../../store/tables/runs'
import { taskServices } from '../tasks'
import { readExported } from './exported'
import { chooseMembers } from './members'
import { publish } from './outputs'
import { askTrainer, type Shipping } from './shipping'

export function modelFor(
  { workspace, native }: Shipping,
  request: Parsed<'readModelTask'>,
): Pick<PredictJob, 'model' | 'target'> {
  const path = absolutePath(request.model)
  if (isTaken(workspace.db, request.model) || (isRunId(request.model) && !existsSync(path))) {
    const { members, facts } = chooseMembers(workspace, request.model, request, native)
    return { model: { members }, target: facts }
  }
  if (request.fold !== undefined || request.checkpoint !== undefined || request.modelOf !== undefined) {
    throw new InputError('An exported folder is one model, so it has no fold, checkpoint or subject to choose.')
  }
  // Naming any of its files stands for the folder.
  const isInside = statOf(path).isFile() && existsSync(join(dirname(path), EXPORT_FILES.manifest))
  const folder = isInside ? dirname(path) : path
  const { format, ...target } = readExported(folder)
  return { model: { folder, format, native: nativeFor(native) }, target }
}

export const taskOfModel = (shipping: Shipping, request: Parsed<'readModelTask'>): Settings['task'] =>
  modelFor(shipping, request).target.settings.task

export async function predictWith(shipping: Shipping, request: Parsed<'predict'>): Promise<Prediction> {
  const { workspace } = shipping
  const { model, target } = modelFor(shipping, request)
  const hashes = hashesPath(workspace.datasetFolder(target.data.fingerprint))
  const hasVolumes = specOf(target.settings).measuresCases === true
  if (hasVolumes !== (request.path !== undefined) || (request.probabilities && !hasVolumes)) {
    throw new InputError(
      hasVolumes
        ? 'This model predicts masks. Name a new folder for them, with --out.'
        : 'This model predicts no masks, so it writes no folder, and its CSV always has any probabilities.',
    )
  }
  if (request.search && !taskServices[target.settings.task].takesSearch) {
    throw new InputError('A search and candidates are for models of the task suggest.')
  }
  const scratch = workspace.owners.temporaryFolder('predict')
  const { candidates } = request.search ?? {}
  const search = {
    ...(request.search ?? searchSchema.parse({})),
    candidates: candidates && absolutePath(candidates),
  }
  const trainedOn = existsSync(hashes) ? hashes : null
  const job = { model, target, search, source: request.data, trainedOn, scratch, isDrawn: request.draw }
  try {
    if (request.path === undefined) return await askTrainer(shipping, { kind: 'predict', job })
    const path = newFolderFor(request.path)
    const prediction = await publish(workspace, path, (folder) =>
      askTrainer<Prediction>(shipping, {
        kind: 'predict',
        job: { ...job, out: { folder, asProbabilities: request.probabilities } },
      }),
    )
    return { ...prediction, path }
  } finally {
    removeTemporary(scratch)
  }
}
