// Folds and samples, for other programs.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import { InputError } from '#shared/errors'
import { describeWindows, WINDOWS_FILES } from '#shared/exchange/windows'
import type { Experiment } from '#shared/experiment/schema'
import { isRunId } from '#shared/runs/run-id'
import { absolutePath } from '../../files/disk'
import { loadExperiment } from '../experiment-file'
import { answer, collect, numberOrText, printStreamed, tell, withCancellation } from '../session'
import { warningLines } from '../text'
import { trusting } from './code'

export const SET_HELP = "change one of the experiment's settings; may be repeated"

/** A folder that `windows` wrote stands for the experiment in it. */
function experimentAt(path: string | undefined, changes: readonly string[]): Experiment {
  const inside = path === undefined ? undefined : join(absolutePath(path), WINDOWS_FILES.experiment)
  return loadExperiment(inside !== undefined && existsSync(inside) ? inside : path, changes)
}

/** Whose folds are meant: a run's, by its id, or those of an experiment's file and changes. */
function foldsNamed(name: string | undefined, changes: readonly string[]): { id: string } | { experiment: Experiment } {
  const isRun = name !== undefined && (isRunId(name) || (!existsSync(name) && !/[./\\]/.test(name)))
  if (!isRun) return { experiment: experimentAt(name, changes) }
  if (changes.length > 0) {
    throw new InputError(`--set is for an experiment's file. The folds of run ${name} are settled.`)
  }
  return { id: name }
}

/** What `import` makes of its --like and --set. */
export function likeOptions(
  like: string | undefined,
  changes: readonly string[] = [],
): Pick<Parsed<'importRuns'>, 'like' | 'likeExperiment'> {
  if (like === undefined && changes.length === 0) return {}
  const folds = foldsNamed(like, changes)
  return 'id' in folds ? { like: folds.id } : { likeExperiment: folds.experiment }
}

function splits(name: string | undefined, { set = [] }: { set?: string[] }): Promise<void> {
  if (name === undefined && set.length === 0) throw new InputError("Name a run's id or an experiment's file.")
  const folds = foldsNamed(name, set)
  return withCancellation(async (api) => {
    if ('id' in folds) return printStreamed((options) => api.readSplits(folds, options))
    await trusting(api, [folds.experiment])
    return printStreamed((options) => api.planSplits(folds.experiment, options))
  })
}

interface WindowsOptions {
  out: string
  set?: string[]
  fold?: number
}

function windows(file: string | undefined, { out, set = [], fold }: WindowsOptions, command: Command): Promise<void> {
  const experiment = experimentAt(file, set)
  return withCancellation(async (api) => {
    await trusting(api, [experiment])
    const written = await api.writeWindows({ experiment, path: out, fold })
    if (written.warnings.length > 0) tell(warningLines(written.warnings))
    answer(command, written, () => describeWindows(written).join('\n'))
  })
}

export function addSampleCommands(program: Command): void {
  program
    .command('splits')
    .description("print each sample's role in each fold as CSV, which split.file reads back; nothing is trained")
    .argument('[id or file]', "a run's id, or an experiment; may be left out if --set gives data.path")
    .option('--set <key=value>', SET_HELP, collect)
    .action(splits)

  program
    .command('windows')
    .description("write an experiment's prepared samples and folds as .npy and CSV; nothing is trained")
    .argument('[file]', 'an experiment; may be left out if --set gives data.path')
    .option('--out <folder>', 'a new or empty folder', 'windows')
    .option('--set <key=value>', SET_HELP, collect)
    .option('--fold <index>', 'only this fold, counting from 0, with the normalisation fitted on it', numberOrText)
    .action(windows)
}
