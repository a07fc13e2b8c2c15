// Pairs the masks in a tree of DICOM files with the folder, or the file, that each is named after or lies in.
import { basename, dirname, join, relative, sep } from 'node:path'
import { groupBy } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { listSome } from '#shared/format'
import type { Tree } from '../formats/dicom/files'
import { FOLDERS, isPngOrJpeg, isVolume, stemOf, SUFFIXES } from './names'

const PARTS = ['masks', 'weights'] as const
type Part = (typeof PARTS)[number]

/** A file, or a folder of slices, whose path says that it is a mask or a weight map. */
export interface Marked {
  path: string
  part: Part
  /** The name of its image, if it has one. */
  key: string
}

export const keyOf = (name: string, part: keyof typeof SUFFIXES): string =>
  stemOf(name).replace(SUFFIXES[part], '').toLowerCase()

const isMaskFolder = (name: string, part: Part): boolean =>
  FOLDERS[part].test(name) || (part === 'masks' && /^segs?$/i.test(name))

/** By the first part of its path that says so. */
function markOf(root: string, path: string, isSlice: boolean): Marked | undefined {
  const names = relative(root, path).split(sep)
  const upTo = (index: number): string => (isSlice ? join(root, ...names.slice(0, index + 1)) : path)
  for (const [index, name] of names.entries()) {
    for (const part of PARTS) {
      if (SUFFIXES[part].test(stemOf(name))) return { path: upTo(index), part, key: keyOf(name, part) }
      if (!isMaskFolder(stemOf(name), part)) continue
      // In a patient's folder it holds the slices of one mask, and in the dataset's the masks of many.
      const isOneMask = index === names.length - 1 || (isSlice && index > 0 && index === names.length - 2)
      return isOneMask
        ? { path: upTo(index), part, key: '' }
        : { path: upTo(index + 1), part, key: keyOf(names[index + 1], part) }
    }
  }
  return undefined
}

export function splitTree(root: string, { dicom, others }: Tree): { images: string[]; marked: Marked[] } {
  const images: string[] = []
  const marked = new Map<string, Marked>()
  for (const path of dicom) {
    const mark = markOf(root, path, true)
    if (mark) marked.set(mark.path, mark)
    else images.push(path)
  }
  for (const path of others.filter(isVolume)) {
    const mark = markOf(root, path, false)
    if (mark) marked.set(mark.path, mark)
  }
  return { images, marked: [...marked.values()] }
}

/** The path itself, and then each folder above it, as far as the root. */
export function* upFrom(path: string, root: string): Generator<string> {
  for (let own = path; own.length >= root.length; own = dirname(own)) {
    yield own
    if (own === root) return
  }
}

export type Owned = Partial<Record<Part, string>>

/** By the file or folder that holds the image. */
export function ownersOf(
  root: string,
  images: readonly string[],
  marked: readonly Marked[],
): { owners: Map<string, Owned>; strays: string[] } {
  const files = new Set(images)
  const holders = new Set(marked.length > 0 ? images.flatMap((path) => [...upFrom(path, root)]) : [])
  const byKey = groupBy(holders, (path) => keyOf(basename(path), 'images'))
  const nearestHolder = (path: string): string =>
    [...upFrom(dirname(path), root)].find((own) => holders.has(own)) ?? root

  function namesake({ path, key }: Marked): string | undefined {
    const around = nearestHolder(path)
    const near = (byKey.get(key) ?? []).filter(
      (holder) => (holder + sep).startsWith(around + sep) && (files.has(holder) || !isPngOrJpeg(path)),
    )
    const depthOf = (holder: string): number => holder.split(sep).length
    const [first, second] = near.sort((a, b) => depthOf(a) - depthOf(b)) as (string | undefined)[]
    return first && second && depthOf(first) === depthOf(second) ? undefined : first
  }

  const named = marked.map((mark) => ({ ...mark, holder: namesake(mark) }))
  const aboveNamed = new Set(named.flatMap(({ holder }) => (holder ? [...upFrom(holder, root)] : [])))
  const owners = new Map<string, Owned>()
  const strays: string[] = []
  for (const { path, part, holder: own } of named) {
    const holder = own ?? nearestHolder(path)
    const owned = owners.get(holder) ?? {}
    if (!own && (aboveNamed.has(holder) || isPngOrJpeg(path))) strays.push(path)
    else if (owned[part] === undefined) owners.set(holder, { ...owned, [part]: path })
    else {
      const rivals = listSome([owned[part], path].map((rival) => relative(root, rival)))
      throw new InputError(
        `${holder}: ${rivals} could each belong to its DICOM series. Keep one for each series, named as its folder is, or list them in a manifest.`,
      )
    }
  }
  return { owners, strays }
}
