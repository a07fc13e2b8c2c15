import { Option, type Command } from 'commander'
import { InputError } from '#shared/errors'
import { METRIC_NAMES } from '#shared/scores/metrics'
import { RANGE_HINT } from '#shared/sweep/text'
import { loadExperiment, loadSweep } from '../experiment-file'
import { DETACH_HELP, seeThrough } from '../follow'
import { SWEEP } from '../followed'
import { answer, collect, numberOrText, withService } from '../session'
import { sweepPlanText, sweepsText } from '../sweep-text'
import { trusting } from './code'
import { changesOf, GPUS_HELP, onOption, type TrainOptions } from './train'

interface SweepOptions extends TrainOptions {
  vary?: string[]
  random?: number | string
  metric?: string
  stopPoor?: boolean
  all?: boolean
}

async function everyModel(file: string | undefined, options: SweepOptions): Promise<string> {
  const experiment = loadExperiment(file, changesOf(options))
  const { contenders } = await withService(async (api) => (await trusting(api, [experiment])).planRun(experiment))
  if (contenders.length === 0) throw new InputError('--all is for signals and tables. List the models with --vary.')
  return `model.name=${contenders.join()}`
}

export function addSweeps(program: Command): void {
  program
    .command('sweep')
    .description('try several models or settings, each as a whole run on the same folds')
    .argument('[file]', 'an experiment with a sweep section; may be left out if --set and --vary give both')
    .option(
      '--vary <key=values>',
      `a setting and its values: a list such as model.name=fcn,mlp, or a range such as "train.lr=${RANGE_HINT}"; may be repeated`,
      collect,
    )
    .option('--all', 'try every model that suits the data, networks too')
    .option('--random <trials>', 'draw this many trials at random, instead of trying every combination', numberOrText)
    .addOption(
      new Option(
        '--metric <name>',
        "the validation score that trials are ranked by (default: the task's main metric)",
      ).choices(METRIC_NAMES),
    )
    .option('--stop-poor', 'save time by ending the folds of trials that fall behind')
    .option('--set <key=value>', 'change a setting for every trial; may be repeated', collect)
    .option('--gpus <list>', GPUS_HELP)
    .addOption(onOption())
    .option('--dry-run', 'show the trials, the folds and the warnings, and train nothing')
    .option('--detach', DETACH_HELP)
    .action(async (file: string | undefined, options: SweepOptions, command: Command) => {
      const { random, metric, stopPoor } = options
      const vary = [...(options.all ? [await everyModel(file, options)] : []), ...(options.vary ?? [])]
      const section = { metric, stopPoor, ...(random !== undefined && { method: 'random', trials: random }) }
      const { draft, trials } = loadSweep(file, changesOf(options), section, vary)
      if (options.dryRun) {
        return withService(async (api) =>
          answer(command, await (await trusting(api, trials)).planSweep(draft), sweepPlanText),
        )
      }
      return seeThrough(command, SWEEP, async (api) => (await trusting(api, trials)).startSweep(draft))
    })

  program
    .command('sweeps')
    .description('list the sweeps, newest first')
    .action((_: unknown, command: Command) =>
      withService(async (api) => answer(command, await api.listSweeps({}), sweepsText)),
    )
}
