// Which files make up a dataset of volumes. Nothing is opened but a manifest.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join, relative, resolve, sep } from 'node:path'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { formatCount, listSome } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { RoleEntry } from '#shared/samples/roles'
import { expandHome, reading, statOf } from '../../files/disk'
import { readHead, TABLE_EXTENSIONS } from '../../files/table'
import { hasExtension, type Format, type Probe } from '../formats/format'
import type { Cell } from '../attributes/cell'
import { attributeColumnsOf, cellReader } from '../attributes/columns'
import { checkWidth, isNamedManifest, namesOf, tableOf, withHeader } from '../formats/tables/sheet'
import { canonicalName, compareNames, isMissingName } from '../names'
import type { Roles } from '../roles/roles'
import { assignRoles, BY_NAME } from '../roles/table'
import { companionsOf, FORMAT_NAMES, isPicture, volumeExtension } from './formats'

export interface Listed {
  /** Without its extension. */
  name: string
  /** One, or one for each channel. */
  images: string[]
  /** An HDF5 image may hold these two itself. */
  mask?: string
  weights?: string
  subject?: string
  session?: string
  /** Its other cells in a manifest. */
  cells?: Cell[]
}

export interface VolumeListing {
  cases: Listed[]
  manifest?: string
  /** Volumes that belong to no case. */
  strays: string[]
  /** A manifest's columns that name volumes and are not read. */
  unread?: string[]
  /** Of a manifest's columns. */
  roles?: RoleEntry[]
}

const FOLDERS = {
  images: /^(images?|imgs?|raws?|volumes?)(tr)?$/i,
  masks: /^(labels?|masks?|segmentations?|gt)(tr)?$/i,
  weights: /^weights?$/i,
}
const SUFFIXES = {
  images: /[-_.](image|img|raw)$/i,
  masks: /[-_.](segm?|segmentation|masks?|labels?|gt)$/i,
  weights: /[-_.]weights?$/i,
}
/** As nnU-Net numbers the files of an image's channels. */
const CHANNEL = /_000\d$/
const MASK_COLUMN = /^(label|mask|segmentation|seg|gt)s?(file|path)?$/
const MANIFEST_BYTES = 2 ** 27

const isVolume = (path: string): boolean => volumeExtension(path) !== undefined
const namesVolume = (cell = ''): boolean => isVolume(cell.trim())
const withoutExtension = (path: string): string => path.slice(0, path.length - (volumeExtension(path)?.length ?? 0))
const stemOf = (path: string): string => withoutExtension(basename(path))

/** Pictures that lie among volumes of other formats are previews. */
function volumesAmong(paths: readonly string[]): string[] {
  const all = paths.filter(isVolume)
  const others = all.filter((path) => !/\.(png|jpe?g)$/i.test(path))
  return others.length > 0 && !isPicture(others[0]) ? others : all
}

const pathsIn = (folder: string): string[] =>
  reading(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.'))
    .sort(compareNames)
    .map((name) => join(folder, name))

interface Looking {
  headOf: Probe['headOf']
  /** Whether pictures without masks count, as they do for a model that segments. */
  takesPictures: boolean
}

type Files = Record<keyof typeof FOLDERS, string[]>

function paired(files: Files): VolumeListing {
  function byKey(part: keyof Files): Map<string, string> {
    const found = new Map<string, string>()
    for (const path of files[part]) {
      const key = stemOf(path).replace(SUFFIXES[part], '').toLowerCase()
      if (found.has(key)) {
        throw new InputError(
          `${path} and ${found.get(key)} have the same name. Remove one, or list them in a manifest.`,
        )
      }
      found.set(key, path)
    }
    return found
  }
  const masks = byKey('masks')
  const weights = byKey('weights')
  const cases = new Map<string, Listed>()
  const images = byKey('images')
  for (const [own, path] of images) {
    const shorter = own.replace(CHANNEL, '')
    const isChannel =
      !masks.has(own) && images.has(`${shorter}_0000`) && (masks.has(shorter) || !images.has(`${shorter}_0009`))
    const key = isChannel && (masks.has(shorter) || masks.size === 0) ? shorter : own
    const listed = cases.get(key) ?? {
      name: stemOf(path).slice(0, key.length),
      images: [],
      mask: masks.get(key),
      weights: weights.get(key),
    }
    listed.images.push(path)
    cases.set(key, listed)
  }
  const strays = [...masks, ...weights].flatMap(([key, path]) => (cases.has(key) ? [] : path))
  return { cases: [...cases.values()], strays }
}

function bySuffix(paths: readonly string[]): Files {
  const [masks, weights] = [SUFFIXES.masks, SUFFIXES.weights].map((suffix) =>
    paths.filter((path) => suffix.test(stemOf(path))),
  )
  const taken = new Set([...masks, ...weights])
  return { images: paths.filter((path) => !taken.has(path)), masks, weights }
}

/** Undefined for a table that does not list volumes. */
function readManifest(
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

function listFolder(folder: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  const paths = pathsIn(folder)
  const manifest = paths.find(isNamedManifest)
  if (manifest) return readManifest(manifest, source, looking)
  function under(part: keyof Files): string[] {
    const found = paths
      .filter((path) => FOLDERS[part].test(basename(path)) && statOf(path).isDirectory())
      .map((path) => volumesAmong(pathsIn(path)))
      .filter(({ length }) => length > 0)
    if (found.length > 1) {
      const names = listSome(found.map(([first]) => `${basename(dirname(first))}/`))
      throw new InputError(
        `${folder}: ${names} could each hold the ${part}. Rename one, or list the files in a manifest.`,
      )
    }
    return found.flat()
  }
  const images = under('images')
  return paired(
    images.length > 0 ? { images, masks: under('masks'), weights: under('weights') } : bySuffix(volumesAmong(paths)),
  )
}

function listOne(path: string): VolumeListing {
  const beside = bySuffix(pathsIn(dirname(path)).filter(isVolume))
  const stem = stemOf(path).replace(SUFFIXES.images, '').toLowerCase()
  const own = (part: 'masks' | 'weights'): string[] =>
    beside[part].filter((other) => other !== path && stemOf(other).replace(SUFFIXES[part], '').toLowerCase() === stem)
  return paired({ images: [path], masks: own('masks'), weights: own('weights') })
}

function listAny(path: string, source: DataSource, looking: Looking): VolumeListing | undefined {
  if (statOf(path).isDirectory()) return listFolder(path, source, looking)
  if (isVolume(path)) return listOne(path)
  return hasExtension(path, TABLE_EXTENSIONS) ? readManifest(path, source, looking) : undefined
}

/** Undefined if the path holds no volumes. */
export function listVolumes(
  path: string,
  source: DataSource,
  looking: Looking = { headOf: readHead, takesPictures: true },
): VolumeListing | undefined {
  const listing = listAny(path, source, looking)
  if (listing && listing.cases.length > LIMITS.volumes) {
    throw new InputError(`${path}: a dataset may have up to ${formatCount(LIMITS.volumes)} volumes.`)
  }
  if (!listing?.cases.length) return undefined
  const { cases } = listing
  return looking.takesPictures || cases.some(({ mask }) => mask) || !isPicture(cases[0].images[0]) ? listing : undefined
}

export const volumesFormat: Format = {
  name: 'volumes',
  kind: 'volumes',
  // Their own formats are in a table of their own.
  extensions: [],
  description: `volumes in ${FORMAT_NAMES}`,
  options: ['subject', 'weights', 'voxelSize'],
  recognise({ path, source, headOf }) {
    const listing = listVolumes(path, source, { headOf, takesPictures: false })
    // A model of signals is given a picture, whatever lies beside it.
    if (!listing || ('forModel' in source && isPicture(listing.cases[0].images[0]))) return undefined
    const files = [
      listing.manifest,
      ...listing.cases.flatMap(({ images, mask, weights }) => [...images, mask, weights]),
    ]
    return {
      files: files.flatMap((file) => (file ? [file, ...companionsOf(file, path)] : [])),
      name: isVolume(path) ? stemOf(path) : undefined,
    }
  },
}
