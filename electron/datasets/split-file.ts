// The CSV of sample, repeat, fold and role that `splits` writes and `split.file` reads.
import { keysOf } from '#shared/arrays'
import { csvLine, isDecimal } from '#shared/csv'
import { InputError } from '#shared/errors'
import { formatCount, quote } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { Role, type FoldSplit, type RoleName } from '#shared/samples/splits/roles'
import { openTable } from '../files/table'
import { checkSize } from '../files/text'

const COLUMNS = ['sample', 'repeat', 'fold', 'role'] as const
const ROLE_NAMES = keysOf(Role)
const OTHER_ROLE_NAMES = new Map<string, RoleName>([
  ['training', 'train'],
  ['val', 'validation'],
  ['valid', 'validation'],
])

export function* splitFileLines(folds: Iterable<FoldSplit>): Generator<string> {
  yield csvLine(COLUMNS)
  for (const { repeat, fold, roles } of folds) {
    for (const [sample, role] of roles.entries()) {
      if (role !== Role.unused) yield csvLine([sample, repeat, fold, ROLE_NAMES[role]])
    }
  }
}

function readRole(cell: string, place: string): number {
  const name = ROLE_NAMES.find((known) => known === cell.toLowerCase()) ?? OTHER_ROLE_NAMES.get(cell.toLowerCase())
  if (!name) throw new InputError(`${place}: the role is ${quote(cell)}; it must be train, validation or test.`)
  return Role[name]
}

/** Numbers repeats and folds from 0 in the order of the file's own numbers, which may start anywhere. */
function renumber(path: string, found: readonly FoldSplit[]): FoldSplit[] {
  const repeats = [...new Set(found.map(({ repeat }) => repeat))].sort((a, b) => a - b)
  const byRepeat = repeats.map((repeat) =>
    found.filter((fold) => fold.repeat === repeat).sort((a, b) => a.fold - b.fold),
  )
  const uneven = byRepeat.find((folds) => folds.length !== byRepeat[0].length)
  if (uneven) {
    throw new InputError(
      `${path}: repeat ${uneven[0].repeat} has ${uneven.length} folds, but repeat ${repeats[0]} has ${byRepeat[0].length}.`,
    )
  }
  return byRepeat.flatMap((folds, repeat) => folds.map(({ roles }, fold) => ({ repeat, fold, roles })))
}

export function readSplitFile(path: string, samples: number): FoldSplit[] {
  checkSize(path, LIMITS.splitFileBytes, 'a split file')
  const found = new Map<string, FoldSplit>()
  let positions: number[] | undefined
  const table = openTable(path)
  for (const { line, cells } of table.rows()) {
    const place = table.at(line)
    if (!positions) {
      const header = cells.map((cell) => cell.toLowerCase())
      const absent = COLUMNS.find((name) => name !== 'repeat' && !header.includes(name))
      if (absent) {
        throw new InputError(`${place}: there is no column named ${absent}. The header should be ${COLUMNS.join()}.`)
      }
      positions = COLUMNS.map((name) => header.indexOf(name))
      continue
    }
    const texts = positions.map((position) => (position < 0 ? '0' : (cells.at(position) ?? '')))
    const [sample, repeat, fold] = texts.slice(0, 3).map((text, column) => {
      if (isDecimal(text) && Number.isSafeInteger(Number(text)) && Number(text) >= 0) return Number(text)
      throw new InputError(`${place}: the ${COLUMNS[column]} is ${quote(text)}; it must be a whole number from 0.`)
    })
    if (sample >= samples) {
      throw new InputError(
        `${place}: there is no sample ${sample}. The dataset's ${formatCount(samples)} samples are numbered from 0.`,
      )
    }

    const split = found.get(`${repeat} ${fold}`) ?? { repeat, fold, roles: new Uint8Array(samples) }
    found.set(`${repeat} ${fold}`, split)
    if (found.size > Math.min(LIMITS.folds, LIMITS.assignments / samples)) {
      throw new InputError(`${place}: there are too many folds; the limit is ${found.size - 1}.`)
    }
    const role = readRole(texts[3], place)
    if (split.roles[sample] !== Role.unused && split.roles[sample] !== role) {
      throw new InputError(
        `${place}: sample ${sample} already has the role ${ROLE_NAMES[split.roles[sample]]} in this fold.`,
      )
    }
    split.roles[sample] = role
  }
  if (found.size === 0) throw new InputError(`${path}: there are no rows below the header.`)
  return renumber(path, [...found.values()])
}
