// The commands and their flags, from which both `--help` and docs/reference/cli.md are written.
import { Command } from 'commander'
import { VERSION } from '../runtime/version'
import { addCheckpointCommands } from './commands/checkpoints'
import { addCodeCommands } from './commands/code'
import { addCompare } from './commands/compare'
import { addExample } from './commands/example'
import { addExchange } from './commands/exchange'
import { addExplain } from './commands/explain'
import { addHistory } from './commands/history'
import { addInspect } from './commands/inspect'
import { addQueue } from './commands/queue'
import { addReport } from './commands/report'
import { addResults } from './commands/results'
import { addRetraining } from './commands/retraining'
import { addRunCommands } from './commands/runs'
import { addSampleCommands } from './commands/samples'
import { addShipping } from './commands/ship'
import { addSweeps } from './commands/sweep'
import { addSystemCommands } from './commands/system'
import { addTraining } from './commands/train'
import { addTrashCommands } from './commands/trash'
import { printable } from './printable'

const GROUPS = {
  'Looking at data': [addExample, addInspect],
  Training: [addTraining, addSweeps, addQueue],
  'Finding and managing runs': [addHistory, addRunCommands, addTrashCommands],
  'Reading results': [addResults, addCompare, addRetraining, addExplain, addReport],
  'Using a model': [addShipping],
  'Working with other tools': [addExchange, addSampleCommands, addCodeCommands],
  'Looking inside a network': [addCheckpointCommands],
  'Looking after Foldwise': [addSystemCommands],
}

export function makeProgram(): Command {
  const program = new Command('foldwise')
    .description('Train and cross-validate models on your own data, with honest scores.')
    .version(VERSION)
    .option('--json', 'print the result as one JSON value')
    .configureHelp({ showGlobalOptions: true })
    .configureOutput({ outputError: (text, write) => write(printable(text)) })
    .addHelpText('after', '\nTo begin: foldwise train --set data.path=builtin:example')
    .exitOverride()
  for (const [title, adders] of Object.entries(GROUPS)) {
    program.commandsGroup(`${title}:`)
    for (const add of adders) add(program)
  }
  return program.helpCommand('help [command]', "show a command's arguments and flags")
}
