// A new file is taken to be laid out like the training data, until it shows that it is not.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { valueToText } from '#shared/experiment/settings'
import type { ReadOption } from '#shared/samples/dataset'
import { describePath } from '../formats/describe'

/** Those in which a new file most often differs come first. */
const CARRIED = ['files', 'subject', 'header', 'layout', 'axes', 'sheet', 'array'] as const satisfies ReadOption[]
type Carried = (typeof CARRIED)[number]

function carriedOver(asked: DataSource, trained: DataSource): Carried[] {
  // A header is known by the names that the model was trained on, and to insist on one could cost the first sample.
  const known = CARRIED.filter(
    (name) =>
      asked[name] === undefined && trained[name] !== undefined && (name !== 'header' || trained.header === 'no'),
  )
  if (known.length === 0) return []
  const { settings } = describePath(asked)
  return known.filter((name) => settings.includes(name))
}

/** An array or a sheet of the known name is never passed over for another, which would hide what is wrong with it. */
function differing(names: readonly Carried[], trained: DataSource, { message }: InputError): Carried | undefined {
  const isName = (name: Carried): boolean => name === 'array' || (name === 'sheet' && typeof trained.sheet === 'string')
  return names.find((name) => message.includes(`data.${name}`)) ?? names.find((name) => !isName(name))
}

/** Reads with the training data's settings for one file, and gives up each that the new file does not fit. */
export function likeTraining<Read extends { notes: string[] }>(
  asked: DataSource,
  trained: DataSource,
  read: (source: DataSource) => Read,
): Read {
  function attempt(names: readonly Carried[]): Read {
    try {
      const found = read({ ...asked, ...Object.fromEntries(names.map((name) => [name, trained[name]])) })
      const notes = names.map((name) => `As in training, data.${name} is ${valueToText(trained[name])}.`)
      return { ...found, notes: [...notes, ...found.notes] }
    } catch (error) {
      const unfit = error instanceof InputError ? differing(names, trained, error) : undefined
      if (!unfit) throw error
      return attempt(names.filter((name) => name !== unfit))
    }
  }
  return attempt(carriedOver(asked, trained))
}
