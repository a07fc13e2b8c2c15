import type { Parsed, Result } from '#shared/api/contract'
import type { LayerProbe } from '#shared/runs/diagnostics'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import type { ModelDescription } from '#shared/runs/model'
import type { TrainerCommand } from '#shared/api/trainer'
import { readLabelling } from '../../datasets/cache'
import { withPlotter } from '../../datasets/signals/plots'
import { inputShape } from '../../datasets/signals/preprocess'
import { ask } from '../../process/launcher'
import { trainerEnvironment, type NativeRecord } from '../../runtime/native'
import { readFold } from '../../store/tables/folds'
import { readRecord, type RunRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { describeModel } from '../../trainer/describe'
import { domainsOfRun } from '../tasks/adapt/adaptation'
import { checkpointsFrom } from '../running/checkpoints'
import type { Host } from '../host'
import { jobFor } from '../running/jobs'

const PROBE_TIMEOUT_MS = 300_000

export function modelOf(record: RunRecord): ModelDescription {
  const { settings, data, classes, code } = record
  return (
    code?.model ??
    describeModel(settings, {
      ...inputShape(settings, data),
      classes: record.words ?? classes.length,
      domains: domainsOfRun(record)?.count,
    })
  )
}

export async function probeLayer(
  host: Host,
  workspace: Workspace,
  native: NativeRecord | null,
  request: Parsed<'probeLayer'>,
  closing: AbortSignal,
): Promise<Result<'probeLayer'>> {
  const { id, layer, sample } = request
  const { data, classes, groupNames } = readRecord(workspace.db, id)
  const fold = readFold(workspace.db, id, request.fold)
  if (data.conversations) throw new InputError('The layers of a model of conversations cannot be probed.')
  if (sample >= data.samples) {
    throw new InputError(
      `There is no sample ${sample}. The dataset's ${formatCount(data.samples)} samples are numbered from 0.`,
    )
  }
  const labelling = readLabelling(workspace.labellingFolder(id, 'data'))
  // A volume has no plot of one sample.
  const plot = data.volumes
    ? null
    : withPlotter(workspace.datasetFolder(data.fingerprint), labelling, { classes, groups: groupNames.data }, (draw) =>
        draw(sample),
      )

  const scoredFirst = (step: number): number => Number(step !== fold.result?.selectedStep)
  const checkpoints = checkpointsFrom(workspace, id, fold.index).sort(
    (a, b) => scoredFirst(a.step) - scoredFirst(b.step),
  )
  const question: TrainerCommand = {
    kind: 'probe',
    job: jobFor(workspace, id, fold, checkpoints, native),
    layer,
    sample,
  }
  const env = trainerEnvironment(host.env, native?.installed ?? null, { threads: 1, card: null })
  const probe = await ask<LayerProbe>(
    host.launcher,
    { kind: 'trainer', title: 'Foldwise probe', env },
    question,
    AbortSignal.any([closing, AbortSignal.timeout(PROBE_TIMEOUT_MS)]),
  )
  return { ...probe, plot }
}
