// The settings that say how data is read, as a form holds them: typed, and not yet checked.
import type { z } from 'zod'
import { messageOf } from '#shared/errors'
import { parseWith } from '#shared/experiment/problems'
import { ofAnyData, ofMeaning } from '#shared/experiment/reading/any-data'
import { ofConversations, ofImages, ofVolumes } from '#shared/experiment/reading/other-kinds'
import { ofRecordings } from '#shared/experiment/reading/recordings'
import { ofTables } from '#shared/experiment/reading/tables'
import { dataSourceSchema, READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import { settingFor, valueToText, type Draft } from '#shared/experiment/settings'
import type { ReadOption } from '#shared/samples/dataset'

export interface Checked {
  /** Without the settings that have a problem. */
  source: DataSource
  problems: Partial<Record<ReadOption, string>>
  isValid: boolean
}

const titleOf = (name: ReadOption): string => settingFor(`data.${name}`).title

export const givenIn = (data: Draft): ReadOption[] => READ_OPTION_NAMES.filter((name) => data[name] !== undefined)

export function check(data: Draft): Checked {
  const source = { path: valueToText(data.path) }
  const problems: Checked['problems'] = {}
  for (const name of givenIn(data)) {
    const schema: z.ZodType = dataSourceSchema.shape[name]
    try {
      Object.assign(source, { [name]: parseWith(schema, data[name], { whole: titleOf(name) }) })
    } catch (error) {
      problems[name] = messageOf(error)
    }
  }
  return { source, problems, isValid: Object.keys(problems).length === 0 }
}

/** Not a part of a path, as in /study/data.files. */
const KEY = /(?<![\w/\\."-])data\.(\w+)/g
const optionNamed = (word: string): ReadOption | undefined => READ_OPTION_NAMES.find((name) => name === word)

/** The settings that the reader's message asks for or objects to. */
export const namedIn = (message: string): ReadOption[] =>
  [...message.matchAll(KEY)].flatMap(([, word]) => optionNamed(word) ?? [])

/** What tells two readings of the same files apart. */
export const describeSettings = (source: DataSource): string =>
  givenIn(source)
    .map((name) => (source[name] === true ? titleOf(name) : `${titleOf(name)}: ${valueToText(source[name])}`))
    .join(' · ')

const SECTIONS = {
  'Columns and arrays': { ...ofTables, ...ofConversations },
  'Recordings and files': { ...ofRecordings, ...ofImages, ...ofVolumes },
  'Labels, gaps and lengths': ofAnyData,
  'Roles and names': ofMeaning,
}

export const sectionsOf = (names: readonly ReadOption[]): { title: string; names: ReadOption[] }[] =>
  Object.entries(SECTIONS)
    .map(([title, options]) => ({ title, names: names.filter((name) => name in options) }))
    .filter((section) => section.names.length > 0)
