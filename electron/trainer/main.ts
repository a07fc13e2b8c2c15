// The trainer process.
import { outcomeOf } from '#shared/errors'
import type { Described, DescribeJob, FoldJob, TrainerCommand } from '#shared/api/trainer'
import { connectToLab } from '../process/port'
import { describeModel } from './describe'
import { checkNative } from './engine/open'
import { exportModel } from './export/export'
import { endingOf } from './fold'
import { Reporter } from './reporter'
import { loadOwnCode } from './own/load'
import { predict } from './predict'
import { probeLayer } from './probe'
import { takeTrialSteps } from './self-test'
import { exportSteps } from './tasks/suggest/export'
import { suggest } from './tasks/suggest/speaker'

const lab = connectToLab<TrainerCommand, unknown>()
const stop = new AbortController()
// A system that shuts down tells every process at once, the service included.
process.on('SIGTERM', () => stop.abort())

async function work(job: FoldJob): Promise<void> {
  const reporter = new Reporter((message) => lab.send(message))
  reporter.send(await endingOf(job, reporter, stop.signal))
}

async function describe({ code, model }: DescribeJob): Promise<Described> {
  const own = await loadOwnCode(code)
  return { defines: own?.defines ?? [], model: model && describeModel(model.settings, model.problem, own) }
}

const answer = (find: () => unknown): void => void outcomeOf(find).then((outcome) => lab.send(outcome))

lab.onMessage((command) => {
  if (command.kind === 'train') void work(command.job)
  else if (command.kind === 'stop') stop.abort()
  else if (command.kind === 'check') answer(() => checkNative(command.binding))
  else if (command.kind === 'self-test') answer(() => takeTrialSteps(command.job))
  else if (command.kind === 'describe') answer(() => describe(command.job))
  else if (command.kind === 'export') {
    answer(() => (command.job.facts.input.splitting ? exportSteps : exportModel)(command.job))
  } else if (command.kind === 'suggest') answer(() => suggest(command.job))
  else if (command.kind === 'predict') answer(() => predict(command.job))
  else answer(() => probeLayer(command.job, command.layer, command.sample))
})
