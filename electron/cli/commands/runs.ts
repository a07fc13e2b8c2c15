import { setTimeout as sleep } from 'node:timers/promises'
import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import { isActive, type AnyRun } from '#shared/runs/run'
import { stateOf } from '#shared/runs/state'
import type { Sweep } from '#shared/sweep/sweep'
import { answer, printStreamed, withService } from '../session'
import { sweepText } from '../sweep-text'
import { runText } from '../text'

/** Longer than a silent trainer on Slurm is waited for. */
const STOP_WAIT_MS = 120_000

export const readEither = async (api: Api, id: string): Promise<AnyRun | Sweep> =>
  (await api.isSweep({ id })) ? api.readSweep({ id }) : api.readRun({ id })

const nounOf = (either: AnyRun | Sweep): string => ('trials' in either ? 'Sweep' : 'Run')

export function addRunCommands(program: Command): void {
  program
    .command('show <id>')
    .description("show a run's folds and scores, or a sweep's trials")
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) =>
        answer(command, await readEither(api, id), (found) => ('trials' in found ? sweepText(found) : runText(found))),
      ),
    )

  program
    .command('stop <id>')
    .description('stop a run or a sweep, whichever process started it, and wait until it has stopped')
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) => {
        await ((await api.isSweep({ id })) ? api.stopSweep({ id }) : api.stopRun({ id }))
        let found = await readEither(api, id)
        for (const deadline = Date.now() + STOP_WAIT_MS; isActive(found.status); found = await readEither(api, id)) {
          if (Date.now() > deadline) {
            throw new Error(
              `${nounOf(found)} ${id} has been asked to stop, but the process that owns it does not answer.`,
            )
          }
          await sleep(100)
        }
        answer(command, found, () => `${nounOf(found)} ${id}: ${stateOf(found)}.`)
      }),
    )

  program
    .command('curves <id> <series...>')
    .description('print every point of the named curves, such as train/loss, as CSV')
    .action((id: string, series: string[]) =>
      withService((api) => printStreamed((options) => api.readCurvesCsv({ ids: [id], series }, options))),
    )

  program
    .command('predictions <id>')
    .description('print every held-out prediction as CSV')
    .option('--cross-validation', "with a fixed test set: print those of the folds' own held-out parts instead")
    .action((id: string, { crossValidation }: { crossValidation?: boolean }) =>
      withService((api) => printStreamed((options) => api.readPredictions({ id, crossValidation }, options))),
    )
}
