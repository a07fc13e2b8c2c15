// The foldwise command.
import { CommanderError } from 'commander'
import { InputError, toFailure, traceOfFailure, withoutStacks } from '#shared/errors'
import { codeOf, isDiskFull } from '../files/disk'
import { isDetached, reportBack } from './detach'
import { makeProgram } from './program'
import { answer, EXIT, tell } from './session'

const program = makeProgram()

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
