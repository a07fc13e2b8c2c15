// A tree of TensorBoard's folders as logs, one for each run.
import { readdirSync } from 'node:fs'
import { basename, dirname, join, relative, sep } from 'node:path'
import { InputError } from '#shared/errors'
import { formatCount, listSome } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { compareNames } from '../datasets/names'
import { reading, statOf } from '../files/disk'
import { reportProgress } from '../process/progress'
import { readEventFile } from './event-file'
import { Log, type ImportedLog } from './log'

const MOST_FOLDERS = 100_000
/** Keras, among others, splits one run over folders with these names. */
const PART_OF_A_RUN = /^(train|training|val|valid|validation|eval|test)$/i

export const isEventFile = (path: string): boolean =>
  basename(path).includes('tfevents') && !path.endsWith('.profile-empty')

interface Source {
  file: string
  /** What goes before its tags. */
  prefix: string
}

/** Reads no further than the first. */
function hasScalars(file: string): boolean {
  let count = 0
  readEventFile(file, { scalar: () => count++, restart: () => undefined, other: () => undefined }, () => count > 0)
  return count > 0
}

/** By the run's folder. Folders under one that has scalars are parts of it, as PyTorch's `add_scalars` makes them. */
function findRuns(root: string): Map<string, Source[]> {
  const runs = new Map<string, Source[]>()
  let visited = 0
  function visit(folder: string, run: string | undefined): void {
    if (++visited > MOST_FOLDERS) {
      throw new InputError(`${root} has more than ${formatCount(MOST_FOLDERS)} folders. Name the one with the logs.`)
    }
    const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true })).sort((a, b) =>
      compareNames(a.name, b.name),
    )
    const files = entries.filter(
      (entry) => !entry.isDirectory() && !entry.name.startsWith('.') && isEventFile(entry.name),
    )
    const isPart = folder !== root && PART_OF_A_RUN.test(basename(folder))
    const ofFiles = isPart ? dirname(folder) : folder
    const own = run ?? (files.length > 0 ? ofFiles : undefined)
    if (own !== undefined && files.length > 0) {
      const prefix = folder === own ? '' : `${relative(own, folder).replaceAll(sep, '/')}/`
      runs.set(own, [...(runs.get(own) ?? []), ...files.map(({ name }) => ({ file: join(folder, name), prefix }))])
    }
    if (runs.size > LIMITS.importedRuns) {
      throw new InputError(
        `${root} has more than ${formatCount(LIMITS.importedRuns)} runs. Import its folders one by one.`,
      )
    }
    // A writer that was opened on a parent folder and never used must not make one run of all that is under it.
    const takesIn =
      run !== undefined ||
      (entries.some((entry) => entry.isDirectory()) && files.some(({ name }) => hasScalars(join(folder, name))))
    for (const entry of entries) {
      if (entry.isDirectory() && !entry.name.startsWith('.')) visit(join(folder, entry.name), takesIn ? own : undefined)
    }
  }
  visit(root, undefined)
  return runs
}

function readRun(log: Log, sources: readonly Source[], others: Set<string>): void {
  const prefixes = new Map<string, string>()
  for (const { file, prefix } of sources) {
    const fault = readEventFile(file, {
      scalar(tag, step, time, value) {
        prefixes.set(prefix + tag, prefix)
        log.add(prefix + tag, step, time, value, () => file)
      },
      restart: (step) => log.cut(step, (name) => prefixes.get(name) === prefix),
      other: (tag) => others.size < LIMITS.importedSeries && others.add(tag.slice(0, 100)),
    })
    if (fault) log.warnings.push({ code: 'log-damaged', message: `${file} is read only in part: ${fault}.` })
  }
}

/** Appends all points to the open file. A folder with no scalars is passed over, with a note. */
export function readEventLogs(path: string, descriptor: number): { logs: ImportedLog[]; notes: string[] } {
  const isFolder = statOf(path).isDirectory()
  const runs = isFolder ? findRuns(path) : new Map([[path, [{ file: path, prefix: '' }]]])
  if (runs.size === 0) {
    throw new InputError(
      `${path}: there are no TensorBoard event files in this folder. To import a CSV log, name the file itself.`,
    )
  }
  const budget = { points: LIMITS.importedPoints }
  const logs: ImportedLog[] = []
  const notes: string[] = []
  for (const [done, [source, sources]] of [...runs].entries()) {
    reportProgress('Reading the logs', done / runs.size)
    const log = new Log(source, budget)
    const others = new Set<string>()
    readRun(log, sources, others)
    const tags = listSome([...others])
    if (log.isEmpty) {
      const faults = log.warnings.map(({ message }) => ` ${message}`).join('')
      notes.push(
        `${source} has no scalars${tags && `, only other summaries (${tags})`}, so there are no curves to import.${faults}`,
      )
      continue
    }
    if (tags) log.warnings.push({ code: 'log-others', message: `Only scalars are imported. These are not: ${tags}.` })
    const name = isFolder ? relative(dirname(path), source).replaceAll(sep, '/') : basename(dirname(path))
    logs.push(log.finish(name, undefined, descriptor))
  }
  if (logs.length === 0) throw new InputError(notes.slice(0, 5).join('\n'))
  return { logs, notes }
}
