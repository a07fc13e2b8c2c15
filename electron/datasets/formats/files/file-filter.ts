// data.files, which chooses among a folder's files by parts of their paths.
import { InputError } from '#shared/errors'
import { listSome, quote } from '#shared/format'
import { nameFrom } from './entry'

const isWordSign = (sign = ''): boolean => /[\p{L}\d]/u.test(sign)

/** Only whole words count, so that run-1 does not choose run-10. */
function holds(name: string, part: string): boolean {
  for (let at = name.indexOf(part); at >= 0; at = name.indexOf(part, at + 1)) {
    const cutsStart = isWordSign(name[at - 1]) && isWordSign(part[0])
    const cutsEnd = isWordSign(name[at + part.length]) && isWordSign(part.at(-1))
    if (!cutsStart && !cutsEnd) return true
  }
  return false
}

export function fileFilter(
  folder: string,
  all: readonly string[],
  asked: string | undefined,
): (path: string) => boolean {
  if (asked === undefined) return () => true
  const choices = asked
    .toLowerCase()
    .replaceAll('\\', '/')
    .split(',')
    .map((choice) => choice.split(/[\s*]+/).filter(Boolean))
    .filter(({ length }) => length > 0)
  const fits = (path: string, parts: readonly string[]): boolean =>
    parts.every((part) => holds(nameFrom(folder, path).toLowerCase(), part))
  const idle = choices.find((parts) => !all.some((path) => fits(path, parts)))
  if (idle) {
    const some = listSome(
      all.map((path) => nameFrom(folder, path)),
      3,
    )
    throw new InputError(`${folder}: no path has ${quote(idle.join(' '))} in it (data.files). There are ${some}.`)
  }
  return (path) => choices.length === 0 || choices.some((parts) => fits(path, parts))
}
