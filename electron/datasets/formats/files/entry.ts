// One file of a dataset that has many.
import { relative, sep } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount } from '#shared/format'
import { LIMITS } from '#shared/limits'
import type { RoleEntry } from '#shared/samples/roles'
import type { Cell } from '../../attributes/cell'
import type { Annotation, Recording } from '../../recordings/recording'
import type { Sidecars } from '../bids/sidecars'
import { hasExtension, isMember, type Format } from '../format'
import type { Source } from '../reader'
import type { LabelFindings } from '../tables/label-columns'

export interface AnnotationFile {
  path: string
  format: Format
  read(recordingStartsAt: number | undefined, source: Partial<Source>): Annotation[]
}

export interface Entry {
  path: string
  format: Format
  /** From the dataset's folder, with forward slashes. */
  name: string
  subject?: string
  session?: string
  /** Its other cells in a manifest, and the other parts of its path. */
  cells?: Cell[]
  /** From a manifest, which overrules the file's own annotations. */
  label?: string
  /** What is to give `label`, if no manifest does. */
  labelledBy?: string
  /** The folder that would be its class. */
  folder?: string
  annotations?: AnnotationFile
  bids?: Sidecars
  /** Adds what other files say of its recording. */
  describe?: (recording: Recording) => Recording
}

export interface Listing {
  entries: Entry[]
  manifest?: string
  /** Names of files that are not read. */
  others: string[]
  /** Of the manifest's columns. */
  roles?: RoleEntry[]
  inManifest?: Source['inManifest']
  labelFindings?: LabelFindings
  /** Of a manifest without a label column: those that could be it. */
  spareColumns?: { name: string; values: Set<string> }[]
}

export const nameFrom = (folder: string, path: string): string => relative(folder, path).replaceAll(sep, '/')

export function checkCount(path: string, count: number): void {
  if (count > LIMITS.files) {
    throw new InputError(`${path}: a dataset may have up to ${formatCount(LIMITS.files)} files.`)
  }
}

const mayBeMember = (format: Format): boolean => isMember(format) || format.narrow !== undefined

/** Undefined unless files of its extension can be samples or recordings. */
export const memberFormatOf = (formats: readonly Format[], path: string): Format | undefined =>
  formats.find((format) => mayBeMember(format) && hasExtension(path, format.extensions)) ??
  formats.find((format) => format.isOwnFile?.(path))

/** For a message. */
export const memberExtensions = (formats: readonly Format[]): string =>
  formats.flatMap((format) => (mayBeMember(format) ? format.extensions : [])).join(', ')
