// Finds the file that annotates a recording.
import { readdirSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { ANNOTATION_SUFFIX } from '#shared/prediction/events'
import { hasExtension, type Format } from '../format'
import { csvFormat } from '../tables/delimited'
import type { AnnotationFile } from './entry'

const stemOf = (path: string): string => basename(path, extname(path)).toLowerCase()

const annotatingFormatOf = (formats: readonly Format[], path: string): Format | undefined =>
  formats.find((format) => format.readAnnotations !== undefined && hasExtension(path, format.extensions))

const isNamedAsAnnotations = (formats: readonly Format[], path: string): boolean =>
  ANNOTATION_SUFFIX.test(stemOf(path)) && annotatingFormatOf(formats, path) !== undefined

export const isAnnotationFile = (formats: readonly Format[], path: string): boolean =>
  isNamedAsAnnotations(formats, path) && (annotatingFormatOf(formats, path)?.hasOnlyAnnotations?.(path) ?? true)

/** A file of an unknown extension is taken for a table. */
export function annotationFile(formats: readonly Format[], path: string | undefined): AnnotationFile | undefined {
  if (path === undefined) return undefined
  const format = annotatingFormatOf(formats, path) ?? csvFormat
  return { path, format, read: (startsAt, source) => format.readAnnotations?.(path, startsAt, source) ?? [] }
}

/** From a recording to the first file that annotates it. */
type Finder = (path: string) => string | undefined

/** x_events.tsv goes with x.edf and x_eeg.edf, and Sleep-EDF's SC4001EC-Hypnogram.edf with SC4001E0-PSG.edf. */
export function annotationFinder(candidates: readonly string[]): Finder {
  const keyOf = (path: string, kind: 'stem' | 'night', name: string): string =>
    JSON.stringify([dirname(path), kind, name])
  const places = new Map<string, number>()
  candidates.forEach((candidate, place) => {
    const own = stemOf(candidate).replace(ANNOTATION_SUFFIX, '')
    const keys = [keyOf(candidate, 'stem', own)]
    if (/^s[ct]\d{4}\w\w$/.test(own)) keys.push(keyOf(candidate, 'night', own.slice(0, -1)))
    for (const key of keys) if (!places.has(key)) places.set(key, place)
  })
  return (path) => {
    if (candidates.length === 0) return undefined
    const stem = stemOf(path)
    const short = stem.replace(/[-_](psg|eeg|ieeg|emg|ecg|physio)$/, '')
    const keys = [keyOf(path, 'stem', stem), keyOf(path, 'stem', short), keyOf(path, 'night', short.slice(0, -1))]
    return candidates.at(Math.min(...keys.map((key) => places.get(key) ?? candidates.length)))
  }
}

/** Finds the annotations beside a recording, and lists each folder once. */
export function besideFinder(formats: readonly Format[]): Finder {
  const known = new Map<string, Finder>()
  return (path) => {
    const folder = dirname(path)
    const find =
      known.get(folder) ??
      annotationFinder(
        readdirSync(folder).flatMap((name) => (isNamedAsAnnotations(formats, name) ? join(folder, name) : [])),
      )
    known.set(folder, find)
    return find(path)
  }
}
