import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import { plural } from '#shared/format'
import { printable } from '../printable'
import { answer, withService } from '../session'
import { runsText } from '../text'
import { nounOf, readEither } from './runs'

const YES_HELP = 'do not ask first'

/** Only a person at a terminal is asked; a script is taken at its word. */
async function agrees(command: Command, question: string): Promise<boolean> {
  if (command.opts().yes || !process.stdin.isTTY) return true
  const terminal = createInterface({ input: process.stdin, output: process.stderr })
  const reply = await terminal.question(`${printable(question)} [y/N] `).catch(() => '')
  terminal.close()
  return /^y(es)?$/i.test(reply.trim())
}

/** One that cannot be read goes by its id, since it can still be deleted. */
const nameOf = (api: Api, id: string): Promise<string> =>
  readEither(api, id).then(
    ({ name }) => name,
    () => id,
  )

export function addTrashCommands(program: Command): void {
  program
    .command('delete <id>')
    .description("move a run, or a sweep's trials, to the trash")
    .option('--yes', YES_HELP)
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) => {
        const isSweep = await api.isSweep({ id })
        const deleted = await agrees(command, `Move "${await nameOf(api, id)}" to the trash?`)
        if (deleted) await (isSweep ? api.deleteSweep({ id }) : api.deleteRun({ id }))
        answer(
          command,
          { id, deleted },
          () =>
            `${isSweep ? 'Sweep' : 'Run'} ${id} is ${deleted ? `in the trash. "restore ${id}" brings it back` : 'kept'}.`,
        )
      }),
    )

  program
    .command('restore <id>')
    .description('take a run or a sweep out of the trash')
    .action((id: string, _: unknown, command: Command) =>
      withService(async (api) => {
        await ((await api.isSweep({ id })) ? api.restoreSweep({ id }) : api.restoreRun({ id }))
        answer(command, await readEither(api, id), (found) => `${nounOf(found)} ${id} is back.`)
      }),
    )

  program
    .command('trash')
    .description('list the runs in the trash')
    .option('--empty', 'delete them and their files for good')
    .option('--yes', YES_HELP)
    .action(({ empty }: { empty?: boolean }, command: Command) =>
      withService(async (api) => {
        const { runs, total } = await api.listRuns({ trash: true, limit: 1_000_000 })
        if (!empty) return answer(command, runs, () => (total > 0 ? runsText(runs) : 'The trash is empty.'))
        const isAgreed = total > 0 && (await agrees(command, `Delete ${plural(total, 'run')} for good?`))
        answer(
          command,
          isAgreed ? await api.emptyTrash({}) : { deleted: 0 },
          ({ deleted }) => `Deleted ${plural(deleted, 'run')}.`,
        )
      }),
    )
}
