import { basename } from 'node:path'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'

const SLOT = '{subject}'
/** Each one multiplies the ways in which a name could match. */
const MOST_STARS = 3

/** A pattern with a slash is matched against the path from the dataset's folder, and any other against the file's name. */
export function subjectFinder(pattern: string): (name: string) => string {
  const sides = pattern.split(SLOT)
  if (sides.length !== 2 || pattern.split('*').length > MOST_STARS + 1) {
    throw new InputError(
      `data.subject is ${quote(pattern)}. It needs ${SLOT} once, and may have up to ${MOST_STARS} stars, as in sub-${SLOT}_*.`,
    )
  }
  if (/\*\?*$/.test(sides[0]) || /^\?*\*/.test(sides[1])) {
    throw new InputError(
      `data.subject is ${quote(pattern)}. With a star right beside ${SLOT}, the subject has no clear start or end. Put what separates them in between, as in ${SLOT}_*.`,
    )
  }
  // In *_{subject}, the star takes all of night_1, or each night would be a person.
  const fence = /\*[^/]*([-_. ])$/.exec(sides[0])?.[1] ?? ''
  const WILDCARDS: Partial<Record<string, string>> = { '*': '.*?', '?': '.' }
  const patternFor = (sign: string): string => WILDCARDS[sign] ?? (/[ -~]/.test(sign) ? `\\${sign}` : sign)
  const [before, after] = sides.map((side) => side.replace(/[^\w/]/g, patternFor))
  const matcher = new RegExp(`^${before}([^/${fence}]+?)${after}(\\.\\w+)?$`, 'i')
  return (name) => {
    const subject = matcher.exec(pattern.includes('/') ? name : basename(name))?.[1]
    if (subject === undefined) {
      throw new InputError(`${name}: this name does not fit data.subject, which is ${quote(pattern)}.`)
    }
    return subject
  }
}
