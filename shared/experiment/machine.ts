// The settings that say where and how folds are computed.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { MODES } from './catalogue'
import { about, choice, networkChoice, whole } from './fields'

const PLACES = {
  local: 'Trains on the computer that Foldwise runs on.',
  slurm: 'Submits jobs to a Slurm cluster that shares the workspace. They go on after you close Foldwise.',
}

export const BACKENDS = {
  auto: 'Uses CUDA if that is set up. Otherwise it uses the GPU through WebGPU if a short trial is correct and faster, or else the CPU.',
  tensorflow: 'Uses TensorFlow, on an NVIDIA card if CUDA is set up, or else on the CPU.',
  webgpu: 'Uses any GPU, through Metal, Direct3D or Vulkan. Without a GPU it is very slow.',
}

/**
 * The version of each backend's tuned forms. Raise it with any change that moves the last bits of a step, so that a run
 * which is resumed after the upgrade can say so.
 */
export const FORMS = { tensorflow: 1, webgpu: 1 }

const KERNELS = {
  tuned: "Uses Foldwise's faster routines where they help. Results differ only by rounding.",
  plain: "Uses TensorFlow's standard routine for every layer.",
}

export const gpuList = z.array(whole(0, 255)).max(256)

export const runtime = z.strictObject({
  on: choice(
    PLACES,
    'Run on',
    "Where the training is done. Choose slurm on a cluster's login node to train each fold as a job.",
    'local',
  ),
  backend: networkChoice(
    BACKENDS,
    'auto',
    'Backend',
    'The software that trains a network, which decides whether a GPU is used. Set it if the automatic choice is slow or fails.',
  ),
  mode: networkChoice(
    MODES,
    'graph',
    'Execution mode',
    'Whether a training step runs as one fast graph or one operation at a time. Choose eager only to check a result that you suspect is a bug.',
  ),
  kernels: networkChoice(
    KERNELS,
    'tuned',
    'CPU routines',
    "Whether a network trains with Foldwise's faster routines or with TensorFlow's own. Choose plain only to rule them out as the cause of a problem.",
  ),
  parallel: whole(1, 256)
    .optional()
    .meta(
      about(
        'Folds at once',
        'How many folds train at the same time. Lower it if memory runs out, or to keep the computer free for other work.',
        'what suits the cores or GPUs; all on Slurm',
      ),
    ),
  threads: whole(1, 1024)
    .optional()
    .meta(
      about(
        'Threads per fold',
        'How many processor threads each fold may use. Lower it to leave cores free, or set it to the CPUs that a Slurm job should ask for.',
        'the cores, shared out; 4 on Slurm; 1 for a very small model',
      ),
    ),
  workers: whole(0, 64)
    .optional()
    .meta(
      about(
        'Workers per fold',
        'Extra threads that prepare batches while the network trains; results do not change. Raise it if filters or augmentation slow training down.',
        'none, or a few for filters, spectra and augmentation',
      ),
    ),
  timeout: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Seconds before giving up',
        'A fold that shows no sign of life for this long is ended as hung. Raise it if a very slow model is ended by mistake.',
        '300, or more for slow steps and large data',
      ),
    ),
  gpus: gpuList
    .optional()
    .meta(
      about(
        'GPUs',
        'The NVIDIA cards to train on, by their numbers in the System view, or an empty list for none. Set it to leave cards free for others.',
        'all',
      ),
    ),
  towers: whole(1, 16)
    .optional()
    .meta(
      about(
        'GPUs per fold',
        'Shares each batch between this many GPUs. Raise it for a large network if you have more cards than folds.',
        '1',
      ),
    ),
})

/** So that Slurm's commands cannot take it for anything but a name. */
const slurmName = z.string().regex(/^\w[\w.,+-]{0,199}$/, 'a name of letters, digits and . , _ + -')

export const slurm = z.strictObject({
  partition: slurmName
    .optional()
    .meta(
      about(
        'Partition',
        'The Slurm partition to submit to, or several with commas between them. Set it to reach the nodes that have GPUs.',
        "the cluster's default",
      ),
    ),
  account: slurmName
    .optional()
    .meta(
      about(
        'Account',
        'The Slurm account that the jobs are charged to. Set it if your cluster asks for one, or if you have several.',
        'your default account',
      ),
    ),
  gpus: whole(0, 16)
    .optional()
    .meta(
      about(
        'GPUs per job',
        'How many GPUs each job asks for; with two or more, they share each batch. Set it to 1 to train a network on a GPU.',
        '0',
      ),
    ),
  minutes: whole(3, 525_600)
    .optional()
    .meta(
      about(
        'Minutes per job',
        'The time that each job asks for; a fold that needs longer saves and queues again. Lower it if short jobs start sooner on your cluster.',
        "the partition's default",
      ),
    ),
  memory: z
    .number()
    .min(0.5)
    .max(LIMITS.jobGibibytes)
    .optional()
    .meta(
      about(
        'Memory per job',
        'The memory that each job asks for, in GiB. Raise it if a fold fails for lack of memory.',
        "the partition's default",
      ),
    ),
})

interface Placed {
  runtime: z.infer<typeof runtime>
  slurm?: z.infer<typeof slurm>
}

export const isOnSlurm = (settings: Placed): boolean => settings.runtime.on === 'slurm'

export const towersOf = (settings: Placed): number =>
  settings.runtime.towers ?? ((isOnSlurm(settings) && settings.slurm?.gpus) || 1)

export const hasSlurmGpus = (settings: Placed): boolean => isOnSlurm(settings) && Boolean(settings.slurm?.gpus)

export const NUMBERED_FOR_CUDA =
  "runtime.gpus numbers TensorFlow's CUDA cards. WebGPU takes the fastest adapter, so leave it out."

/** Only a network has a mode, and a backend to change. To go to WebGPU drops what was asked of TensorFlow. */
function changeOfBackend({ runtime: { mode } }: Placed, backend: Placed['runtime']['backend']): Placed['runtime'] {
  if (!backend || !mode) return {}
  return backend === 'webgpu' ? { backend, mode: 'graph', kernels: 'tuned', gpus: undefined } : { backend }
}

/** A run's settings, moved as a request to resume or repeat it asks. */
export function movedBy<Own extends Placed>(
  settings: Own,
  { on, backend, slurm: changes }: Pick<Placed['runtime'], 'on' | 'backend'> & Pick<Placed, 'slurm'>,
): Own {
  // The towers are part of the sums, so they stay as they were.
  const towers = towersOf(settings)
  const moved = {
    ...settings,
    runtime: { ...settings.runtime, ...(on && { on }), ...changeOfBackend(settings, backend) },
    ...(changes && { slurm: { ...settings.slurm, ...changes } }),
  }
  return towersOf(moved) === towers ? moved : { ...moved, runtime: { ...moved.runtime, towers } }
}
