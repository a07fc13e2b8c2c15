// Exports and predictions are done by a trainer process of their own, on the CPU.
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { ask } from '../../process/launcher'
import { trainerEnvironment, type NativeRecord } from '../../runtime/native'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import type { Host } from '../host'

export interface Shipping {
  host: Host
  workspace: Workspace
  native: NativeRecord | null
  closing: AbortSignal
}

export function askTrainer<Answer>({ host, native, closing }: Shipping, question: TrainerCommand): Promise<Answer> {
  const env = trainerEnvironment(host.env, native?.installed ?? null, { threads: host.cores, card: null })
  return ask(host.launcher, { kind: 'trainer', title: `Foldwise ${question.kind}`, env }, question, closing)
}

export const shippingFor = ({ host, workspace, devices }: ServiceContext, signal: AbortSignal): Shipping => ({
  host,
  workspace,
  native: devices.native,
  closing: signal,
})
