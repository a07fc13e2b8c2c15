// Exports and predictions. Both are done by a trainer process of their own, on the CPU.
import { existsSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import type { Parsed } from '#shared/api/contract'
import { searchSchema, type Suggestions } from '#shared/samples/conversations'
import { InputError } from '#shared/errors'
import type { Settings } from '#shared/experiment/schema'
import { PATH_KEYS, valueAt, withValue, type Draft } from '#shared/experiment/settings'
import {
  EXPORT_FILES,
  type Exported,
  type ExportFacts,
  type ExportJob,
  type Manifest,
  type Prediction,
  type PredictJob,
} from '#shared/runs/export'
import { listSome, plural } from '#shared/format'
import { isRunId } from '#shared/runs/run-id'
import type { TrainerCommand } from '#shared/api/trainer'
import { hashesPath } from '../../datasets/cache'
import { expandHome, removeTemporary, sizeOf, statOf } from '../../files/disk'
import { newFolderFor } from '../../files/output'
import { ask } from '../../process/launcher'
import { nativeFor, trainerEnvironment, type NativeRecord } from '../../runtime/native'
import { isTaken } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import { readExported } from './exported'
import type { Host } from '../host'
import { chooseMembers } from './members'
import { publish } from './outputs'

export interface Shipping {
  host: Host
  workspace: Workspace
  native: NativeRecord | null
  closing: AbortSignal
}

function askTrainer<Answer>({ host, native, closing }: Shipping, question: TrainerCommand): Promise<Answer> {
  const env = trainerEnvironment(host.env, native?.installed ?? null, { threads: host.cores, card: null })
  return ask(host.launcher, { kind: 'trainer', title: `Foldwise ${question.kind}`, env }, question, closing)
}

/** An export is passed on, and need not tell where its maker keeps their files. */
const withoutFolders = (settings: ExportFacts['settings']): ExportFacts['settings'] =>
  PATH_KEYS.reduce<Draft>((kept, key) => {
    const path = valueAt(kept, key)
    return typeof path === 'string' ? withValue(kept, key, basename(path)) : kept
  }, settings) as ExportFacts['settings']

export function planExport(
  shipping: Shipping,
  request: Parsed<'exportRun'>,
): Pick<ExportJob, 'members' | 'facts'> & { path: string } {
  const { id, channelNames } = request
  const { members, facts: known } = chooseMembers(shipping.workspace, id, request, shipping.native)
  if (
    channelNames &&
    (channelNames.length !== known.input.channels || new Set(channelNames).size < channelNames.length)
  ) {
    throw new InputError(
      `The data has ${plural(known.input.channels, 'channel')}, so it needs that many different channel names.`,
    )
  }
  const { channelOrder, areChannelsNamed } = known.input
  if (
    areChannelsNamed &&
    channelNames?.some((name, index) => channelOrder.includes(name) && channelOrder[index] !== name)
  ) {
    throw new InputError(
      `The model takes its channels as ${listSome(channelOrder, 12)}. They can be renamed, but not put in another order.`,
    )
  }
  const { samplingRate = known.input.samplingRate } = request
  if (known.input.samplingRate !== null && samplingRate !== known.input.samplingRate) {
    throw new InputError(
      `The run was trained at ${known.input.samplingRate} Hz, so it cannot be exported for ${samplingRate} Hz.`,
    )
  }
  const input = {
    ...known.input,
    samplingRate,
    ...(channelNames && { channelOrder: channelNames, areChannelsNamed: true }),
  }
  return {
    members,
    facts: { ...known, input, settings: withoutFolders(known.settings) },
    path: newFolderFor(request.path),
  }
}

export async function exportRun(shipping: Shipping, request: Parsed<'exportRun'>): Promise<Exported> {
  const { format } = request
  const { members, facts, path } = planExport(shipping, request)
  const manifest = await publish(shipping.workspace, path, (folder) =>
    askTrainer<Manifest>(shipping, { kind: 'export', job: { format, folder, members, facts } }),
  )
  return { path, bytes: await sizeOf(path), manifest }
}

function modelFor(
  { workspace, native }: Shipping,
  request: Parsed<'readModelTask'>,
): Pick<PredictJob, 'model' | 'target'> {
  const path = resolve(expandHome(request.model))
  if (isTaken(workspace.db, request.model) || (isRunId(request.model) && !existsSync(path))) {
    const { members, facts } = chooseMembers(workspace, request.model, request, native)
    return { model: { members }, target: facts }
  }
  if (request.fold !== undefined || request.checkpoint !== undefined) {
    throw new InputError('An exported folder is one model, so it has no fold or checkpoint to choose.')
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
  const hasVolumes = target.settings.task === 'segment'
  if (hasVolumes !== (request.path !== undefined) || (request.probabilities && !hasVolumes)) {
    throw new InputError(
      hasVolumes
        ? 'This model predicts volumes. Name a new folder for them, with --out.'
        : 'This model predicts no volumes, so it writes no folder, and its CSV always has the probabilities.',
    )
  }
  if (request.search && target.settings.task !== 'suggest') {
    throw new InputError('A search and candidates are for models of the task suggest.')
  }
  const scratch = workspace.owners.temporaryFolder('predict')
  const { candidates } = request.search ?? {}
  const search = {
    ...(request.search ?? searchSchema.parse({})),
    candidates: candidates && resolve(expandHome(candidates)),
  }
  const job = { model, target, search, source: request.data, trainedOn: existsSync(hashes) ? hashes : null, scratch }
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

export function suggestWith(
  shipping: Shipping,
  { turns, candidates, search, ...request }: Parsed<'suggest'>,
): Promise<Suggestions> {
  return askTrainer(shipping, { kind: 'suggest', job: { ...modelFor(shipping, request), turns, candidates, search } })
}
