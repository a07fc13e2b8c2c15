// A header that names its data file is someone else's text, and must not make us read whatever it likes.
import { existsSync, readdirSync, realpathSync } from 'node:fs'
import { basename, dirname, isAbsolute, join, relative, resolve, sep, win32 } from 'node:path'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { absolutePath, statOf } from './disk'

/** DataLad and git-annex keep a dataset's contents here, and link to them. */
const ANNEX = `${sep}${join('.git', 'annex', 'objects')}${sep}`

function isInside(folder: string, path: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}

function folderOf(dataset: string): string {
  const path = absolutePath(dataset)
  return statOf(path).isDirectory() ? path : dirname(path)
}

/** Recorders run on Windows, where letter case does not count. */
function inAnyCase(path: string): string | undefined {
  if (existsSync(path)) return path
  const folder = dirname(path)
  const wanted = basename(path).toLowerCase()
  const isFolder = existsSync(folder) && statOf(folder).isDirectory()
  const found = isFolder ? readdirSync(folder).find((name) => name.toLowerCase() === wanted) : undefined
  return found !== undefined && existsSync(join(folder, found)) ? join(folder, found) : undefined
}

function leadsInside(path: string, header: string, folders: readonly string[]): boolean {
  const real = realpathSync(path)
  const [repository, inAnnex] = real.split(ANNEX) as [string, string?]
  if (inAnnex !== undefined && isInside(repository, realpathSync(dirname(header)))) return true
  return [...folders.map((folder) => realpathSync(folder)), dirname(realpathSync(header))].some((folder) =>
    isInside(folder, real),
  )
}

/**
 * The file that `header` calls `name`, or undefined if there is none. It must lie under the header's folder or that of
 * `dataset`, the path that the user gave.
 */
export function findNamedFile(header: string, name: string, dataset = header): string | undefined {
  const folders = [dirname(header), folderOf(dataset)]
  const refuse = (cause: string): never => {
    throw new InputError(`${header}: it names ${quote(name)}, which ${cause}.`)
  }
  const outside = "lies outside the dataset's folder. Put the file beside its header, and name it without a folder"
  if (name.includes('\0')) refuse("is no file's name")
  const asked = resolve(dirname(header), name.replaceAll('\\', '/'))
  const isWithin = folders.some((folder) => isInside(folder, asked)) && (isAbsolute(name) || !win32.isAbsolute(name))
  // A whole path is that of the machine which recorded it.
  const path = isWithin ? inAnyCase(asked) : win32.isAbsolute(name) && inAnyCase(join(folders[0], win32.basename(name)))
  if (!path) return isWithin ? undefined : refuse(outside)
  if (!leadsInside(path, header, folders)) refuse(`is a link to a file that ${outside}`)
  return statOf(path).isFile() ? path : refuse('is not a file')
}

export function namedFile(header: string, name: string, dataset = header): string {
  const path = findNamedFile(header, name, dataset)
  if (path === undefined) throw new InputError(`${header}: it names ${quote(name)}, which is not beside it.`)
  return path
}
