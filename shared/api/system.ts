import { formatBytes, plural } from '../format'

export interface Card {
  index: number
  id: string
  name: string
  memoryBytes: number | null
  usedBytes: number | null
  /** The share of the last moment in which it was computing. */
  load: number | null
}

export function describeCard({ name, memoryBytes, usedBytes, load }: Card): string {
  const used = usedBytes === null ? '' : `${formatBytes(usedBytes)} used of `
  return [name, memoryBytes && used + formatBytes(memoryBytes), load !== null && `${Math.round(100 * load)}% busy`]
    .filter(Boolean)
    .join(', ')
}

/** One source of native TensorFlow that the set-up tried. */
export interface Attempt {
  source: string
  ok: boolean
  detail: string
}

export interface SystemReport {
  versions: Record<string, string>
  platform: string
  /** `hasKernels`: the inner loops of the models without gradients have been compiled. */
  cpu: { model: string; cores: number; memoryBytes: number; hasKernels: boolean }
  tensorflow: {
    backend: 'tensorflow' | 'javascript'
    version: string | null
    source: string | null
    folder: string | null
    attempts: Attempt[]
    /** The executables that it has just been tried in. */
    checkedIn: string[]
    /** A working CPU build: the installed app's own, or one that the set-up fetched. */
    isUsual: boolean
    /** Why there is no native library, and how to mend that. */
    notice: string | null
  }
  /** `usable` has the numbers of the cards that a run may take. `hasBuild`: TensorFlow has a GPU build for this platform. */
  gpu: { cards: Card[]; inUse: boolean; usable: number[]; explanation: string; hasBuild: boolean }
  /** Null unless a cluster answers. */
  slurm: { partitions: string[] } | null
  workspace: {
    path: string
    journal: string
    runBytes: number
    datasetBytes: number
    databaseBytes: number
    freeBytes: number
  }
}

export interface FolderListing {
  path: string
  parent: string | null
  /** The file in it that was asked for, if it was one. */
  file?: string
  /** What was asked for, if there is no such thing. The listing is then of the nearest folder above it. */
  missing?: string
  /** Whether this folder itself holds signals.npy. */
  isDataset: boolean
  entries: { name: string; path: string; isFolder: boolean }[]
  omitted: number
}

/** `cpu` is the build that an installed app came with, or else one from the set-up's sources. */
export type RuntimeChoice = { to: 'cpu' | 'gpu' } | { to: 'folder'; folder: string }

export const javascriptNotice = (cause: string): string =>
  `${cause} Training runs on TF.js's JavaScript back end, which is very much slower. To mend this, switch to another ` +
  'build in the System view or with "runtime". Outside the installed app that needs a C++ compiler, and "npm run setup" ' +
  'does it too. "doctor" shows what was tried.'

export const plainKernelsNotice = (cause = 'The kernels have not been compiled.'): string =>
  `${cause} The models without gradients run as plain JavaScript on one core, which is very much slower. To mend this, ` +
  'install a C++ compiler and run "npm run setup".'

export const describeKernels = ({ hasKernels }: SystemReport['cpu']): string =>
  hasKernels ? 'Compiled, for the models without gradients' : plainKernelsNotice()

/** What `repair` did. */
export interface Repair {
  restored: string[]
  notRestored: { id: string; cause: string }[]
  /** The new name of a database that was empty or damaged. */
  keptAs: string | null
}

export function describeRepair({ restored, notRestored, keptAs }: Repair): string {
  if (restored.length + notRestored.length === 0 && !keptAs) return 'There was nothing to repair.'
  return [
    `Restored ${plural(restored.length, 'run')} from the folders.`,
    ...notRestored.map(({ id, cause }) => `Not run ${id}: ${cause}. Its files stay as they are.`),
    ...(keptAs ? [`The old database is kept as ${keptAs}.`] : []),
  ].join('\n')
}
