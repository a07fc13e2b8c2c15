// BIDS's file names, such as sub-01_ses-2_task-rest_eeg.edf.
import { basename } from 'node:path'

export interface BidsName {
  entities: Map<string, string>
  /** What the file holds: eeg, events, channels. */
  suffix: string
  /** In lower case, with the dot. */
  extension: string
}

const NAME = /^((?:[a-z]+-[^_.]+_)*)([a-z\d]+)(\..+)$/i
const RECORDED = ['eeg', 'ieeg', 'emg', 'meg', 'nirs']

export function parseName(path: string): BidsName | undefined {
  const [, pairs = '', suffix, extension = '']: (string | undefined)[] = NAME.exec(basename(path)) ?? []
  if (suffix === undefined) return undefined
  const entities = Array.from(
    pairs.matchAll(/([a-z]+)-([^_]+)_/gi),
    ([, key, value]) => [key.toLowerCase(), value] as const,
  )
  return { entities: new Map(entities), suffix: suffix.toLowerCase(), extension: extension.toLowerCase() }
}

/** Undefined unless it is named as a subject's recording is. */
export function recordingName(path: string): BidsName | undefined {
  const name = parseName(path)
  return name?.entities.has('sub') && RECORDED.includes(name.suffix) ? name : undefined
}

export const isSubjectFolder = (name: string): boolean => /^sub-[^_.]+$/i.test(name)

/** What describes a study, and is never missed among its data. */
export function isMetadata(path: string): boolean {
  if (
    /^(dataset_description\.json|participants\.(tsv|json)|(readme|changes|licen[cs]e|citation)(\.\w+)?)$/i.test(
      basename(path),
    )
  ) {
    return true
  }
  const name = parseName(path)
  if (!name?.entities.has('sub') && !name?.entities.has('task')) return false
  return name.extension === '.json' || /^(channels|electrodes|scans|sessions)$/.test(name.suffix)
}
