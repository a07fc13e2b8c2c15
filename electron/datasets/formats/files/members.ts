// Which of a folder's files are its data, and which only lie beside them.
import { closeSync } from 'node:fs'
import { extname } from 'node:path'
import { groupBy } from '#shared/arrays'
import { openFile, readAt } from '../../../files/disk'
import { isAlwaysRecording, isMember, narrowed, type Format, type Probe } from '../format'
import { memberFormatOf } from './entry'

export interface Member {
  path: string
  format: Format
}

const SAMPLES = 'samples'
/** Of families with as many files, the earlier is the data. Any other comes before these. */
const LAST_FAMILIES = [SAMPLES, 'arrays', 'pictures']

function familyOf({ format }: Member): string {
  if (format.family) return format.family
  if (isAlwaysRecording(format)) return 'recordings'
  return format.readTrials ? 'trials' : SAMPLES
}

/** Tables and arrays that are one sample each, which only a class folder or a manifest makes into a dataset. */
export const isPlainSample = (member: Member): boolean => familyOf(member) === SAMPLES

const stemOf = ({ path }: Member): string => path.slice(0, -extname(path).length)
/** A few boxes of a detector are numbers too, but shorter than any signal worth a plot. */
const FEWEST_SIGNAL_BYTES = 512

function isCaption({ path }: Member): boolean {
  if (!/\.txt$/i.test(path)) return false
  const { descriptor } = openFile(path)
  const head = Buffer.alloc(FEWEST_SIGNAL_BYTES)
  try {
    return (
      readAt(descriptor, head, 0) < head.length || head.toString('latin1').replace(/\D/g, '').length < head.length / 3
    )
  } finally {
    closeSync(descriptor)
  }
}

/** Words or boxes in a .txt with the name of a picture or a clip describe that. */
function withoutCaptions(members: readonly Member[]): Member[] {
  const described = new Set(members.filter((member) => !isPlainSample(member)).map(stemOf))
  return members.filter((member) => !described.has(stemOf(member)) || !isCaption(member))
}

/** As a.png and a_spectrum.png are of a.csv. */
function withoutPlots(members: readonly Member[]): Member[] {
  const plotted = new Set(members.filter(isPlainSample).map(stemOf))
  const isPlot = (member: Member): boolean =>
    familyOf(member) === 'pictures' &&
    [stemOf(member), stemOf(member).replace(/[-_ .]\p{L}+$/u, '')].some((stem) => plotted.has(stem))
  return members.filter((member) => !isPlot(member))
}

function largestFamily(members: readonly Member[]): Member[] {
  // Beside recordings in a format of their own, tables are notes, and pictures show the electrodes.
  const hasRecordings = members.some((member) => familyOf(member) === 'recordings')
  const families = [...groupBy(members, familyOf)].filter(([name]) => !hasRecordings || !LAST_FAMILIES.includes(name))
  const ranked = families.sort(
    ([name, own], [otherName, other]) =>
      other.length - own.length || LAST_FAMILIES.indexOf(name) - LAST_FAMILIES.indexOf(otherName),
  )
  return ranked.at(0)?.[1] ?? []
}

/** Where each file was also exported to another format, the usual format is read. */
function withoutExports(members: readonly Member[]): Member[] {
  if (members.some(({ format }) => format.family === 'pictures')) return [...members]
  const extensionOf = ({ path }: Member): string => extname(path).toLowerCase()
  const byExtension = groupBy(members, extensionOf)
  const countOf = (member: Member): number => byExtension.get(extensionOf(member))?.length ?? 0
  return [...groupBy(members, stemOf).values()].map((twins) => twins.sort((a, b) => countOf(b) - countOf(a))[0])
}

/** Undefined for a file that holds no samples or recordings. */
export function memberOf(path: string, { formats, source }: Probe): Member | undefined {
  const general = memberFormatOf(formats, path)
  const format = general && narrowed(general, path, source)
  return format && isMember(format) ? { path, format } : undefined
}

export const companionsOf = (path: string, { formats, source }: Probe): string[] =>
  memberFormatOf(formats, path)?.companionsOf?.(path, source) ?? []

export function membersAmong(paths: readonly string[], probe: Probe): Member[] {
  const companions = new Set(paths.flatMap((path) => companionsOf(path, probe)))
  const members = paths.flatMap((path) => (companions.has(path) ? [] : (memberOf(path, probe) ?? [])))
  return withoutExports(largestFamily(withoutPlots(withoutCaptions(members))))
}
