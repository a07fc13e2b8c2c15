import type { Parsed, Result } from '#shared/api/contract'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { InputError } from '#shared/errors'
import { isNetwork, networkOf } from '#shared/experiment/network'
import { formatCount } from '#shared/format'
import { INPUT_CHANNEL, type Layer, type LayerProbe, type LayerValues } from '#shared/runs/diagnostics'
import type { ModelDescription } from '#shared/runs/model'
import type { RunRecord } from '#shared/runs/record'
import { kindFactsOf } from '#shared/tasks/index'
import { inputShape } from '../../datasets/signals/preprocess'
import { ask } from '../../process/launcher'
import { trainerEnvironment, type NativeRecord } from '../../runtime/native'
import { readFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import type { Workspace } from '../../store/workspace'
import { describeModel } from '../../trainer/describe'
import { inputOf } from '../explain/input'
import type { Host } from '../host'
import { checkpointsFrom } from '../running/checkpoints'
import { jobFor } from '../running/jobs'
import { taskServices } from '../tasks'
import { plotSamples, samplesOfRun } from './predictions'

const PROBE_TIMEOUT_MS = 300_000

/** Null for a model that is no network. */
export function modelOf(record: RunRecord): ModelDescription | null {
  const { settings, data, classes, code } = record
  if (!isNetwork(settings)) return null
  return (
    code?.model ??
    describeModel(settings, {
      ...inputShape(settings, data),
      classes: record.words ?? classes.length,
      domains: taskServices[settings.task].domains?.(record),
    })
  )
}

export function layersOf(record: RunRecord): Layer[] {
  networkOf(record.settings, 'layers')
  return modelOf(record)?.layers ?? []
}

/** Names the places that stand for the data's channels or columns, or for the run's classes. */
function withNames(values: LayerValues, layer: string, record: RunRecord): LayerValues {
  const { names, isTable } = inputOf(record)
  const axes = values.axes.map((axis, place) => {
    const named = (title: string, all: readonly string[]): typeof axis =>
      all.length === values.shape[place] ? { title, names: [...all] } : axis
    if (axis.names) return axis
    if (layer === 'head' && place === 0) return named('Output', record.classes)
    if (isTable) return axis.title === 'Time' ? named('Column', names) : axis
    // Only the channels of plotted samples have names. Those of volumes count from 0, as their files do.
    return axis.title === INPUT_CHANNEL && kindFactsOf(record.settings).hasPlots ? named(axis.title, names) : axis
  })
  return { ...values, axes }
}

export async function probeLayer(
  host: Host,
  workspace: Workspace,
  native: NativeRecord | null,
  request: Parsed<'probeLayer'>,
  closing: AbortSignal,
): Promise<Result<'probeLayer'>> {
  const { id, layer, sample } = request
  const record = readRecord(workspace.db, id)
  const { data } = record
  networkOf(record.settings, 'layers')
  const fold = readFold(workspace.db, id, request.fold)

  if (sample >= data.samples) {
    throw new InputError(
      `There is no sample ${sample}. The dataset's ${formatCount(data.samples)} samples are numbered from 0.`,
    )
  }
  const plot = kindFactsOf(record.settings).hasPlots
    ? plotSamples(workspace, samplesOfRun(workspace, id, record, 'data'), [sample])[0]
    : null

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
  return {
    ...probe,
    input: probe.input && withNames(probe.input, 'input', record),
    output: withNames(probe.output, layer, record),
    gradient: withNames(probe.gradient, layer, record),
    plot,
  }
}
