// Which column of a table names files, and where those are. Archives often leave out the extension or the folder.
import { existsSync, readdirSync, statSync, type Dirent } from 'node:fs'
import { dirname, extname, join, resolve, sep } from 'node:path'
import { LIMITS } from '#shared/limits'
import { expandHome } from '../../../files/disk'
import { looksNumeric, TABLE_EXTENSIONS } from '../../../files/table'
import { memberFormatOf } from '../files/entry'
import { hasExtension, type Format } from '../format'
import { toNumber } from './header'
import { namesOf, type Sheet } from './sheet'

const FILE_NAME = /^(file|path|filename|filepath|recording)$/
const OTHER_FILE_NAME =
  /file(name|path|id)|^(fname|(image|img|picture|photo|audio|sound|wav|clip|record)(file|name|path|id|index)?)$/
/** These mostly name something else. */
const VAGUE_NAME = /^(id|name|idcode)$/

/** A table that lists one of these is a manifest even if the file is not there, which is then reported. */
const ALWAYS_LISTED = [...TABLE_EXTENSIONS, '.npy', '.edf', '.bdf']
const MOST_COLUMNS = 30
/** This many columns of fractions are features, which were taken from the files that the table names. */
const FEATURES = 4
const TRIED_ROWS = 5
const DEEPEST = 3

function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true }).filter(({ name }) => !/^\.|^__MACOSX$/.test(name))
  } catch {
    // Nothing says that the files are in this one.
    return []
  }
}

const withoutExtension = (path: string): string => path.slice(0, path.length - extname(path).length)

export class ListedFiles {
  /** By their names, with the extension and without. Made when a name is first not found as it stands. */
  private below: Map<string, string[]> | undefined
  private readonly folder: string

  constructor(
    private readonly table: string,
    private readonly formats: readonly Format[],
  ) {
    this.folder = dirname(table)
  }

  /** As it is written. */
  pathOf(name: string): string {
    return resolve(this.folder, expandHome(name.replaceAll('\\', '/')))
  }

  /** The files that a name could stand for. */
  find(name: string): string[] {
    const path = this.pathOf(name)
    if (name === '' || name.includes('\0')) return []
    if (existsSync(path) && !statSync(path).isDirectory()) return [path]
    const parts = name.replace(/^\.[\\/]/, '').split(/[\\/]/)
    const ending = sep + parts.join(sep)
    this.below ??= this.listBelow()
    const found = (this.below.get(parts[parts.length - 1]) ?? []).filter(
      (file) => file.endsWith(ending) || withoutExtension(file).endsWith(ending),
    )
    const exact = found.filter((file) => withoutExtension(file) === path)
    // train.csv lists what is in train_images, and not what has the same name in test_images.
    const alike = found.filter((file) => file.startsWith(withoutExtension(this.table)))
    const likely = [exact, alike].find(({ length }) => length > 0) ?? found
    // A header stands for its data, and a picture for its caption.
    const own = likely.filter((file) => !hasExtension(file, ['.txt', '.mat']))
    return own.length > 0 ? own : likely
  }

  /** Undefined unless the table is a manifest. With `isBesideFiles`, it lies in a folder of files that lack labels. */
  columnIn(sheet: Sheet, isSure: boolean, isBesideFiles: boolean): number | undefined {
    const named = namesOf(sheet)
    const usual = named.matching(FILE_NAME).at(0)
    if (isSure && usual !== undefined) return usual
    const rows = sheet.below.slice(0, TRIED_ROWS).map(({ cells }) => cells)
    if (!isSure) {
      if (named.names.length > MOST_COLUMNS) return undefined
      if (usual !== undefined && hasExtension(rows.at(0)?.at(usual) ?? '', ALWAYS_LISTED)) return usual
      const isFraction = (cell: string): boolean => looksNumeric(cell) && !Number.isInteger(toNumber(cell))
      if (rows.some((cells) => cells.filter(isFraction).length >= FEATURES)) return undefined
    }
    const isFile = (name = ''): boolean => this.find(name).some((file) => memberFormatOf(this.formats, file))
    // An id and a label alone are no dataset.
    const mayBeVague = isSure || isBesideFiles || named.names.length === 2
    return [FILE_NAME, OTHER_FILE_NAME, ...(mayBeVague ? [VAGUE_NAME] : [])]
      .flatMap((name) => named.matching(name))
      .find((column) => rows.filter((cells) => isFile(cells.at(column))).length > rows.length / 2)
  }

  private listBelow(): Map<string, string[]> {
    const byName = new Map<string, string[]>()
    const folders = [{ folder: this.folder, depth: 0 }]
    let seen = 0
    for (const { folder, depth } of folders) {
      for (const entry of seen < LIMITS.files ? entriesOf(folder) : []) {
        const path = join(folder, entry.name)
        seen++
        if (entry.isDirectory()) {
          if (depth < DEEPEST) folders.push({ folder: path, depth: depth + 1 })
        } else if (path !== this.table && memberFormatOf(this.formats, path)) {
          for (const name of [entry.name, withoutExtension(entry.name)]) {
            const same = byName.get(name)
            if (same) same.push(path)
            else byName.set(name, [path])
          }
        }
      }
    }
    return byName
  }
}
