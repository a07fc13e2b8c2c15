// What goes out of a workspace, and what comes into it.
import type { Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import { plural } from '#shared/format'
import { answer, collect, tell, withCancellation } from '../session'
import { runsText, runText, warningLines } from '../text'
import { likeOptions, SET_HELP } from './samples'

const bringIn = (request: Parsed<'importRuns'>, command: Command): Promise<void> =>
  withCancellation(async (api) => {
    const { runs, notes } = await api.importRuns(request)
    const warnings = runs.length > 1 ? warningLines(runs.flatMap((run) => run.warnings)) : ''
    for (const text of [...notes, warnings]) if (text) tell(text)
    answer(command, request.onlyPack ? runs[0] : runs, () =>
      runs.length === 1 ? runText(runs[0]) : runsText(runs.map((run) => ({ ...run, values: {} }))),
    )
  })

export function addExchange(program: Command): void {
  program
    .command('import <path>')
    .description("make runs of another program's predictions, TensorBoard logs or a CSV log")
    .option(
      '--like <id or file>',
      'for predictions: the run, experiment or folder of "windows" whose folds they were made on',
    )
    .option('--set <key=value>', SET_HELP, collect)
    .option('--name <text>', 'the name of the new run')
    .action((path: string, { like, set, name }: { like?: string; set?: string[]; name?: string }, command: Command) =>
      bringIn({ path, name, onlyPack: false, ...likeOptions(like, set) }, command),
    )

  program
    .command('tensorboard <id>')
    .description("write a run's curves and scores as event files for TensorBoard")
    .option('--out <folder>', 'a new or empty folder (default: ID-events)')
    .action((id: string, { out = `${id}-events` }: { out?: string }, command: Command) =>
      withCancellation(async (api) =>
        answer(
          command,
          await api.writeEvents({ id, path: out }),
          ({ path, scalars }) =>
            `${plural(scalars, 'scalar')} in ${path}. Give that folder to TensorBoard as --logdir.`,
        ),
      ),
    )

  program
    .command('pack <id>')
    .description('put a run into one file, without its dataset')
    .option('--out <path>', 'a new file, or a folder to put ID.foldwise in', '.')
    .action((id: string, { out }: { out: string }, command: Command) =>
      withCancellation(async (api) => answer(command, await api.packRun({ id, path: out }), ({ path }) => path)),
    )

  program
    .command('unpack <file>')
    .description('add a packed run to this workspace')
    .action((path: string, _: unknown, command: Command) => bringIn({ path, onlyPack: true }, command))
}
