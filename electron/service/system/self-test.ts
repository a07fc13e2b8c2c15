// Holds each device that a run would use against the CPU's plain kernels, in a process of its own for each model.
// That is the desktop app's executable wherever there is one, since its allocator is the stricter.
import type { Adapter } from '#shared/api/adapters'
import { TOLERANCES, type FamilyName, type SelfTestRow, type TrialJob, type TrialSteps } from '#shared/api/self-test'
import type { Card } from '#shared/api/system'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { sum } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { ask } from '../../process/launcher'
import { trainerEnvironment, whyNotNative, type Placement } from '../../runtime/native'
import type { Host } from '../host'
import type { Devices } from './devices'

const TIMEOUT_MS = 600_000
/** These have no batch norm, so two towers must give what one does. */
const TRIED_ON_TOWERS: FamilyName[] = ['mlp', 'unet3d', 'hred']

const gapBetween = (found: readonly number[], expected: readonly number[]): number =>
  Math.sqrt(sum(found.map((value, at) => (value - expected[at]) ** 2)) / sum(expected.map((value) => value ** 2)))

export function judgeSteps(
  found: TrialSteps,
  reference: TrialSteps,
): { ok: boolean; figures: NonNullable<SelfTestRow['figures']> } {
  const lossGap = gapBetween(found.losses, reference.losses)
  const gradientGap = gapBetween(found.gradients, reference.gradients)
  return {
    ok: found.repeats && lossGap <= TOLERANCES.loss && gradientGap <= TOLERANCES.gradients,
    figures: {
      lossGap,
      gradientGap,
      repeats: found.repeats,
      referenceSeconds: reference.stepSeconds,
      seconds: found.stepSeconds,
    },
  }
}

export function askForSteps(
  host: Host,
  devices: Devices,
  job: TrialJob,
  placement: Placement,
  signal: AbortSignal,
): Promise<TrialSteps> {
  const env = trainerEnvironment(host.env, devices.native?.installed ?? null, {
    ...placement,
    isInElectron: host.app && true,
  })
  const question: TrainerCommand = { kind: 'self-test', job }
  return ask((host.app ?? host).launcher, { kind: 'trainer', title: 'Foldwise self-test', env }, question, signal)
}

/** A row for each card, and one for two together. Without any, one for the CPU's tuned kernels and one for a GPU that WebGPU has. */
export async function selfTest(
  host: Host,
  devices: Devices,
  model: FamilyName,
  closing: AbortSignal,
): Promise<SelfTestRow[]> {
  const installed = devices.native?.installed
  if (!installed) throw new InputError(`The self-test needs native TensorFlow. ${whyNotNative(devices.native)}`)
  const native = { binding: installed.binding }
  const steps = async (
    kernels: 'tuned' | 'plain',
    cards: readonly Card[],
    adapter?: 'hardware',
  ): Promise<TrialSteps> => {
    const card = cards.map(({ id }) => id).join() || null
    const job = { model, native, adapter, kernels, towers: Math.max(1, cards.length) }
    const signal = AbortSignal.any([closing, AbortSignal.timeout(TIMEOUT_MS)])
    const taken = await askForSteps(host, devices, job, { threads: host.cores, card }, signal)
    if (card && taken.device !== 'gpu') throw new Error('TensorFlow ran it on the CPU')
    return taken
  }

  const rows: SelfTestRow[] = []
  let reference: TrialSteps | undefined
  async function addRow(cards: readonly Card[], adapter?: Adapter): Promise<void> {
    const row = {
      model,
      card: cards.at(0)?.index ?? null,
      ...(adapter && { adapter: adapter.name }),
      towers: Math.max(1, cards.length),
    }
    try {
      reference ??= await steps('plain', [])
      rows.push({ ...row, ...judgeSteps(await steps('tuned', cards, adapter && 'hardware'), reference), error: null })
    } catch (error) {
      rows.push({ ...row, ok: false, figures: null, error: messageOf(error) })
    }
  }

  const { usable } = await devices.gpus()
  for (const card of usable) await addRow([card])
  if (usable.length > 1 && TRIED_ON_TOWERS.includes(model)) await addRow(usable.slice(0, 2))
  if (usable.length === 0) {
    await addRow([])
    const adapter = (await devices.adapters('hardware').catch(() => [])).at(0)
    if (adapter) await addRow([], adapter)
  }
  return rows
}
