// A table that lists volumes, their masks and their subjects.
import { existsSync } from 'node:fs'
import { dirname, relative, resolve, sep } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { expandHome, statOf } from '../../../files/disk'
import { attributeColumnsOf, cellReader } from '../../attributes/columns'
import { holdsSignals } from '../../formats/arrays/looking'
import { checkWidth, namesOf, tableOf, withHeader } from '../../formats/tables/sheet'
import { canonicalName, isMissingName } from '../../names'
import type { Roles } from '../../roles/roles'
import { assignRoles, BY_NAME } from '../../roles/table'
import { FORMAT_NAMES, isDicom, isHdf5, isPicture, volumeExtension } from '../formats'
import { treeUnder } from '../formats/dicom/files'
import { readImage } from '../formats/dicom/header'
import type { Listed, Looking, VolumeListing } from './listed'
import { isPngOrJpeg, isVolume, withoutExtension } from './names'

const IMAGE_COLUMN = /^(file|path|filename|image|img|raw|volume|dicom)(file|path|folder|dir|\d+)?$/
const MASK_COLUMN = /^(label|mask|segmentation|seg|gt)s?(file|path)?$/
const MANIFEST_BYTES = 2 ** 27

const namesVolume = (cell = ''): boolean => volumeExtension(cell.trim()) !== undefined

const holdsDicom = (path: string): boolean =>
  existsSync(path) && (statOf(path).isDirectory() ? treeUnder(path).dicom.length > 0 : isDicom(path))

/** Without a mask it is a picture to classify. So is one slice of a series. */
function isSample(path: string): boolean {
  if (isPngOrJpeg(path)) return true
  if (!existsSync(path) || statOf(path).isDirectory()) return false
  return isDicom(path) ? readImage(path).frames.length === 1 : isPicture(path)
}

/** Undefined for a table that does not list volumes. */
export function readManifest(
  path: string,
  source: DataSource,
  { headOf, isGlance }: Looking,
): VolumeListing | undefined {
  const { group, roles: set, literal, subject: pattern } = source
  if (statOf(path).size > MANIFEST_BYTES) return undefined
  const sheet = withHeader(headOf(path))
  const first = sheet.below.at(0)?.cells ?? []
  const located = (cell = ''): string => resolve(dirname(path), expandHome(cell.trim().replaceAll('\\', '/')))
  const named = namesOf(sheet)
  const images = named.matching(IMAGE_COLUMN)
  const namesDicom = (column: number): boolean =>
    Boolean(first.at(column)?.trim()) && holdsDicom(located(first[column]))
  if (!first.some(namesVolume) && !images.some(namesDicom)) return undefined
  const image = located(images.length > 0 ? first.at(images[0]) : first.find(namesVolume))
  // A class may be the name of the folder that its images are in.
  const namesMask = (column: number): boolean =>
    namesVolume(first.at(column)) || (namesDicom(column) && !image.startsWith(located(first[column]) + sep))
  const maskColumn = named.matching(MASK_COLUMN).find(namesMask)
  const areSignals = (): boolean => isHdf5(image) && existsSync(image) && holdsSignals(image, source)
  if (isGlance && maskColumn === undefined && (isSample(image) || areSignals())) return undefined
  if (images.length === 0) {
    throw new InputError(`${sheet.at(sheet.first.line)}: a manifest needs a column named file or image.`)
  }
  if (maskColumn !== undefined) named.mark(maskColumn)
  const others = [
    maskColumn ?? (isSample(image) ? undefined : named.takeFirst(MASK_COLUMN)),
    named.takeFirst(/^weights?(file|path|map)?$/),
  ]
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
      if (!row.cells.at(column)?.trim()) refuse('the image is missing')
      const found = located(row.cells.at(column))
      if (!existsSync(found)) refuse(`${found} does not exist`)
      return isVolume(found) || isDicom(found) ? found : refuse(`${found} is not a ${FORMAT_NAMES} file`)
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
