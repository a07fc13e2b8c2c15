// A table that lists volumes, their masks and their subjects.
import { existsSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { expandHome, statOf } from '../../../files/disk'
import { attributeColumnsOf, cellReader } from '../../attributes/columns'
import { checkWidth, namesOf, tableOf, withHeader } from '../../formats/tables/sheet'
import { canonicalName, isMissingName } from '../../names'
import type { Roles } from '../../roles/roles'
import { assignRoles, BY_NAME } from '../../roles/table'
import { FORMAT_NAMES, isPicture } from '../formats'
import type { Listed, Looking, VolumeListing } from './listed'
import { isVolume, withoutExtension } from './names'

const MASK_COLUMN = /^(label|mask|segmentation|seg|gt)s?(file|path)?$/
const MANIFEST_BYTES = 2 ** 27

const namesVolume = (cell = ''): boolean => isVolume(cell.trim())

/** Undefined for a table that does not list volumes. */
export function readManifest(
  path: string,
  { group, roles: set, literal, subject: pattern }: DataSource,
  { headOf, takesPictures }: Looking,
): VolumeListing | undefined {
  if (statOf(path).size > MANIFEST_BYTES) return undefined
  const sheet = withHeader(headOf(path))
  const first = sheet.below.at(0)?.cells ?? []
  if (!first.some(namesVolume)) return undefined
  const named = namesOf(sheet)
  const located = (cell = ''): string => resolve(dirname(path), expandHome(cell.trim().replaceAll('\\', '/')))
  const namesPicture = (cell: string): boolean =>
    /\.(png|jpe?g)$/i.test(cell.trim()) || (existsSync(located(cell)) && isPicture(located(cell)))
  const arePictures = first.filter(namesVolume).every(namesPicture)
  const maskColumn = named.matching(MASK_COLUMN).find((column) => namesVolume(first.at(column)))
  if (arePictures && maskColumn === undefined && !takesPictures) return undefined
  const images = named.matching(/^(file|path|filename|image|img|raw|volume)(file|path|\d+)?$/)
  if (images.length === 0) {
    throw new InputError(`${sheet.at(sheet.first.line)}: a manifest needs a column named file or image.`)
  }
  const others = [MASK_COLUMN, /^weights?(file|path|map)?$/].map((name) => named.takeFirst(name))
  const unread = named
    .rest()
    .filter((column) => !images.includes(column) && sheet.below.some(({ cells }) => namesVolume(cells.at(column))))
  function byFormat(own: Roles): void {
    for (const column of images) own.give(column, { role: 'signal', why: BY_NAME })
    own.give(others[0], { role: 'label', why: BY_NAME })
    for (const column of [others[1], ...unread]) {
      own.give(column, { role: 'ignored', why: column === others[1] ? 'It weighs the voxels.' : 'Not needed.' })
    }
  }
  const roles = assignRoles(
    { ...tableOf(sheet, 'file'), byFormat, hasSubjects: pattern !== undefined },
    { group, roles: set, literal },
  )
  const subjects = roles.first('subject')
  const cellsOf = cellReader(
    roles,
    attributeColumnsOf(roles, 'time').filter((column) => ![...others, ...unread].includes(column)),
  )
  const cases: Listed[] = []
  const lines = new Map<string, number>()
  for (const row of sheet.rows()) {
    checkWidth(sheet, row)
    const refuse = (cause: string): never => {
      throw new InputError(`${sheet.at(row.line)}: ${cause}.`)
    }
    function find(column: number): string {
      const found = located(row.cells.at(column))
      if (!existsSync(found)) refuse(`${found} does not exist`)
      return isVolume(found) ? found : refuse(`${found} is not a ${FORMAT_NAMES} file`)
    }
    const [mask, weights] = others.map((column) =>
      column !== undefined && row.cells.at(column)?.trim() ? find(column) : undefined,
    )
    const own = images.map(find)
    const subject = sheet.nameIn(row, subjects) ?? undefined
    const name = withoutExtension(relative(dirname(path), own[0]).replaceAll(sep, '/'))
    if (lines.has(name)) refuse(`${name} is already listed in line ${lines.get(name)}`)
    if (subject !== undefined && isMissingName(canonicalName(subject))) refuse('the subject is missing')
    lines.set(name, row.line)
    const session = sheet.nameIn(row, roles.first('session')) || undefined
    const cells = cellsOf((column) => sheet.nameIn(row, column) ?? '')
    cases.push({ name, images: own, mask, weights, subject, session, cells })
  }
  return { cases, manifest: path, strays: [], unread: unread.map(named.title), roles: roles.entries() }
}
