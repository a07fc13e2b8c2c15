// Which class is the one to be detected.
import { InputError } from '../../errors'

const ABSENCE =
  /^(0|-1|no|non|not|none|neg|negative|false|f|n|absent|off|without|control|controls|ctrl|ctl|con|hc|cn|nc|hv|td|healthy|normal|typical|benign|sham|placebo|baseline|rest|resting|background|bckg|other|sinus|sr|nsr|interictal|wt|wildtype|unaffected|negativ|gesund|kontrolle)$/
const PRESENCE =
  /^(1|yes|y|pos|positive|true|present|on|patient|patients|case|cases|disease|diseased|ill|sick|abnormal|pathological|malignant|affected|impaired|fault|faulty|anomaly|event|target|seizure|ictal)$/

const wordsOf = (name: string): string[] =>
  name
    .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
    .toLowerCase()
    .split(/(?<=.)-|[^\p{L}\p{N}-]+/u)

/** Lower for a name that says that something is absent. That goes first, as in "no event". */
function leaningOf(name: string): number {
  const words = wordsOf(name)
  if (words.some((word) => ABSENCE.test(word))) return -1
  return Number(words.some((word) => PRESENCE.test(word)))
}

const bare = (name: string): string => name.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** Where the names do not tell, the later one, as in scikit-learn. */
function guess([first, second]: readonly string[]): number {
  if (/^(no|non|not)$/.test(bare(second).replace(bare(first), ''))) return 0
  if (/^(no|non|not)$/.test(bare(first).replace(bare(second), ''))) return 1
  // Classes 1 and 2 are only numbered.
  if (
    [first, second].every((name) => /\d/.test(name)) &&
    first.replace(/[-\d.]/g, '') === second.replace(/[-\d.]/g, '')
  ) {
    return 1
  }
  return Number(leaningOf(second) >= leaningOf(first))
}

/** Its place among the names. Undefined for more than two classes, unless one is named. */
export function positiveOf(named: string | undefined, names: readonly string[]): number | undefined {
  if (named === undefined) return names.length === 2 ? guess(names) : undefined
  const place = names.includes(named)
    ? names.indexOf(named)
    : names.findIndex((name) => name.toLowerCase() === named.trim().toLowerCase() || Number(name) === Number(named))
  if (place >= 0) return place
  const some = names.slice(0, 12).join(', ')
  throw new InputError(
    `The positive class ${JSON.stringify(named)} is none of the classes, which are ${some}${names.length > 12 ? ' and others' : ''}.`,
  )
}
