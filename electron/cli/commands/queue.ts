import { Option, type Command } from 'commander'
import { mean } from '#shared/arrays'
import { InputError, messageOf } from '#shared/errors'
import { plural } from '#shared/format'
import { isActive, type RunSummary } from '#shared/runs/run'
import { DETACH_HELP, seeThrough, type Followed } from '../follow'
import { answer, EXIT, numberOrText, tell, withService } from '../session'
import { queueText } from '../sweep-text'
import { runsText } from '../text'

interface QueueOptions {
  pause?: boolean
  continue?: boolean
  move?: string
  to?: number
  detach?: boolean
}

/** The runs that this process has taken over. */
const TAKEN: Followed<{ runs: RunSummary[] }> = {
  introduce: ({ runs }) =>
    runs.length > 0 ? `Going on with ${plural(runs.length, 'run')} left in the queue.` : 'The queue goes on.',
  inBackground: () => 'Follow it with "queue".',
  read: async (api, { runs }) => ({ runs: await Promise.all(runs.map(({ id }) => api.readRun({ id }))) }),
  stop: (api, { runs }) => Promise.all(runs.toReversed().map(({ id }) => api.stopRun({ id }))),
  progress({ runs }) {
    const done = runs.filter(({ status }) => !isActive(status)).length
    const text = `${done} of ${plural(runs.length, 'run')} done`
    return { share: mean(runs.map(({ progress }) => progress)), text, isOver: done === runs.length }
  },
  conclude(command, _, { runs }) {
    answer(command, { runs }, () =>
      runs.length > 0
        ? runsText(runs.map((run) => ({ ...run, values: {} })))
        : 'No run was held. Any that are in the queue go on in the process that started them.',
    )
    if (runs.every(({ status }) => status === 'finished')) return EXIT.done
    return runs.some(({ status }) => status === 'stopped') ? EXIT.stopped : EXIT.failed
  },
}

const goOn = (command: Command): Promise<void> =>
  seeThrough(command, TAKEN, async (api, service) => {
    await api.continueQueue({}).catch((error: unknown) => {
      // Those that could go on must not be stopped for the sake of one that could not.
      if (service.ownRuns().length === 0) throw error
      tell(messageOf(error))
    })
    return { runs: service.ownRuns() }
  })

export function addQueue(program: Command): void {
  program
    .command('queue')
    .description('list the runs that are training or waiting, in their order')
    .addOption(
      new Option('--pause', 'save the folds that are training, and start no more').conflicts(['continue', 'move']),
    )
    .addOption(
      new Option(
        '--continue',
        'end a pause, and run whatever was left in the queue when Foldwise last ended',
      ).conflicts('move'),
    )
    .option('--move <id>', "move a run, or a sweep's trials, to the front or to --to")
    .option('--to <place>', 'the place to move to, counting from 0', numberOrText)
    .option('--detach', `with --continue: ${DETACH_HELP}`)
    .action((options: QueueOptions, command: Command) => {
      const { pause, move, to, detach } = options
      if (to !== undefined && move === undefined) throw new InputError('--to needs --move.')
      if (options.continue) return goOn(command)
      if (detach) throw new InputError('--detach needs --continue.')
      return withService(async (api) => {
        if (pause) await api.pauseQueue({})
        if (move !== undefined) await api.moveInQueue({ id: move, to: to ?? 0 })
        answer(command, await api.readQueue({}), queueText)
      })
    })
}
