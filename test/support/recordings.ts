// Opens recordings as conversion does, for tests of their formats.
import { join } from 'node:path'
import { formatOfFile } from '#electron/datasets/formats/index'
import { convert } from './convert'
import { folderWith } from './data'
import { scratch } from './setting'

/** With `rows`: the values of each channel, the stretches one after the other. */
export function openRecording(path, options = {}) {
  const recording = formatOfFile(path).openRecording(path, { path, scratch: scratch(), ...options })
  const rows = recording.channels.map((_, channel) => recording.stretches.flatMap(({ read }) => [...read(channel)]))
  return { ...recording, rows }
}

/** The first of the files is the one that is opened. */
export const pathAmong = (files) => join(folderWith(files), Object.keys(files)[0])
export const opened = (files, options) => openRecording(pathAmong(files), options)
export const converted = (files, options) => convert(pathAmong(files), options)

export const spansOf = ({ stretches }) => stretches.map(({ start, seconds }) => [start, seconds])
export const eventsOf = (annotations) => annotations.map(({ onset, label }) => [onset, label])
export const countsOf = ({ classes }) => Object.fromEntries(classes.map(({ name, count }) => [name, count]))
/** All that is said of a dataset. */
export const wordsOf = ({ notes, warnings }) => [...notes, ...warnings.map(({ message }) => message)].join('\n')
