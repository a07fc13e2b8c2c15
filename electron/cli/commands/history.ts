import type { Command } from 'commander'
import { InputError } from '#shared/errors'
import { FIELDS } from '#shared/runs/history'
import { answer, collect, numberOrText, withService } from '../session'
import { runsText } from '../text'

interface ListOptions {
  search?: string
  where?: string[]
  sort?: string
  ascending?: boolean
  columns?: string
  limit?: number
}

interface Annotation {
  name?: string
  notes?: string
  tag?: string[]
  untag?: string[]
  star?: boolean
}

const fieldsHelp = (): string =>
  `\nFields: ${FIELDS.filter(({ section }) => section !== 'Setting')
    .map(({ key }) => key)
    .join(', ')}, and every setting, such as train.lr.`

export function addHistory(program: Command): void {
  program
    .command('list')
    .description('list the runs, newest first')
    .option('--search <words>', 'only runs with these words in their name, model, dataset, status, tags or notes')
    .option(
      '--where <filter>',
      'only runs that pass a filter such as "accuracy>0.9", tag=baseline or name~emg; may be repeated',
      collect,
    )
    .option('--sort <field>', 'sort by this field, highest first')
    .option('--ascending', 'with --sort: lowest first instead')
    .option('--columns <fields>', 'more fields to show, separated by commas')
    .option('--limit <count>', 'list only this many runs', numberOrText)
    .addHelpText('after', fieldsHelp)
    .action(({ search, where, sort, ascending, columns, limit = 1_000_000 }: ListOptions, command: Command) =>
      withService(async (api) => {
        const chosen = columns
          ?.split(',')
          .map((key) => key.trim())
          .filter(Boolean)
        const { runs } = await api.listRuns({ search, where, sort, descending: !ascending, columns: chosen, limit })
        answer(command, runs, () => (runs.length === 0 && (search ?? where) ? 'No run matches.' : runsText(runs)))
      }),
    )

  program
    .command('annotate <ids...>')
    .description('rename, tag or star a run, or change its notes; several runs can be tagged at once')
    .option('--name <text>', 'give the run this name')
    .option('--notes <text>', 'replace its notes with this text')
    .option('--tag <tag>', 'add a tag; may be repeated', collect)
    .option('--untag <tag>', 'remove a tag; may be repeated', collect)
    .option('--star', 'give it a star')
    .option('--no-star', 'take its star away')
    .action((ids: string[], { name, notes, tag, untag, star }: Annotation, command: Command) =>
      withService(async (api) => {
        const isOfOne = (name ?? notes ?? star) !== undefined
        if (isOfOne && ids.length > 1) {
          throw new InputError('Several runs can only be given --tag and --untag. For the rest, name one run.')
        }
        if (isOfOne) {
          // In one call, so that a bad tag leaves the name as it was.
          const earlier = (tag ?? untag) && (await api.readRun({ id: ids[0] })).tags
          const tags = earlier && [...earlier, ...(tag ?? [])].filter((own) => !untag?.includes(own))
          await api.annotateRun({ id: ids[0], name, notes, tags, isStarred: star })
        } else await api.tagRuns({ changes: ids.map((id) => ({ id, add: tag, remove: untag })) })
        const runs = await Promise.all([...new Set(ids)].map((id) => api.readRun({ id })))
        answer(command, ids.length === 1 ? runs[0] : runs, () =>
          runsText(runs.map((run) => ({ ...run, values: { tag: run.tags } }))),
        )
      }),
    )
}
