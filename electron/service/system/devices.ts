// What there is to train on: the native library, the GPUs that it can really use, and WebGPU's adapters.
import type { Adapter, AdapterKind } from '#shared/api/adapters'
import type { Card } from '#shared/api/system'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { InputError, messageOf } from '#shared/errors'
import { isOnSlurm } from '#shared/experiment/machine'
import type { Experiment } from '#shared/experiment/schema'
import { listSome } from '#shared/format'
import { ask } from '../../process/launcher'
import { findCards, visibleCards } from '../../runtime/gpus'
import type { Installed } from '../../runtime/installed'
import { findKernels } from '../../runtime/kernels'
import { checkInstalled, readNativeRecord, type NativeRecord } from '../../runtime/native'
import { whyNoGpuBuild } from '../../runtime/sources'
import type { Host } from '../host'
import { checkCluster, partitionLister } from '../running/slurm/checks'

export interface Gpus {
  usable: Card[]
  explanation: string
}

const LISTING_TIMEOUT_MS = 60_000
/** Long enough to plan a sweep. A driver may be installed, or a GPU unplugged, while the app is open. */
const LISTING_LASTS_MS = 30_000

const TRY_AGAIN =
  'With micromamba on PATH, switching to a GPU build ("runtime gpu") fetches one that brings its own libraries.'

async function whyNoGpu(
  host: Host,
  installed: Installed | null,
  cards: Card[],
  visible: Card[],
): Promise<string | undefined> {
  if (whyNoGpuBuild() && installed?.isCudaBuild !== null) return whyNoGpuBuild()
  if (cards.length === 0) {
    return 'No NVIDIA card was found (nvidia-smi is missing or lists none). If this machine has one, install its driver, then switch to a GPU build ("runtime gpu").'
  }
  if (visible.length === 0) return 'CUDA_VISIBLE_DEVICES hides every card. Unset it to use them.'
  if (!installed) return 'A GPU needs native TensorFlow, which is not set up.'
  if (installed.isCudaBuild === false) return `This TensorFlow is a CPU build. ${TRY_AGAIN}`
  try {
    const { usesGpu } = await checkInstalled(host.launcher, host.env, installed, visible[0].id)
    return usesGpu
      ? undefined
      : `TensorFlow does not see the card: it is a CPU build, or CUDA and cuDNN are missing, or the driver is too old. ${TRY_AGAIN}`
  } catch (error) {
    return `TensorFlow failed on the card: ${messageOf(error)}`
  }
}

export class Devices {
  readonly partitions: () => Promise<string[]>
  private readonly listed = new Map<AdapterKind, { adapters: Adapter[]; at: number }>()
  private found: { binding: string | undefined; gpus: Promise<Gpus> } | undefined

  /** With `known`, it asks that for the cards and the partitions, which are slow to find. */
  constructor(
    private readonly host: Host,
    private readonly known?: Pick<Devices, 'gpus' | 'partitions'>,
  ) {
    this.partitions = known?.partitions ?? partitionLister(host.env)
  }

  /** Read afresh, so that a set-up run beside the open app counts for the next launch. */
  get native(): NativeRecord | null {
    return readNativeRecord(this.host.cache)
  }

  get hasKernels(): boolean {
    return findKernels(this.host.built, this.host.env) !== undefined
  }

  gpus(): Promise<Gpus> {
    if (this.known) return this.known.gpus()
    const installed = this.native?.installed ?? null
    if (!this.found || this.found.binding !== installed?.binding) {
      this.found = { binding: installed?.binding, gpus: this.lookForGpus(installed) }
    }
    return this.found.gpus
  }

  /** WebGPU's. A process of their own looks for them, since a bad driver can take its process down. */
  adapters(kind: AdapterKind, { afresh = false } = {}): Promise<Adapter[]> {
    const { launcher, env } = this.host
    const question: TrainerCommand = { kind: 'adapters', of: kind }
    const launch = { kind: 'trainer', title: 'Foldwise check', env } as const
    const known = this.listed.get(kind)
    if (known && !afresh && Date.now() - known.at < LISTING_LASTS_MS) return Promise.resolve(known.adapters)
    return ask<Adapter[]>(launcher, launch, question, AbortSignal.timeout(LISTING_TIMEOUT_MS)).then((adapters) => {
      this.listed.set(kind, { adapters, at: Date.now() })
      return adapters
    })
  }

  /** The ids of this machine's cards that a run may use. What it asks for by name or number must be there. */
  async cardsFor(settings: Pick<Experiment, 'runtime' | 'slurm'>, asked = settings.runtime.gpus): Promise<string[]> {
    if (isOnSlurm(settings)) {
      await checkCluster(settings, this.native, this.partitions)
      return []
    }
    if (asked?.length === 0) return []
    const { usable, explanation } = await this.gpus()
    const absent = asked?.find((number) => !usable.some(({ index }) => index === number))
    if (absent !== undefined) {
      const others =
        usable.length > 0
          ? `The cards in reach are ${listSome(
              usable.map(({ index }) => String(index)),
              16,
            )}.`
          : explanation
      throw new InputError(`GPU ${absent} cannot be used. ${others}`)
    }
    return usable.filter(({ index }) => asked?.includes(index) ?? true).map(({ id }) => id)
  }

  private async lookForGpus(installed: Installed | null): Promise<Gpus> {
    const cards = await findCards(this.host.env)
    const visible = visibleCards(cards, this.host.env)
    const obstacle = await whyNoGpu(this.host, installed, cards, visible)
    return {
      usable: obstacle ? [] : visible,
      explanation: obstacle ?? 'Each fold gets a card of its own, in turn.',
    }
  }
}
