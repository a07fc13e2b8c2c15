import type { Command } from 'commander'
import { parseExperiment } from '#shared/experiment/parse'
import { READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import { settingFor, valueFromText } from '#shared/experiment/settings'
import type { Tally } from '#shared/samples/dataset'
import { answer, printStreamed, withCancellation } from '../session'
import { datasetText } from '../text'

const counts = (tallies: readonly Tally[]): Record<string, number> =>
  Object.fromEntries(tallies.map(({ name, count }) => [name, count]))

type ReadOptions = Partial<Record<string, string | true>>

export const addReadOptions = (command: Command): Command =>
  READ_OPTION_NAMES.reduce(
    (same, name) =>
      same.option(
        `--${name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)} ${settingFor(`data.${name}`).kind === 'switch' ? '[value]' : '<value>'}`,
        settingFor(`data.${name}`).description,
      ),
    command,
  )

export function sourceFrom(path: string, options: ReadOptions): DataSource {
  const given = READ_OPTION_NAMES.map(
    (name) => [name, valueFromText(settingFor(`data.${name}`).kind, String(options[name] ?? ''))] as const,
  )
  return parseExperiment({ data: { path, ...Object.fromEntries(given) } }).data
}

export function addInspect(program: Command): void {
  const inspect = addReadOptions(program.command('inspect <path>')).description(
    'read a dataset and say how it was understood',
  )
  inspect.option('--samples', "print each sample's id, subject, session, recording and span, as CSV")
  inspect.action((path: string, options: ReadOptions, command: Command) => {
    const data = sourceFrom(path, options)
    return withCancellation(async (api) => {
      if (options.samples) return printStreamed((streaming) => api.readOrigins(data, streaming))
      const dataset = await api.inspectDataset(data)
      const {
        samples,
        channels,
        length,
        image,
        rate,
        channelNames,
        classes,
        groups,
        fingerprint,
        format,
        notes,
        warnings,
      } = dataset
      const facts = {
        samples,
        channels,
        length,
        classes: counts(classes),
        groups: groups.length,
        groupSizes: counts(groups),
      }
      answer(
        command,
        {
          ...facts,
          image,
          volumes: dataset.volumes,
          conversations: dataset.conversations,
          rate,
          channelNames,
          units: dataset.conventions?.units,
          columns: dataset.conventions?.roles,
          attributes: dataset.attributes ?? [],
          fingerprint,
          format,
          notes,
          warnings,
        },
        () => datasetText(dataset),
      )
    })
  })
}
