// Tries a model on an adapter beside the CPU, and remembers how that went. The memory is the machine's, not a workspace's.
import { mkdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { z } from 'zod'
import { trialSchema, type Adapter, type Trial } from '#shared/api/adapters'
import type { TrialModel, TrialSteps } from '#shared/api/self-test'
import { messageOf } from '#shared/errors'
import { FORMS } from '#shared/experiment/machine'
import { sha256Of, writeWhole } from '../../files/disk'
import { nativeFor } from '../../runtime/native'
import { hostVersions } from '../../runtime/version'
import { queuedIds } from '../../store/tables/queue'
import type { ServiceContext } from '../context'
import type { Host } from '../host'
import type { Devices } from './devices'
import { askForSteps, judgeSteps } from './self-test'

const MOST_REMEMBERED = 200
const TIMEOUT_MS = 180_000
/** A failure may have had a passing cause, such as another program that filled the card. */
const FAILURE_LASTS_MS = 24 * 3_600_000
/** Times that were taken beside other runs say little about an idle machine. */
const CROWDED_LASTS_MS = 600_000

/** `parallel` is how many folds the CPU would have trained at once. Without `until`, it holds for good. */
const storedSchema = trialSchema.extend({ parallel: z.number(), until: z.number().optional() })
export type StoredTrial = z.infer<typeof storedSchema>

export interface TrialRequest {
  model: TrialModel
  /** The run's own. `model.batch` is smaller where the CPU would take long over this. */
  batch: number
  /** What the CPU would be given. */
  threads: number
  parallel: number
}

const pathIn = ({ cache }: Host): string => join(cache, 'webgpu-trials.json')

/** The newest first. */
export function readTrials(host: Host): StoredTrial[] {
  try {
    return z.array(storedSchema).parse(JSON.parse(readFileSync(pathIn(host), 'utf8')))
  } catch {
    return []
  }
}

function remember(host: Host, trial: StoredTrial): void {
  const others = readTrials(host).filter(({ key, adapter }) => key !== trial.key || adapter !== trial.adapter)
  try {
    mkdirSync(dirname(pathIn(host)), { recursive: true })
    writeWhole(pathIn(host), [JSON.stringify([trial, ...others].slice(0, MOST_REMEMBERED))])
  } catch (error) {
    console.error(`The trial could not be remembered, and will be made again: ${messageOf(error)}`)
  }
}

function keyOf({ model: { settings, problem, code }, batch, threads }: TrialRequest, devices: Devices): string {
  const { dropout, ...model } = settings.model
  const ofModel = [
    settings.task,
    model,
    dropout > 0,
    settings.segment?.loss,
    settings.warmStart?.freeze,
    problem,
    code?.sha256,
  ]
  const ofMachine = [threads, devices.native?.installed?.version, hostVersions().foldwise, FORMS]
  return sha256Of([JSON.stringify([ofModel, batch, ofMachine])])
}

/** Without an adapter, on whichever it was last tried. */
export function recallTrial(host: Host, devices: Devices, request: TrialRequest, on?: Adapter): Trial | undefined {
  const own = keyOf(request, devices)
  return readTrials(host).find(
    ({ key, adapter, driver, until = Infinity }) =>
      key === own && (!on || (adapter === on.name && driver === on.driver)) && Date.now() < until,
  )
}

async function measure(
  host: Host,
  devices: Devices,
  { model, batch, threads }: TrialRequest,
): Promise<Trial['figures']> {
  const job = { model, native: nativeFor(devices.native), kernels: 'tuned', towers: 1 } as const
  const steps = (more: object): Promise<TrialSteps> =>
    askForSteps(host, devices, { ...job, ...more }, { threads, card: null }, AbortSignal.timeout(TIMEOUT_MS))
  // The whole batch shows whether it fits on the GPU, and how fast a GPU that is kept busy is.
  const found = await steps({ adapter: 'hardware', timedBatch: batch })
  const reference = await steps({})
  const { ok, figures } = judgeSteps(found, reference)
  const finite = (gap: number): number | null => (Number.isFinite(gap) ? gap : null)
  return {
    lossGap: finite(figures.lossGap),
    gradientGap: finite(figures.gradientGap),
    repeats: found.repeats,
    agrees: ok,
    cpuSeconds: (reference.stepSeconds * batch) / model.batch,
    gpuSeconds: found.stepSeconds,
  }
}

/** Whatever goes wrong on the way is the trial's result, unless the call was cancelled. */
export async function makeTrial(context: ServiceContext, request: TrialRequest, on: Adapter): Promise<Trial> {
  const { host, devices, workspace, signal } = context
  const isCrowded = queuedIds(workspace.db).length > 0
  const { model, batch, parallel } = request
  const outcome = await measure(host, devices, request).then(
    (figures) => ({ figures, error: null }),
    (error: unknown) => {
      signal?.throwIfAborted()
      return { figures: null, error: messageOf(error) }
    },
  )
  const facts = { key: keyOf(request, devices), adapter: on.name, driver: on.driver, model: model.settings.model.name }
  const trial = { ...facts, batch, parallel, at: Date.now(), ...outcome }
  const lasts = Math.min(outcome.figures ? Infinity : FAILURE_LASTS_MS, isCrowded ? CROWDED_LASTS_MS : Infinity)
  remember(host, { ...trial, ...(lasts < Infinity && { until: trial.at + lasts }) })
  return trial
}
