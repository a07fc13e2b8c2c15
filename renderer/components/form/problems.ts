// What is wrong with an experiment, setting by setting, in the words of the form.
import { InputError } from '#shared/errors'
import { PATH_KEYS, SETTINGS, valueAt, valueToText, type Draft } from '#shared/experiment/settings'
import { lastPartOf, unquoted } from '#shared/paths'
import { SWEEP_SETTINGS } from '#shared/sweep/options'
import { checkDraft } from '../../composables/drafts/yaml'

export interface Problem {
  /** Of the field to mend, as `train.lr` or `sweep.vary.train.lr`. It may be of no field, as that of an unknown setting is. */
  key: string
  message: string
}

const TITLES = new Map([...SETTINGS, ...SWEEP_SETTINGS].map(({ key, title }) => [key, title]))

/** The user's own text is in quotes, and is matched only to be passed over. */
const QUOTED_OR_KEY = /"(?:[^"\\]|\\.)*"|(?<![\w./\\-])[a-z]\w*(?:\.[a-z]\w*)+(?![\w/\\-])/gi

const withoutSweep = (key: string): string => key.replace(/^sweep\.vary\./, '')
export const titleOfKey = (key: string): string | undefined => TITLES.get(withoutSweep(key))

/** With the fields' titles in place of the keys of an experiment file. */
export const inFormWords = (message: string): string =>
  message
    .replace(/^sweep\.vary\.\S+\.count /, 'The number of values ')
    .replace(/^[a-z]+(?= must | is | cannot )/, (key) => titleOfKey(key) ?? key)
    .replace(QUOTED_OR_KEY, (key, at: number) => {
      const title = titleOfKey(key)
      if (title === undefined) return key
      return at === 0 ? title : `“${title}”`
    })

/** The field that an item of a list, or the end of a range, is typed into. */
const fieldOf = (key: string): string =>
  [...SETTINGS.map((own) => `sweep.vary.${own.key}`), ...TITLES.keys()].find((own) =>
    `${key}.`.startsWith(`${own}.`),
  ) ?? key

/** One for each field at most. */
export function problemsIn(draft: Draft): Problem[] {
  try {
    // Each line of a refusal starts with where its setting was written, which in a form is its field.
    checkDraft(draft, (key) => `${JSON.stringify(key)}\t`)
    return []
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    const problems = error.message.split('\n').map((line) => {
      const [message, key = '""'] = line.split('\t').toReversed()
      return { key: fieldOf(JSON.parse(key) as string), message: inFormWords(message) }
    })
    return problems.filter(({ key }, index) => problems.findIndex((other) => other.key === key) === index)
  }
}

/** A refusal that needed the data, such as of more folds than subjects, is of the first given setting that it names. */
export function problemFrom(message: string, draft: Draft, hasField: (key: string) => boolean): Problem {
  const named = message.match(QUOTED_OR_KEY) ?? []
  // The message has the absolute path, and the field may have ~ or a relative one.
  const file = lastPartOf(message.split(': ')[0])
  const ofFiles = PATH_KEYS.filter((key) => lastPartOf(unquoted(valueToText(valueAt(draft, key)))) === file)
  const key = [...ofFiles, ...named].find(
    (own) => TITLES.has(own) && hasField(own) && valueAt(draft, own) !== undefined,
  )
  return { key: key ?? '', message: inFormWords(message) }
}
