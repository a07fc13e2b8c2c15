import { createInterface } from 'node:readline/promises'
import type { Command } from 'commander'
import type { Api } from '#shared/api/contract'
import { formatHeadline, listSome, plural } from '#shared/format'
import { stateOf } from '#shared/runs/state'
import { describeTrash, type TrashEntry } from '#shared/runs/trash'
import { marked } from '#shared/samples/leaks'
import { formatLead } from '#shared/scores/unit-scores'
import { printable } from '../printable'
import { answer, withService } from '../session'
import { columns, dateText } from '../text'
import { readEither } from './runs'

const YES_HELP = 'do not ask first'
const MOST_NAMED = 5
const ALL = { limit: 1_000_000 }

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

/** A command that is given one id answers with one object. */
const oneOrAll = <Item>(items: Item[]): Item | Item[] => (items.length === 1 ? items[0] : items)

async function describeIds(api: Api, ids: readonly string[]): Promise<string> {
  const areSweeps = await Promise.all(ids.map((id) => api.isSweep({ id })))
  const sweep = areSweeps.filter(Boolean).length
  if (ids.length === 1) return `${sweep > 0 ? 'Sweep' : 'Run'} ${ids[0]} is`
  return `${describeTrash({ run: ids.length - sweep, sweep })} are`
}

function entryRow(entry: TrashEntry): string[] {
  const { id, name, deletedAt } = entry
  if (entry.kind === 'sweep') {
    return [id, name, `sweep of ${plural(entry.trials.length, 'trial')}`, '', '', dateText(deletedAt)]
  }
  const { run } = entry
  const score = marked(formatLead(run) || formatHeadline(run.summary), run)
  return [id, name, run.sweep ? `trial of ${run.sweep}` : 'run', stateOf(run), score, dateText(deletedAt)]
}

const trashText = (entries: readonly TrashEntry[]): string =>
  entries.length > 0
    ? columns([['Id', 'Name', 'Kind', 'Status', 'Score', 'Deleted'], ...entries.map(entryRow)])
    : 'The trash is empty.'

export function addTrashCommands(program: Command): void {
  program
    .command('delete <ids...>')
    .description('move runs and sweeps to the trash: all of them, or none if one is still training')
    .option('--yes', YES_HELP)
    .action((ids: string[], _: unknown, command: Command) =>
      withService(async (api) => {
        const names = await Promise.all(ids.slice(0, MOST_NAMED).map(async (id) => `"${await nameOf(api, id)}"`))
        const deleted = await agrees(command, `Move ${listSome(names, MOST_NAMED, ids.length)} to the trash?`)
        if (deleted) await api.deleteRuns({ ids })
        const subject = await describeIds(api, [...new Set(ids)])
        const undo = `"restore ${ids.join(' ')}" brings ${ids.length === 1 ? 'it' : 'them'} back`
        answer(
          command,
          oneOrAll(ids.map((id) => ({ id, deleted }))),
          () => `${subject} ${deleted ? `in the trash. ${undo}` : 'kept'}.`,
        )
      }),
    )

  program
    .command('restore <ids...>')
    .description('take runs and sweeps out of the trash; a sweep comes with the trials that went with it')
    .action((ids: string[], _: unknown, command: Command) =>
      withService(async (api) => {
        const sweepsInTrash = async (): Promise<string[]> =>
          (await api.listTrash(ALL)).entries.flatMap(({ id, kind }) => (kind === 'sweep' ? id : []))
        const before = await sweepsInTrash()
        await api.restoreRuns({ ids })
        const after = await sweepsInTrash()
        const others = before.filter((id) => !after.includes(id) && !ids.includes(id))
        const along = others.map((id) => ` So is sweep ${id}, since a trial needs its sweep.`).join('')
        const subject = await describeIds(api, [...new Set(ids)])
        const restored = await Promise.all(ids.map((id) => readEither(api, id)))
        answer(command, oneOrAll(restored), () => `${subject} back.${along}`)
      }),
    )

  program
    .command('trash')
    .description('list the runs and sweeps in the trash')
    .option('--empty', 'delete them and their files for good')
    .option('--yes', YES_HELP)
    .action(({ empty }: { empty?: boolean }, command: Command) =>
      withService(async (api) => {
        const { entries, counts } = await api.listTrash(ALL)
        if (empty) {
          const isAgreed = entries.length > 0 && (await agrees(command, `Delete ${describeTrash(counts)} for good?`))
          const outcome = isAgreed ? await api.emptyTrash({}) : { deleted: 0 }
          return answer(command, outcome, ({ deleted }) => `Deleted ${plural(deleted, 'run')}.`)
        }
        const trials = new Set(entries.flatMap((entry) => (entry.kind === 'sweep' ? entry.trials : [])))
        const { runs } = await api.listRuns({ trash: true, ...ALL })
        const flagged = runs.map((run) => ({ ...run, isDeletedWithSweep: trials.has(run.id) }))
        answer(command, flagged, () => trashText(entries))
      }),
    )
}
