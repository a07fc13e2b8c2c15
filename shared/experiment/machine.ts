// The settings that say where and how folds are computed.
import { z } from 'zod'
import { LIMITS } from '../limits'
import { MODES } from './catalogue'
import { about, choice, networkChoice, whole } from './fields'

const PLACES = {
  local: 'This machine.',
  slurm: 'A Slurm cluster that shares the workspace with this machine. The jobs outlive Foldwise.',
}

export const BACKENDS = {
  auto: 'TensorFlow with CUDA if that is set up. Otherwise WebGPU, if a short trial on the GPU agrees with the CPU and is faster.',
  tensorflow: 'Native TensorFlow, on the CPU or with CUDA.',
  webgpu: 'Any GPU, through Metal, Direct3D or Vulkan. Without one, a slow software adapter.',
}

/**
 * The version of each backend's tuned forms. Raise it with any change that moves the last bits of a step, so that a run
 * which is resumed after the upgrade can say so.
 */
export const FORMS = { tensorflow: 1, webgpu: 1 }

const KERNELS = {
  tuned:
    'Convolutions go tile by tile in Winograd or Fourier form, and other layers are rearranged, where that is quicker.',
  plain: "TensorFlow's own for each layer.",
}

export const gpuList = z.array(whole(0, 255)).max(256)

export const runtime = z.strictObject({
  on: choice(PLACES, 'Run on', 'Where the folds are trained.', 'local'),
  backend: networkChoice(BACKENDS, 'auto', 'Backend', 'What trains a network. Set it to force or to avoid the GPU.'),
  mode: networkChoice(MODES, 'graph', 'Execution', 'How a step is computed.'),
  kernels: networkChoice(
    KERNELS,
    'tuned',
    'Kernels',
    'How a traced step does its sums on a CPU. The last bits differ.',
  ),
  parallel: whole(1, 256)
    .optional()
    .meta(about('Folds at once', 'How many trainers run side by side.', 'what suits the cores or GPUs; all on Slurm')),
  threads: whole(1, 1024)
    .optional()
    .meta(
      about(
        'Threads a fold',
        'CPU threads for each trainer.',
        'the cores, shared out; 4 on Slurm; 1 for a very small model',
      ),
    ),
  workers: whole(0, 64)
    .optional()
    .meta(
      about(
        'Workers a fold',
        'Threads that prepare batches ahead of the step. Results do not depend on their number.',
        'none, or a few for filters, spectra and augmentation',
      ),
    ),
  timeout: whole(1, 1_000_000)
    .optional()
    .meta(
      about(
        'Hung after',
        'Seconds without a sign of life after which a trainer is ended.',
        '300, or more for slow steps and large data',
      ),
    ),
  gpus: gpuList
    .optional()
    .meta(about('GPUs', 'The cards to use, numbered as `doctor` lists them; `[]` for none.', 'all')),
  towers: whole(1, 16)
    .optional()
    .meta(
      about('Cards a fold', 'Deals each batch out over this many GPUs. On a CPU the parts share it, for no gain.', '1'),
    ),
})

/** So that Slurm's commands cannot take it for anything but a name. */
const slurmName = z.string().regex(/^\w[\w.,+-]{0,199}$/, 'a name of letters, digits and . , _ + -')

export const slurm = z.strictObject({
  partition: slurmName.optional().meta(about('Partition', 'Or several, with commas between them.', "the cluster's")),
  account: slurmName.optional().meta(about('Account', 'What the jobs are charged to.', 'yours')),
  gpus: whole(0, 16)
    .optional()
    .meta(about('GPUs a job', 'With two or more, each batch is dealt out over them.', '0')),
  minutes: whole(3, 525_600)
    .optional()
    .meta(about('Minutes a job', 'A fold that needs longer saves, and is queued again.', "the partition's")),
  memory: z
    .number()
    .min(0.5)
    .max(LIMITS.jobGibibytes)
    .optional()
    .meta(about('Memory a job', 'In GiB.', "the partition's")),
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
