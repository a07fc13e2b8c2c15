// Finds the files that describe a BIDS recording, beside it or inherited from a folder above.
import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { groupBy } from '#shared/arrays'
import { reading } from '../../../files/disk'
import { isSubjectFolder, parseName, recordingName, type BidsName } from './names'

export interface Sidecars {
  name: BidsName
  /** Of a table, the nearest applies. */
  events?: string
  channels?: string
  electrodes?: string
  sessions?: string
  participants?: string
  /** All of them apply, and the later overrule the earlier. */
  descriptions: string[]
}

/** A subject, a session and a kind of data. */
const DEEPEST = 3

/** From the study's own folder down to the recording's. Outside a study, only the recording's. */
function levelsOf(path: string): string[] {
  const levels = [dirname(path)]
  while (levels.length < DEEPEST && !isSubjectFolder(basename(levels[0]))) levels.unshift(dirname(levels[0]))
  return isSubjectFolder(basename(levels[0])) ? [dirname(levels[0]), ...levels] : [dirname(path)]
}

type Named = BidsName & { path: string }
type BySubject = Map<string | undefined, Named[]>

/** One folder may hold the files of thousands of subjects. */
function listBySubject(folder: string): BySubject {
  const named = reading(folder, () => readdirSync(folder))
    .sort()
    .flatMap((file) => {
      const name = parseName(file)
      return name ? { ...name, path: join(folder, file) } : []
    })
  return groupBy(named, ({ entities }) => entities.get('sub'))
}

/** Lists each folder once. */
export function sidecarFinder(): (path: string) => Sidecars | undefined {
  const listed = new Map<string, BySubject>()
  function namedIn(folder: string, subject: string | undefined): Named[] {
    const found = listed.get(folder) ?? listBySubject(folder)
    listed.set(folder, found)
    return [undefined, subject].flatMap((own) => found.get(own) ?? []).sort((a, b) => a.entities.size - b.entities.size)
  }

  return (path) => {
    const name = recordingName(path)
    if (!name) return undefined
    // Electrodes are placed in a space, which a recording does not name.
    const applies = ({ entities }: BidsName): boolean =>
      [...entities].every(([key, value]) => key === 'space' || name.entities.get(key) === value)
    const levels = levelsOf(path)
    const applying = levels.flatMap((folder) => namedIn(folder, name.entities.get('sub')).filter(applies))
    const all = (suffix: string, extension: string): string[] =>
      applying.flatMap((own) => (own.suffix === suffix && own.extension === extension ? own.path : []))
    const table = (suffix: string): string | undefined => all(suffix, '.tsv').at(-1)
    return {
      name,
      events: table('events'),
      channels: table('channels'),
      electrodes: table('electrodes'),
      sessions: table('sessions'),
      participants: table('participants'),
      descriptions: all(name.suffix, '.json'),
    }
  }
}

export const filesOf = ({ events, channels, electrodes, sessions, participants, descriptions }: Sidecars): string[] =>
  [events, channels, electrodes, sessions, participants, ...descriptions].filter((path) => path !== undefined)

/** Its other folders hold derivatives, stimuli, code and the files before their conversion. */
export const isStudyFolder = (folder: string, names: readonly string[]): boolean =>
  names.some(isSubjectFolder) && (existsSync(join(folder, 'dataset_description.json')) || names.includes('derivatives'))
