// The trainer process.
import type { Described, DescribeJob, FoldJob } from '#shared/api/trainer'
import type { TrainerCommand } from '#shared/api/trainer-commands'
import { outcomeOf } from '#shared/errors'
import { connectToParent } from '../process/port'
import { describeModel } from './describe'
import { checkNative } from './engine/open'
import { endingOf, retrainFold } from './fold'
import { loadOwnCode } from './own/load'
import { Reporter } from './reporter'
import { taskTrainers } from './tasks'

const service = connectToParent<TrainerCommand, unknown>()
const stop = new AbortController()
// A system that shuts down tells every process at once, the service included.
process.on('SIGTERM', () => stop.abort())

async function work(job: FoldJob): Promise<void> {
  const reporter = new Reporter((message) => service.send(message))
  reporter.send(await endingOf(job, reporter, stop.signal))
}

async function describe({ code, model }: DescribeJob): Promise<Described> {
  const own = await loadOwnCode(code)
  return { defines: own?.defines ?? [], model: model && describeModel(model.settings, model.problem, own) }
}

/** What only some commands need is loaded for them. It is nearly half of the code, and every fold would wait for it. */
async function answerTo(command: Exclude<TrainerCommand, { kind: 'train' | 'stop' }>): Promise<unknown> {
  switch (command.kind) {
    case 'retrain':
      return retrainFold(command.job, stop.signal)
    case 'check':
      return checkNative(command.binding)
    case 'adapters':
      return (await import('../gpu/connect')).listAdapters(command.of)
    case 'describe':
      return describe(command.job)
    case 'self-test':
      return (await import('./self-test')).takeTrialSteps(command.job)
    case 'export':
      return (
        (await taskTrainers[command.job.facts.settings.task].export?.(command.job)) ??
        (await import('./export/export')).exportModel(command.job)
      )
    case 'suggest':
      return (await import('./tasks/suggest/speaker')).suggest(command.job)
    case 'predict':
      return (await import('./predict')).predict(command.job)
    case 'explain':
      return (await import('./explain/explain')).explain(command.job)
    case 'probe':
      return (await import('./probe')).probeLayer(command.job, command.layer, command.sample)
  }
}

service.onMessage((command) => {
  if (command.kind === 'train') void work(command.job)
  else if (command.kind === 'stop') stop.abort()
  else void outcomeOf(() => answerTo(command)).then((outcome) => service.send(outcome))
})
