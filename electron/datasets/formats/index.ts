// Finds a path's format in the table, without reading the signals.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import { absolutePath, reading, statOf } from '../../files/disk'
import { readHead, type Head } from '../../files/table'
import { PICKLE_REFUSAL } from '../../files/text'
import { isMetadata } from './bids/names'
import { exampleFormat } from './example'
import { filesUnder } from './files/walk'
import { nameFrom } from './files/entry'
import { formatByExtension, hasExtension, narrowed, type Format, type Probe, type Recognised } from './format'
import { FORMATS } from './formats'
import type { FilteredSource } from './reader'
import { whyUnread, whyUnreadAmong } from './unread'

const PICKLE_EXTENSIONS = ['.pkl', '.pickle', '.pt', '.pth', '.joblib']

export interface Located extends Recognised {
  /** Absolute. */
  path: string
  name: string
  format: Format
  kind: DatasetKind
  testSibling: string | null
  /** The other files of a folder that stands for its training file. */
  passedOver?: string[]
}

const namesIn = (folder: string): string[] => reading(folder, () => readdirSync(folder))

/** By its extension, without a look inside. */
export const formatOfFile = (path: string): Format | undefined => formatByExtension(FORMATS, path)

/** Whether a folder with these files is a dataset by their names alone. */
export const marksDataset = (names: readonly string[]): boolean =>
  names.some((name) => FORMATS.some(({ folderFiles }) => folderFiles?.[0] === name.toLowerCase()))

/** Whether the path is of a format that has samples, and never recordings to cut them from. */
export function holdsSamplesOnly(asked: string): boolean {
  if (asked === EXAMPLE_PATH) return true
  const path = absolutePath(asked)
  if (statOf(path).isDirectory()) return marksDataset(namesIn(path))
  const general = formatOfFile(path)
  const format = general && narrowed(general, path, { path })
  return format?.read !== undefined && !format.openRecording
}

function describeFormats(): string {
  const plain = FORMATS.filter(({ description }) => !description).flatMap(({ extensions }) => extensions)
  return [`files in ${plain.join(', ')}`, ...FORMATS.flatMap(({ description }) => description ?? [])].join('; ')
}

/** A stray file beside ones that could be read is not the cause. */
function whyUnreadInside(folder: string, readable: number): string | undefined {
  const names = filesUnder(folder).map((path) => nameFrom(folder, path))
  const why = names.length > 2 * readable ? whyUnreadAmong(names) : undefined
  return why && `the folder has ${why}`
}

function refusal({ path, isFolder }: Probe): string {
  if (isFolder) {
    const inside = namesIn(path).filter((name) => formatOfFile(name) && !isMetadata(name))
    const unread = whyUnread(path) ?? whyUnreadInside(path, inside.length)
    if (unread) return unread
    return inside.length > 0
      ? `the folder has no signals.npy. Choose one of its files: ${listSome(inside)}. If they are recordings, set data.window to the seconds in a sample`
      : `the folder holds no dataset. Foldwise reads ${describeFormats()}`
  }
  if (hasExtension(path, PICKLE_EXTENSIONS)) return `${PICKLE_REFUSAL}. It takes ${describeFormats()}`
  if (formatOfFile(path)) return 'this file is one sample. Choose a folder with a folder for each class, or a manifest'
  return whyUnread(path) ?? `this is not a format that Foldwise reads. It takes ${describeFormats()}`
}

function testSiblingOf(path: string): string | null {
  const name = basename(path).replace(/(?<=^|[_.-])train(?:ing)?(?=(\.\w+)?$)/i, (word) =>
    word.replace('RAIN', 'EST').replace('rain', 'est'),
  )
  const sibling = join(dirname(path), name)
  return sibling !== path && existsSync(sibling) ? sibling : null
}

function refuseIdleOptions(source: FilteredSource, format: Format): void {
  for (const taker of FORMATS.toReversed()) {
    const idle = taker.options?.find((key) => source[key] !== undefined && !format.options?.includes(key))
    if (idle) throw new InputError(`${source.path}: data.${idle} is for ${taker.name}, and this is ${format.name}.`)
  }
}

/** As a.vhdr is for a.eeg. */
function headerBeside(path: string): string | undefined {
  const extensions = FORMATS.flatMap((format) =>
    hasExtension(path, format.companionExtensions ?? []) ? format.extensions : [],
  )
  if (extensions.length === 0) return undefined
  const stem = basename(path, extname(path))
  const header = namesIn(dirname(path)).find(
    (name) => hasExtension(name, extensions) && basename(name, extname(name)) === stem,
  )
  return header && join(dirname(path), header)
}

const dataNamesIn = (folder: string): string[] =>
  namesIn(folder).filter((name) => !/^\.|^(readme|licen[cs]e)|\.rnk$/i.test(name))

/** A file may stand for its header or its folder, and a folder for its only file. */
function pathMeantBy(path: string): string {
  if (!statOf(path).isDirectory()) {
    const header = headerBeside(path)
    if (header) return header
    const name = basename(path).toLowerCase()
    return FORMATS.some(({ folderFiles }) => folderFiles?.includes(name)) ? dirname(path) : path
  }
  const names = dataNamesIn(path)
  return names.length === 1 && formatOfFile(names[0])?.standsAlone ? join(path, names[0]) : path
}

function probeOf(source: FilteredSource): Probe {
  const path = pathMeantBy(absolutePath(source.path))
  const heads = new Map<string, Head>()
  function headOf(table: string): Head {
    const head = heads.get(table) ?? readHead(table, { ...source, isLook: true })
    heads.set(table, head)
    return head
  }
  return { path, isFolder: statOf(path).isDirectory(), source, formats: FORMATS, headOf }
}

function recognise(format: Format, probe: Probe): Recognised | undefined {
  if (format.recognise) return format.recognise(probe)
  const { path, isFolder, source } = probe
  const read = !isFolder && hasExtension(path, format.extensions) ? narrowed(format, path, source)?.read : undefined
  return read && { files: [path, ...(format.companionsOf?.(path, source) ?? [])], read }
}

/** A folder of only train.npz and test.npz, perhaps with val.npz, stands for the first. Data for a trained model must name its file. */
function trainingFileIn({ path, isFolder, source }: Probe): Located | undefined {
  const names = isFolder && !source.like && !('forModel' in source) ? dataNamesIn(path) : []
  const training = names.length <= 3 ? names.find((name) => testSiblingOf(join(path, name))) : undefined
  if (!training || formatOfFile(training)?.family !== 'arrays') return undefined
  const passedOver = names.filter((name) => name !== training)
  const withoutPart = (name: string): string => name.replace(/(train|test|val(id(ation)?)?)(ing)?(?=\.\w+$)/i, '')
  if (passedOver.some((name) => withoutPart(name) !== withoutPart(training))) return undefined
  const own = probeOf({ ...source, path: join(path, training) })
  return formatOfFile(training)?.recognise?.(own) && { ...locateDataset(own.source), passedOver }
}

/** Any study may have a file of such a name, and only its folder tells them apart. */
const SAYS_NOTHING = /^(manifest|labels|data|dataset|index|metadata)$/i

function nameOf({ path, isFolder }: Probe): string {
  if (isFolder) return basename(path)
  const stem = basename(path, extname(path))
  return (SAYS_NOTHING.test(stem) && basename(dirname(path))) || stem
}

export function locateDataset(source: FilteredSource): Located {
  const located = (format: Format, path: string, found: Recognised & { name: string }): Located => ({
    path,
    format,
    kind: format.kind ?? 'signals',
    read: format.read,
    testSibling: testSiblingOf(path),
    ...found,
  })
  if (source.path === EXAMPLE_PATH) return located(exampleFormat, source.path, { name: 'Synthetic example', files: [] })
  const probe = probeOf(source)
  const { path } = probe
  const training = trainingFileIn(probe)
  if (training) return training
  for (const format of FORMATS) {
    const found = recognise(format, probe)
    if (!found) continue
    refuseIdleOptions(source, format)
    return located(format, path, { ...found, name: found.name ?? nameOf(probe) })
  }
  throw new InputError(`${path}: ${refusal(probe)}.`)
}
