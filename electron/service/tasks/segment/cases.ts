// A segmentation's cases, slices and masks, from its scores and its folds' files.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Parsed, Result } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import type { RunRecord } from '#shared/runs/record'
import { maskFile, segmentationOf, threeOf, type ScoredCase, type VolumeSlice } from '#shared/samples/volumes'
import { isBetter, metricsFor } from '#shared/scores/metrics'
import { isConverted, readLabelling } from '../../../datasets/cache'
import { casePath, readCases, type Levels } from '../../../datasets/volumes/cases'
import { sliceOf } from '../../../datasets/volumes/slices'
import { storedVolume } from '../../../datasets/volumes/stored'
import { truthOf, type Plan } from '../../../datasets/volumes/targets'
import type { MasksRequest } from '../../../datasets/volumes/write'
import { absolutePath } from '../../../files/disk'
import { newFolderFor } from '../../../files/output'
import { ask } from '../../../process/launcher'
import { readDataset } from '../../../store/tables/datasets'
import { readFold, readFolds } from '../../../store/tables/folds'
import { readRecord } from '../../../store/tables/records'
import { readSummary } from '../../../store/tables/runs'
import type { Workspace } from '../../../store/workspace'
import { publish } from '../../exchange/outputs'
import type { Host } from '../../host'

function open(
  { db }: Workspace,
  id: string,
  crossValidation = false,
): RunRecord & { plan: Plan; part: 'heldOut' | 'test' } {
  const record = readRecord(db, readSummary(db, id).id)
  if (record.settings.task !== 'segment') throw new InputError(`Run ${id} segments no volumes.`)
  return {
    ...record,
    plan: { ...segmentationOf(record.settings), classes: record.classes },
    part: record.test && !crossValidation ? 'test' : 'heldOut',
  }
}

/** Fold by fold. */
export function scoredCases(workspace: Workspace, id: string, crossValidation = false): ScoredCase[] {
  const { part, groupNames } = open(workspace, id, crossValidation)
  const dataset = part === 'test' ? part : 'data'
  const { groups } = readLabelling(workspace.labellingFolder(id, dataset))
  return readFolds(workspace.db, id).flatMap(
    ({ index, result }) =>
      result?.scores[part]?.cases?.map((own) => ({
        ...own,
        fold: index,
        group: groupNames[dataset][groups?.[own.sample] ?? 0],
      })) ?? [],
  )
}

/** One that is undefined had nothing to find and nothing found, so it comes last. */
export function worstFirst(workspace: Workspace, id: string): ScoredCase[] {
  const [metric] = metricsFor(open(workspace, id).settings)
  const badness = ({ metrics }: ScoredCase): number =>
    (isBetter(metric, 1, 0) ? -1 : 1) * (metrics[metric] ?? Number.MAX_VALUE)
  return scoredCases(workspace, id).sort((a, b) => badness(b) - badness(a))
}

function sourceOf(
  workspace: Workspace,
  { of, sample }: Parsed<'readSlice'>,
): { fingerprint: string; plan?: Plan; predicted?: string; hasValues: boolean; isColour?: boolean } {
  if (!('fold' in of)) {
    const { fingerprint, volumes, name, conventions } = readDataset(workspace.db, of.id)
    if (!volumes) throw new InputError(`${name} holds no volumes.`)
    return {
      fingerprint,
      hasValues: volumes.labels === 'fractions' || volumes.labels === 'shades',
      isColour: conventions?.isColour,
    }
  }
  const { plan, part, data, test } = open(workspace, of.id)
  const path = join(workspace.foldFolder(of.id, of.fold), maskFile(part, sample))
  const isThere = readFold(workspace.db, of.id, of.fold).result !== null && existsSync(path)
  return {
    fingerprint: (test ?? data).fingerprint,
    plan,
    predicted: isThere ? path : undefined,
    hasValues: plan.kind === 'values',
    isColour: data.conventions?.isColour,
  }
}

/** One scale for all three keeps the hues. */
function rangeOfAll(levels: readonly Levels[]): number[] {
  const ends = levels.flatMap(({ shown }) => shown)
  return [Math.min(...ends), Math.max(...ends)]
}

export async function readSlice(workspace: Workspace, request: Parsed<'readSlice'>): Promise<VolumeSlice> {
  const { sample, axis, channel } = request
  const { fingerprint, plan, predicted, hasValues, isColour } = sourceOf(workspace, request)
  const folder = workspace.datasetFolder(fingerprint)
  if (!isConverted(folder)) {
    throw new InputError("The run's data is not in this workspace. Add it under Datasets to see it here.")
  }
  const own = readCases(folder).at(sample)
  if (!own || channel >= own.levels.length) {
    throw new InputError(`There is no ${own ? `channel ${channel}` : `volume ${sample}`}.`)
  }
  const { name, size, spacing } = own
  const index = Math.min(size[axis] - 1, request.index ?? size[axis] >> 1)
  const mask = own.mask ? storedVolume(casePath(folder, 'mask', sample)) : undefined
  const layers = {
    ...{
      plan,
      channel,
      image: storedVolume(casePath(folder, 'image', sample)),
      isColour,
      shown: isColour ? rangeOfAll(own.levels) : own.levels[channel].shown,
      spacing: threeOf(spacing ?? [1]),
    },
    truth: mask && plan ? truthOf(mask, plan) : mask,
    predicted: predicted === undefined ? undefined : storedVolume(predicted),
    span: hasValues && own.mask ? [own.mask.least, own.mask.most] : undefined,
  }
  return { name, size, spacing, index, ...(await sliceOf(layers, axis, index)) }
}

/** A volume that several folds scored gets a file from each. */
export async function writeMasks(
  { launcher, env }: Host,
  workspace: Workspace,
  { id, path: asked, data }: Parsed<'writeMasks'>,
  closing: AbortSignal,
): Promise<Result<'writeMasks'>> {
  const { plan, part, settings, data: trainedOn } = open(workspace, id)
  const cases = scoredCases(workspace, id)
  const areSeveral = new Set(cases.map(({ sample }) => sample)).size < cases.length
  const masks = cases.map(({ name, fold, sample }) => ({
    name,
    path: join(workspace.foldFolder(id, fold), maskFile(part, sample)),
    suffix: areSeveral ? `_fold${fold}` : '',
  }))
  if (masks.length === 0) throw new InputError(`Run ${id} has no finished fold with held-out predictions.`)
  if (!masks.every((own) => existsSync(own.path))) {
    throw new InputError(`Run ${id} came in a pack, which has no masks. Use predict with a fold instead.`)
  }
  const given = { ...settings.data, path: data ?? settings.data.test ?? settings.data.path }
  const source = { ...given, path: absolutePath(given.path) }
  const path = newFolderFor(asked)
  await publish(workspace, path, (folder) =>
    ask(
      launcher,
      { kind: 'reader', title: 'Foldwise reader', env },
      { source, plan, like: trainedOn.conventions, folder, masks } satisfies MasksRequest,
      closing,
    ),
  )
  return { path, files: masks.length }
}
