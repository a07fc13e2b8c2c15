// Holds each device that a run would use against the CPU's plain kernels, in a process of its own for each model.
// That is the desktop app's executable wherever there is one, since its allocator is the stricter.
import { TOLERANCES, type FamilyName, type SelfTestRow, type TrialSteps } from '#shared/api/self-test'
import type { Card } from '#shared/api/system'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { sum } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { ask } from '../../process/launcher'
import { trainerEnvironment, whyNotNative } from '../../runtime/native'
import type { Host } from '../host'
import type { Devices } from './devices'

const TIMEOUT_MS = 600_000
/** These have no batch norm, so two towers must give what one does. */
const TRIED_ON_TOWERS: FamilyName[] = ['mlp', 'unet3d', 'hred']

const gapBetween = (found: readonly number[], expected: readonly number[]): number =>
  Math.sqrt(sum(found.map((value, at) => (value - expected[at]) ** 2)) / sum(expected.map((value) => value ** 2)))

export function judgeSteps(found: TrialSteps, reference: TrialSteps): Pick<SelfTestRow, 'ok' | 'figures'> {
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

/** A row for each card, and one for two together; without any, one for the CPU's tuned kernels. */
export async function selfTest(
  host: Host,
  devices: Devices,
  model: FamilyName,
  closing: AbortSignal,
): Promise<SelfTestRow[]> {
  const installed = devices.native?.installed
  if (!installed) throw new InputError(`The self-test needs native TensorFlow. ${whyNotNative(devices.native)}`)
  const native = { binding: installed.binding }
  const steps = async (kernels: 'tuned' | 'plain', cards: readonly Card[]): Promise<TrialSteps> => {
    const card = cards.map(({ id }) => id).join() || null
    const env = trainerEnvironment(host.env, installed, { threads: host.cores, card, isInElectron: host.app && true })
    const job = { model, native, kernels, towers: Math.max(1, cards.length) }
    const question: TrainerCommand = { kind: 'self-test', job }
    const signal = AbortSignal.any([closing, AbortSignal.timeout(TIMEOUT_MS)])
    const taken = await ask<TrialSteps>(
      (host.app ?? host).launcher,
      { kind: 'trainer', title: 'Foldwise self-test', env },
      question,
      signal,
    )
    if (card && taken.device !== 'gpu') throw new Error('TensorFlow ran it on the CPU')
    return taken
  }

  const { usable } = await devices.gpus()
  const pair = usable.length > 1 && TRIED_ON_TOWERS.includes(model) ? [usable.slice(0, 2)] : []
  const rows: SelfTestRow[] = []
  let reference: TrialSteps | undefined
  for (const cards of usable.length > 0 ? [...usable.map((card) => [card]), ...pair] : [[]]) {
    const row = { model, card: cards.at(0)?.index ?? null, towers: Math.max(1, cards.length) }
    try {
      reference ??= await steps('plain', [])
      rows.push({ ...row, ...judgeSteps(await steps('tuned', cards), reference), error: null })
    } catch (error) {
      rows.push({ ...row, ok: false, figures: null, error: messageOf(error) })
    }
  }
  return rows
}
