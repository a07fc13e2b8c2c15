// What can be known of a cluster before anything is submitted.
import { InputError, messageOf } from '#shared/errors'
import type { Experiment } from '#shared/experiment/schema'
import { listSome } from '#shared/format'
import { Slurm } from '../../../process/slurm'
import type { NativeRecord } from '../../../runtime/native'

const FRESH_MS = 60_000

/** The form plans at every keystroke, and the controller need not hear of each. */
export function partitionLister(env: NodeJS.ProcessEnv): () => Promise<string[]> {
  let last: { at: number; names: string[] } | undefined
  return async () => {
    if (!last || Date.now() - last.at > FRESH_MS) last = { names: await new Slurm(env).partitions(), at: Date.now() }
    return last.names
  }
}

export async function checkCluster(
  { slurm, runtime }: Pick<Experiment, 'slurm' | 'runtime'>,
  native: NativeRecord | null,
  list: () => Promise<string[]>,
): Promise<void> {
  const partitions = await list().catch((error: unknown) => {
    throw new InputError(
      `Slurm is out of reach: ${messageOf(error)}. Start Foldwise on a login node, or run locally ("--on local").`,
      { cause: error },
    )
  })
  const unknown = slurm?.partition?.split(',').find((name) => !partitions.includes(name))
  if (unknown !== undefined) {
    throw new InputError(`Slurm has no partition "${unknown}". It has ${listSome(partitions, 20)}.`)
  }
  if (
    slurm?.gpus &&
    runtime.backend !== 'webgpu' &&
    (native?.installed?.isCudaBuild ?? Boolean(native?.installed)) === false
  ) {
    throw new InputError(
      'slurm.gpus needs a GPU build of TensorFlow. Switch to one with "runtime gpu" in a job on a node with a card.',
    )
  }
}
