// What an entry of the table of formats says. It needs a name, its extensions, and one or more of the ways to read.
import { extname } from 'node:path'
import type { ReadOption } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import type { RoleEntry } from '#shared/samples/roles'
import type { Head } from '../../files/table'
import type { Annotation, Recording } from '../recordings/recording'
import type { Units } from '../recordings/units'
import type { FilteredSource, Findings, RawSample, Source } from './reader'

export type ReadSamples = (source: Source, findings: Findings) => Iterable<RawSample>

/** A path that is to be recognised. */
export interface Probe {
  /** Absolute. */
  path: string
  isFolder: boolean
  source: FilteredSource
  /** The whole table, for a format that lists files of the others. */
  formats: readonly Format[]
  /** The first rows of a table, which are read once however many formats ask. */
  headOf: (path: string) => Head
}

export interface Recognised {
  /** All that would be read. A change to any has the dataset read again. */
  files: string[]
  /** Of the dataset. By default the file's, without its extension. */
  name?: string
  /** Reads with what recognising has found out. By default the format's own. */
  read?: ReadSamples
  /** For a dataset of several files: the settings that apply to these. By default the format's own. */
  settings?: readonly ReadOption[]
}

/** What the files of one dataset share while they are read in turn. */
export interface SampleContext {
  source: Source
  findings: Findings
  notes: Set<string>
  units: Units
  /** What the folder or the manifest says, which overrules the file. */
  given: Pick<RawSample, 'label' | 'group'>
  /** Adds what other files say of this one's channels. */
  describe?: (recording: Recording) => Recording
}

export type FileSample = Pick<RawSample, 'values' | 'channels' | 'image' | 'rate' | 'cells' | 'problem'> &
  Partial<Pick<RawSample, 'label' | 'group'>>

/** One of a file's many samples. A `span` is in seconds, in the recording that the file was cut from. */
export type Trial = FileSample & Partial<Pick<RawSample, 'session' | 'span' | 'place'>>

/** One of a dataset's files. `name` starts at the dataset's folder, and `label` or else `folder` is its class. */
export interface Surveyed {
  path: string
  name: string
  label?: string
  folder?: string
}

export interface Format {
  /** As `inspect` and messages show it. */
  name: string
  /** In lower case, with the dot. */
  extensions: readonly string[]
  /** By default signals. The other kinds are only recognised here, and have a conversion of their own. */
  kind?: DatasetKind

  /** This file has a label of its own, which overrules its folder's name. */
  hasLabels?: boolean
  /** Of a folder's files, only those of one family are read. By default that is by the ways in which they are read. */
  family?: string

  /** Reads a file that is a whole dataset. */
  read?: ReadSamples
  /** Reads a file that is one sample, in a folder or a manifest. */
  readSample?: (path: string, context: SampleContext) => FileSample
  /** Reads a file of many samples, such as one subject's epochs, in a folder or a manifest. */
  readTrials?: (path: string, context: SampleContext) => Iterable<Trial>
  /** Opens a file that is a continuous recording: alone, in a folder or in a manifest. */
  openRecording?: (path: string, source: Source) => Recording
  /** Reads a file that annotates a recording, which starts at `startsAt` seconds since 1970 if that is known. */
  readAnnotations?: (path: string, startsAt: number | undefined, source: Partial<Source>) => Annotation[]

  /** Where the extension does not settle it. Undefined if the path is not of this format. */
  recognise?: (probe: Probe) => Recognised | undefined
  /**
   * Where files of one extension hold different things, as a .set holds a recording or epochs: the ways in which this one is
   * read, which replace the format's own. Undefined if it is no data, as a file of settings beside the recordings is not.
   */
  narrow?: (path: string, source: FilteredSource) => Format | undefined
  /** Whether a file whose extension is no format's is of this one. */
  isOwnFile?: (path: string) => boolean
  /** Whether the file says whom it is of, so that no subject is to be guessed from its path. */
  namesSubject?: (path: string) => boolean
  /** The other files that are read with this one, such as a header's data and markers. They are no members themselves. */
  companionsOf?: (path: string, source: FilteredSource) => string[]
  /** Of such files. Naming one stands for the file of the same name that has the format's own extension. */
  companionExtensions?: readonly string[]
  /** For the list of what Foldwise reads, where the extensions do not say it. */
  description?: string
  /** The settings that it takes, and that are refused for formats which do not list them. */
  options?: readonly ReadOption[]
  /** Those that a form offers for its files, besides the ones for all data of its kind and for all recordings. */
  settings?: readonly ReadOption[]
  /** Files that make their folder a dataset, the indispensable one first. Naming any stands for the folder. */
  folderFiles?: readonly string[]
  /** A folder with one such file, and no other data, stands for that file. */
  standsAlone?: boolean
  /** Whether a file that is named like annotations has no signals. By default it is taken to have none. */
  hasOnlyAnnotations?: (path: string) => boolean
  /** Looks at all of a dataset's files of this format before any is read, and gives what they are then read with. */
  survey?: (files: readonly Surveyed[], source: Source, findings: Findings) => Partial<Source>
  /** For files with columns, of which some may be no signal: the roles that all of them are then read by. */
  surveyColumns?: (paths: readonly string[], source: Source, hasSubjects: boolean) => RoleEntry[]
}

export const hasExtension = (path: string, extensions: readonly string[]): boolean =>
  extensions.includes(extname(path).toLowerCase())

export const formatByExtension = (formats: readonly Format[], path: string): Format | undefined =>
  formats.find(({ extensions }) => hasExtension(path, extensions))

/** Its files cannot be read without `data.window`. */
export const isAlwaysRecording = (format?: Format): boolean =>
  format?.openRecording !== undefined && !format.readSample && !format.readTrials

/** Its files can be listed in a folder or a manifest. */
export const isMember = ({ readSample, readTrials, openRecording }: Format): boolean =>
  (readSample ?? readTrials ?? openRecording) !== undefined

const OF_RECORDINGS = ['window', 'stride', 'offset', 'pick', 'ignore', 'label'] as const

/** A file that could be a recording is first asked only for the window, which makes it one. */
export function settingsOf(format: Format, { window }: FilteredSource): ReadOption[] {
  const own = format.settings ?? []
  if (!format.openRecording) return [...own]
  return window !== undefined || isAlwaysRecording(format) ? [...own, ...OF_RECORDINGS] : [...own, 'window']
}

export const narrowed = (format: Format, path: string, source: FilteredSource): Format | undefined =>
  format.narrow ? format.narrow(path, source) : format
