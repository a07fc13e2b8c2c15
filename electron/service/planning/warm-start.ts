// Starting weights from another run or a file: where they are, and which of them fit.
import { join } from 'node:path'
import { FOLD_FILES } from '#shared/api/trainer'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { networkOf } from '#shared/experiment/network'
import type { Settings } from '#shared/experiment/schema'
import { listSome, quote } from '#shared/format'
import { matchesAny } from '#shared/patterns'
import type { ModelDescription } from '#shared/runs/model'
import type { Origin, WarmStartReport } from '#shared/runs/record'
import { isRunId } from '#shared/runs/run-id'
import type { Warning } from '#shared/samples/dataset'
import { absolutePath, sha256OfFile, writeWhole } from '../../files/disk'
import { encodeSafetensors, withSafetensors, type StoredTensor } from '../../files/safetensors'
import { findFoldWith } from '../../store/tables/checkpoints'
import { readFold } from '../../store/tables/folds'
import { readRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import type { Workspace } from '../../store/workspace'
import type { ServiceContext } from '../context'
import { chooseSources } from './warm-start-leaks'
import type { Source, Target } from './warm-start-sources'
import { warmStartWarnings } from './warm-start-warnings'

type Asked = NonNullable<Settings['warmStart']> & { from: string }

export interface WarmStart {
  report: WarmStartReport
  /** One for each fold. */
  sources: Source[]
  warnings: Warning[]
}

const lineageOf = ({ db }: Workspace, origin: Origin): Origin[] => [
  origin,
  ...(readRecord(db, origin.run).origins.at(origin.fold) ?? []),
]

/** For each fold: the source in the same place, and then the others, in case that one has seen what the fold scores. */
function findSources(workspace: Workspace, { from, fold }: Asked, count: number): Source[][] {
  const { db } = workspace
  if (!isRunId(from)) {
    const file = absolutePath(from)
    withSafetensors(file, () => undefined)
    const origin = findFoldWith(db, sha256OfFile(file))
    return new Array<Source[]>(count).fill([{ file, origins: origin ? lineageOf(workspace, origin) : [] }])
  }
  const { foldCount } = readSummary(db, from)
  networkOf(readRecord(db, from).settings, 'weights to start from')
  if (fold === undefined && foldCount > 1 && foldCount !== count) {
    throw new InputError(
      `Run ${from} has ${foldCount} folds and this one ${count}, so they cannot be paired. Choose one with warmStart.fold.`,
    )
  }
  const wanted = fold === undefined ? range(foldCount) : [fold]
  const all = wanted.map((index): Source => {
    const source = readFold(db, from, index)
    if (!source.result) {
      throw new InputError(
        `Fold ${source.index} of run ${from}, counting from 0, has not finished. Resume it, or name one of its checkpoint files.`,
      )
    }
    const file = join(workspace.foldFolder(from, source.index), FOLD_FILES.weights)
    if (sha256OfFile(file) !== source.result.weightsSha256) {
      throw new InputError(
        `${file} is damaged. "resume ${from} --fold ${source.index} --checkpoint last" writes it again.`,
      )
    }
    return { file, origins: lineageOf(workspace, { run: from, fold: source.index }) }
  })
  return range(count).map((index) => [...new Set([all[index % all.length], ...all])])
}

function reasonToSkip(
  name: string,
  shape: readonly number[],
  stored: StoredTensor | undefined,
  { include, exclude = [] }: Asked,
): string | undefined {
  if (include && !matchesAny(include, name)) return 'not included'
  if (matchesAny(exclude, name)) return 'excluded'
  if (!stored) return 'not in the source'
  if (stored.shape.join() !== shape.join()) {
    return `its shape is [${stored.shape.join(', ')}] in the source and [${shape.join(', ')}] here`
  }
  return stored.read ? undefined : `its type, ${quote(stored.type)}, is not floating-point`
}

function match(asked: Asked, file: string, { variables, frozen, canLearn }: ModelDescription): WarmStartReport {
  const names = variables.map(({ name }) => name)
  for (const key of ['include', 'exclude', 'freeze'] as const) {
    const idle = asked[key]?.find((pattern) => !names.some((name) => matchesAny([pattern], name)))
    if (idle) {
      throw new InputError(
        `warmStart.${key}: ${quote(idle)} matches nothing. The model has ${listSome([...new Set(names.map((name) => name.split('.')[0]))], 12)}.`,
      )
    }
  }
  if (!canLearn) throw new InputError('warmStart.freeze matches every weight, which leaves nothing to train.')

  return withSafetensors(file, ({ tensors }) => {
    const reasons = variables.map(({ name, shape }) => ({
      name,
      reason: reasonToSkip(name, shape, tensors.get(name), asked),
    }))
    const loaded = reasons.filter(({ reason }) => !reason).map(({ name }) => name)
    // A checkpoint also holds the optimiser's state, under names with a slash.
    const foreign = [...tensors.keys()].filter((name) => !names.includes(name) && !/^(optimizer|best)\//.test(name))
    if (loaded.length === 0) {
      throw new InputError(
        `${file}: nothing in it can be loaded. For instance, ${reasons[0].name}: ${reasons[0].reason}.`,
      )
    }
    const broken = loaded.find((name) => !tensors.get(name)?.read?.().every(Number.isFinite))
    if (broken) throw new InputError(`${file}: ${broken} has values that are not finite.`)
    const skipped = [
      ...reasons.flatMap(({ name, reason }) => (reason ? [{ name, reason }] : [])),
      ...foreign.slice(0, 1000).map((name) => ({ name, reason: 'not in this model' })),
    ]
    return { source: asked.from, loaded, skipped, frozen }
  })
}

export async function planWarmStart(context: ServiceContext, asked: Asked, target: Target): Promise<WarmStart> {
  const choices = findSources(context.workspace, asked, target.splits.length)
  const report = match(asked, choices[0][0].file, target.model)
  const { sources, warnings } = await chooseSources(context, choices, target)
  return { report, sources, warnings: [...warnings, ...warmStartWarnings(context.workspace, sources, report, target)] }
}

/** A fold gets its own copy, so the source is only ever read, and may be deleted afterwards. */
export function copyStartingWeights({ file }: Source, { loaded }: WarmStartReport, folder: string): void {
  const tensors = withSafetensors(file, (source) =>
    loaded.map((name) => {
      const { shape, read } = source.tensors.get(name) ?? {}
      if (!shape || !read) throw new InputError(`${file}: ${name} is missing.`)
      return { name, shape, values: read() }
    }),
  )
  writeWhole(join(folder, FOLD_FILES.start), encodeSafetensors(tensors))
}
