// A checkpoint is one safetensors file with all that a resume needs. docs/reference/workspace.md describes it.
import { mkdirSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { sum } from '#shared/arrays'
import { checkpointName } from '#shared/runs/checkpoints'
import { FOLD_FILES, type FoldJob, type ResumePoint, type SavedCheckpoint, type SeriesEnds } from '#shared/api/trainer'
import { codeOf, sha256Of, sha256OfFile, writeWhole } from '../../files/disk'
import { encodeSafetensors, readSafetensors, type NamedTensor } from '../../files/safetensors'
import type { Trace } from '../engine/ir'
import type { Arrays, OptimizerState } from '../engine/learner'

export interface Snapshot {
  step: number
  seconds: number
  seriesEnds: SeriesEnds
  memory: Record<string, object>
  weights: Arrays
  optimizer: OptimizerState
  /** The best weights so far, so that no checkpoint depends on another. */
  best: Arrays | undefined
}

type State = Pick<Snapshot, 'step' | 'seconds' | 'seriesEnds' | 'memory'> & {
  format: number
  updates: number
  isBest: boolean
}

const FORMAT = 1
const OPTIMIZER = 'optimizer/'
const BEST = 'best/'

/** An optimiser's slot is named `weight/slot`, and has its weight's shape. What is no variable is stored flat. */
export function tensorsOf({ variables }: Pick<Trace, 'variables'>, arrays: Arrays, prefix = ''): NamedTensor[] {
  const shapes = new Map(variables.map(({ shape, attributes }) => [attributes.name, shape]))
  return Object.entries(arrays).map(([name, values]) => ({
    name: prefix + name,
    shape: shapes.get(name.split('/')[0]) ?? [values.length],
    values,
  }))
}

export function writeCheckpoint(
  folder: string,
  trace: Pick<Trace, 'variables'>,
  { weights, optimizer, best, ...rest }: Snapshot,
): SavedCheckpoint {
  const state: State = { format: FORMAT, ...rest, updates: optimizer.updates, isBest: best === weights }
  const tensors = [
    ...tensorsOf(trace, weights),
    ...tensorsOf(trace, optimizer.slots, OPTIMIZER),
    ...(best && !state.isBest ? tensorsOf(trace, best, BEST) : []),
  ]
  const parts = encodeSafetensors(tensors, { foldwise: JSON.stringify(state) })
  const sha256 = sha256Of(parts)
  // With its hash in its name, a file is never replaced by one that the database does not know yet.
  const file = `${checkpointName(state.step)}-${sha256.slice(0, 8)}.safetensors`
  mkdirSync(join(folder, FOLD_FILES.checkpoints), { recursive: true })
  writeWhole(join(folder, FOLD_FILES.checkpoints, file), parts)
  return { step: state.step, file, sha256, bytes: sum(parts.map(({ length }) => length)) }
}

/** A file that merely cannot be opened just now is an error, not damage, since damaged ones are deleted. */
function isWhole(path: string, sha256: string): boolean {
  try {
    return statSync(path).isFile() && sha256OfFile(path) === sha256
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'EIO') return false
    throw error
  }
}

function readCheckpoint(path: string): Snapshot {
  const { metadata, arrays } = readSafetensors(path)
  const { format, updates, isBest, ...state } = JSON.parse(metadata.foldwise) as State
  if (format > FORMAT) throw new Error(`${path} was saved by a newer Foldwise. Update Foldwise to resume from it.`)
  const section = (prefix: string): Arrays =>
    Object.fromEntries(
      Object.entries(arrays).flatMap(([name, values]) =>
        name.startsWith(prefix) ? [[name.slice(prefix.length), values]] : [],
      ),
    )
  const weights = Object.fromEntries(Object.entries(arrays).filter(([name]) => !name.includes('/')))
  const best = isBest ? weights : section(BEST)
  return {
    ...state,
    weights,
    optimizer: { updates, slots: section(OPTIMIZER) },
    best: Object.keys(best).length > 0 ? best : undefined,
  }
}

/** The first of the job's checkpoints that matches its checksum, and those before it that do not. */
export function firstWholeCheckpoint({
  folder,
  checkpoints,
}: FoldJob): { snapshot?: Snapshot } & Pick<ResumePoint, 'sha256' | 'damaged'> {
  for (const [index, { file, sha256 }] of checkpoints.entries()) {
    const path = join(folder, FOLD_FILES.checkpoints, file)
    if (isWhole(path, sha256)) return { snapshot: readCheckpoint(path), sha256, damaged: checkpoints.slice(0, index) }
  }
  return { damaged: checkpoints }
}
