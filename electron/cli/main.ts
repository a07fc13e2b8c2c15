// The foldwise command.
import { Command, CommanderError } from 'commander'
import { InputError, toFailure, traceOfFailure, withoutStacks } from '#shared/errors'
import { codeOf, isDiskFull } from '../files/disk'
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
import { addResults } from './commands/results'
import { addRetraining } from './commands/retraining'
import { addRunCommands } from './commands/runs'
import { addSampleCommands } from './commands/samples'
import { addShipping } from './commands/ship'
import { addSweeps } from './commands/sweep'
import { addSystemCommands } from './commands/system'
import { addTraining } from './commands/train'
import { addTrashCommands } from './commands/trash'
import { isDetached, reportBack } from './detach'
import { printable } from './printable'
import { answer, EXIT, tell } from './session'

const program = new Command('foldwise')
  .description('Train and cross-validate neural networks on your own signals.')
  .version(VERSION)
  .option('--json', 'print the result as one JSON value')
  .configureHelp({ showGlobalOptions: true })
  .configureOutput({ outputError: (text, write) => write(printable(text)) })
  .exitOverride()
for (const add of [
  addExample,
  addInspect,
  addTraining,
  addSweeps,
  addQueue,
  addHistory,
  addRunCommands,
  addResults,
  addCompare,
  addRetraining,
  addExplain,
  addExchange,
  addSampleCommands,
  addShipping,
  addCodeCommands,
  addCheckpointCommands,
  addTrashCommands,
  addSystemCommands,
]) {
  add(program)
}

// A reader that has had enough, such as head, or a terminal that has closed, is no reason to abandon a run.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error) => {
    if (codeOf(error) !== 'EPIPE' && codeOf(error) !== 'EIO' && !(isDetached && isDiskFull(error))) throw error
  })
}

// Commander would read the arguments another way on seeing Electron, which runs the installed command as plain Node.
program.parseAsync(process.argv, { from: 'node' }).catch((error: unknown) => {
  const isUsage = error instanceof CommanderError
  if (isUsage && error.exitCode === 0) return
  const failure = toFailure(isUsage ? new InputError(error.message, { cause: error }) : error)
  const isDebugging = process.env.FOLDWISE_DEBUG === '1'
  reportBack({ ok: false, error: failure })
  // Commander has already said what was wrong with the command line.
  if (!isUsage) tell(isDebugging ? traceOfFailure(failure) : failure.message)
  if (program.opts().json) answer(program, { error: isDebugging ? failure : withoutStacks(failure) }, () => '')
  process.exitCode = failure.kind === 'input' ? EXIT.badInput : EXIT.failed
})
