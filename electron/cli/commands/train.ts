import { Argument, InvalidArgumentError, Option, type Command } from 'commander'
import type { Parsed } from '#shared/api/contract'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { MEMBER_MODELS, type MemberName } from '#shared/experiment/catalogue'
import { BACKENDS } from '#shared/experiment/machine'
import { describeDefault, settingFor, SETTINGS, valueFromText } from '#shared/experiment/settings'
import { loadExperiment } from '../experiment-file'
import { DETACH_HELP, seeThrough } from '../follow'
import { RUN, SWEEP } from '../followed'
import { answer, collect, numberOrText, withService } from '../session'
import { columns, planText, runText } from '../text'
import { trusting } from './code'

export interface TrainOptions {
  on?: string
  set?: string[]
  gpus?: string
  dryRun?: boolean
}

export const GPUS_HELP = 'the NVIDIA cards to use, such as 0,2, or "none"'

export const onOption = (): Option =>
  new Option('--on <place>', 'where the folds are trained').choices(Object.keys(settingFor('runtime.on').choices ?? {}))

export const changesOf = ({ set = [], gpus, on }: TrainOptions): string[] => [
  ...set,
  ...(gpus === undefined ? [] : [`runtime.gpus=${gpus || 'none'}`]),
  ...(on === undefined ? [] : [`runtime.on=${on}`]),
]

function slurmChange(change: string, earlier: object = {}): object {
  const [key, ...value] = change.replace(/^slurm\./, '').split('=')
  const kind = SETTINGS.find((setting) => setting.key === `slurm.${key}`)?.kind
  if (!kind || value.length === 0) {
    throw new InvalidArgumentError('Give a setting of the slurm section, as in memory=16.')
  }
  return { ...earlier, [key]: valueFromText(kind, value.join('=')) }
}

const withAgainOptions = (command: Command): Command =>
  command
    .option('--data <path>', 'where the dataset is now, if it has moved')
    .option('--test <path>', 'where the fixed test set is now, if it has moved')
    .option('--target <path>', "where adapt's target set is now, if it has moved")
    .option('--gpus <list>', GPUS_HELP, (text) => valueFromText('list', text || 'none'))
    .addOption(onOption())
    .addOption(
      new Option('--backend <name>', 'the software that trains a network, if it should change').choices(
        keysOf(BACKENDS),
      ),
    )
    .option('--slurm <key=value>', "change a job's resources, as in memory=16; may be repeated", slurmChange)
    .option('--detach', DETACH_HELP)

type Changes = Omit<Parsed<'resumeRun'>, 'id'> & { detach?: boolean }

async function resume(id: string, { detach, ...changes }: Changes, command: Command): Promise<void> {
  if (!(await withService((api) => api.isSweep({ id })))) {
    return seeThrough(command, RUN, (api) => api.resumeRun({ id, ...changes }))
  }
  const { data, test, target, gpus, on, backend, slurm, ...others } = changes
  const [ofRuns] = Object.keys(others)
  if (ofRuns) throw new InputError(`--${ofRuns} is for one run, and ${id} is a sweep.`)
  return seeThrough(command, SWEEP, (api) => api.resumeSweep({ id, data, test, target, gpus, on, backend, slurm }))
}

function settingsHelp(): string {
  const rows = SETTINGS.map((setting) => [
    `  ${setting.key}`,
    `${setting.title}${setting.choices ? `: ${Object.keys(setting.choices).join(' | ')}` : ''} (${describeDefault(setting)})`,
  ])
  return `\nSettings, with their defaults:\n${columns(rows)}`
}

export function addTraining(program: Command): void {
  program
    .command('train')
    .description('train a model and score it by cross-validation')
    .argument('[file]', 'an experiment in YAML or JSON; may be left out if --set gives data.path')
    .option('--set <key=value>', 'change a setting, as in data.path=my-data; may be repeated', collect)
    .option('--gpus <list>', GPUS_HELP)
    .addOption(onOption())
    .option('--dry-run', 'show the folds and the warnings, and train nothing')
    .option('--detach', DETACH_HELP)
    .addHelpText('after', settingsHelp)
    .action((file: string | undefined, options: TrainOptions, command: Command) => {
      const experiment = loadExperiment(file, changesOf(options))
      if (options.dryRun) {
        return withService(async (api) =>
          answer(command, await (await trusting(api, [experiment])).planRun(experiment), planText),
        )
      }
      return seeThrough(command, RUN, async (api) => (await trusting(api, [experiment])).startRun(experiment))
    })

  program
    .command('baseline <id>')
    .description('train the source-only twin of a run of the task adapt, or show or resume the one that exists')
    .option('--detach', DETACH_HELP)
    .action((id: string, _: unknown, command: Command) => seeThrough(command, RUN, (api) => api.startBaseline({ id })))

  program
    .command('member <id>')
    .addArgument(new Argument('<name>').choices(keysOf(MEMBER_MODELS)))
    .description('make one model of a finished blend a run of its own, to compare, export or predict with')
    .action((id: string, member: MemberName, _: unknown, command: Command) =>
      withService(async (api) => answer(command, await api.extractMember({ id, member }), runText)),
    )

  withAgainOptions(program.command('rerun <id>'))
    .description('do a run again exactly: the same settings, folds, starting weights and threads')
    .action((id: string, { data, test, target, gpus, on, backend, slurm }: Changes, command: Command) =>
      seeThrough(command, RUN, (api) => api.rerunRun({ id, data, test, target, gpus, on, backend, slurm })),
    )

  withAgainOptions(program.command('resume <id>'))
    .description("go on with a run's or a sweep's unfinished folds, or give a finished run more training")
    .option('--epochs <total>', 'a new limit in epochs', numberOrText)
    .option('--steps <total>', 'a new limit in steps', numberOrText)
    .option('--minutes <total>', 'a new limit in minutes for each fold', numberOrText)
    .option(
      '--checkpoint <name>',
      'go back to a checkpoint: step-N, best, last, pinned, or an index from 0, where -1 is the newest',
      numberOrText,
    )
    .option('--fold <index>', 'resume only this fold, counting from 0', numberOrText)
    .option('--timeout <seconds>', 'a new limit on how long a fold may show no sign of life', numberOrText)
    .action(resume)
}
