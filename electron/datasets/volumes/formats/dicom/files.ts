// Finds DICOM files, which may have any name.
import { closeSync, readdirSync, realpathSync, statSync } from 'node:fs'
import { extname, join } from 'node:path'
import { openFile, readAt, reading } from '#electron/files/disk'
import { groupBy } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { compareNames } from '../../../names'
import { DICOM_LIMITS } from './limits'

export const DICOM_EXTENSIONS = ['.dcm', '.dicom', '.ima']
export const PREAMBLE_BYTES = 132

/** Of files with one extension in a folder. */
const SNIFFED = 8
/** A tree is given up once this many of its folders have had no DICOM file. */
const BARREN_FOLDERS = 200

export const hasDicomExtension = (path: string): boolean => DICOM_EXTENSIONS.includes(extname(path).toLowerCase())

export const hasPreamble = (head: Buffer): boolean => head.toString('latin1', 128, PREAMBLE_BYTES) === 'DICM'

/** Old archives start with the first element, of group 2 or 8, whose value is short. */
export function startsBare(head: Buffer): boolean {
  if (head.length < PREAMBLE_BYTES || ![2, 8].includes(head.readUInt16LE()) || head.readUInt16LE(2) > 0x18) return false
  return (
    /^(UL|OB|CS|UI|DA|TM)$/.test(head.toString('latin1', 4, 6)) ||
    (head.readUInt32LE(4) <= 128 && head[4] % 2 === 0 && head[4] > 0)
  )
}

/** By its extension or, failing that, its first bytes. */
export function isDicomFile(path: string): boolean {
  if (hasDicomExtension(path)) return true
  try {
    const { descriptor } = openFile(path)
    try {
      const buffer = Buffer.alloc(PREAMBLE_BYTES)
      const head = buffer.subarray(0, readAt(descriptor, buffer, 0))
      return hasPreamble(head) || startsBare(head)
    } finally {
      closeSync(descriptor)
    }
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

export interface Tree {
  /** Files that are named as the DICOM files beside them are. A few may prove to be something else. */
  dicom: string[]
  others: string[]
}

/** Names such as IM1, IM.001 and 1.2.840.7 count as having none. */
const extensionOf = (path: string): string => /\.[a-z]\w{0,5}$/i.exec(path)?.[0].toLowerCase() ?? ''

function holdDicom(paths: readonly string[]): boolean {
  const step = Math.ceil(paths.length / (extensionOf(paths[0]) ? 1 : SNIFFED))
  return paths.some((path, index) => index % step === 0 && isDicomFile(path))
}

/** Opens only a few files of each folder. */
export function treeUnder(root: string): Tree {
  const tree: Tree = { dicom: [], others: [] }
  const seen = new Set<string>()
  function visit(folder: string, depth: number): void {
    if (tree.dicom.length === 0 && seen.size >= BARREN_FOLDERS) return
    const real = reading(folder, () => realpathSync.native(folder))
    if (seen.has(real)) return
    seen.add(real)
    const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true }))
      .filter(({ name }) => !/^\.|^__MACOSX$|^lost\+found$/.test(name))
      .map((entry) => {
        const path = join(folder, entry.name)
        const target = entry.isSymbolicLink() ? reading(path, () => statSync(path, { throwIfNoEntry: false })) : entry
        return { path, isFolder: target?.isDirectory() ?? false }
      })
    const files = entries.flatMap(({ path, isFolder }) => (isFolder ? [] : path))
    for (const alike of groupBy(files, extensionOf).values()) {
      if (holdDicom(alike)) for (const path of alike.sort(compareNames)) tree.dicom.push(path)
      else for (const path of alike) tree.others.push(path)
    }
    if (tree.dicom.length > DICOM_LIMITS.files) {
      throw new InputError(`${root}: a dataset may have up to ${formatCount(DICOM_LIMITS.files)} DICOM files.`)
    }
    const folders = entries.flatMap(({ path, isFolder }) => (isFolder && depth < DICOM_LIMITS.depth ? path : []))
    for (const path of folders.sort(compareNames)) visit(path, depth + 1)
  }
  visit(root, 0)
  return tree
}
