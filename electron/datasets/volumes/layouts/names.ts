// What the names of files and folders say of their part in a dataset.
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { reading } from '../../../files/disk'
import { compareNames } from '../../names'
import { isPicture, volumeExtension } from '../formats'
import { hasDicomExtension } from '../formats/dicom/files'

export const FOLDERS = {
  images: /^(images?|imgs?|raws?|volumes?)(tr)?$/i,
  masks: /^(labels?|masks?|segmentations?|gt)(tr)?$/i,
  weights: /^weights?$/i,
}
export const SUFFIXES = {
  images: /[-_.](image|img|raw)$/i,
  masks: /[-_.](segm?|segmentation|masks?|labels?|gt)$/i,
  weights: /[-_.]weights?$/i,
}

/** In a file of its own, which DICOM seldom is. */
export const isVolume = (path: string): boolean => volumeExtension(path) !== undefined && !hasDicomExtension(path)
export const isPngOrJpeg = (path: string): boolean => /\.(png|jpe?g)$/i.test(path)
export const withoutExtension = (path: string): string =>
  path.slice(0, path.length - (volumeExtension(path)?.length ?? 0))
export const stemOf = (path: string): string => withoutExtension(basename(path))

/** Pictures that lie among volumes of other formats are previews. */
export function volumesAmong(paths: readonly string[]): string[] {
  const all = paths.filter(isVolume)
  const others = all.filter((path) => !isPngOrJpeg(path))
  return others.length > 0 && !isPicture(others[0]) ? others : all
}

export const pathsIn = (folder: string): string[] =>
  reading(folder, () => readdirSync(folder))
    .filter((name) => !name.startsWith('.'))
    .sort(compareNames)
    .map((name) => join(folder, name))
