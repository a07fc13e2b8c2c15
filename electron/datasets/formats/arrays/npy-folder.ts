// A folder of signals.npy and labels.npy, with optional domains.npy (groups) and index.npy (cuts).
import { readdirSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { mapValues } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { reading, statOf } from '../../../files/disk'
import { openNpy, withNpy } from '../../../files/npy'
import { byExtension, hasExtension, mayLackLabels, NO_LABELS_ADVICE, type Reader } from '../reader'
import { readArrays, type Opener } from './arrays'
import { describerFor } from './side-arrays'

const PARTS = ['signals', 'labels', 'domains', 'index'] as const

const partOf = (name: string): (typeof PARTS)[number] | undefined =>
  PARTS.find((part) => name.toLowerCase() === `${part}.npy`)

/** Naming any of the files stands for its folder. */
export const folderOf = (path: string): string =>
  partOf(basename(path)) && statOf(path).isFile() ? dirname(path) : path

function locate(folder: string): Partial<Record<(typeof PARTS)[number], string>> {
  const names = statOf(folder).isDirectory() ? reading(folder, () => readdirSync(folder)) : []
  const found = names.flatMap((name) => (partOf(name) ? [[partOf(name), join(folder, name)]] : []))
  return Object.fromEntries(found) as ReturnType<typeof locate>
}

const MOST_OTHER_ARRAYS = 50

const otherArraysIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => hasExtension(name, '.npy') && !partOf(name) && !name.startsWith('.'))
    .sort()
    .slice(0, MOST_OTHER_ARRAYS)
    .map((name) => join(folder, name))

export const npyFolderReader: Reader = {
  format: '.npy folder',
  filesOf(path) {
    const parts = Object.values(locate(path))
    return parts.length > 0 ? [...parts, ...otherArraysIn(path)] : []
  },
  read(source, findings) {
    const { path } = source
    const { signals, domains, ...others } = locate(path)
    if (!signals) throw new InputError(`${path}: the folder has no signals.npy.`)
    if (!others.labels && !mayLackLabels(source)) {
      throw new InputError(`${path}: the folder has no labels.npy. ${NO_LABELS_ADVICE}`)
    }
    const nameOf = (file: string): string => basename(file).replace(/\.npy$/i, '')
    const beside = [...(domains ? [domains] : []), ...(source.literal ? [] : otherArraysIn(path))]
    const arrays = {
      signals: nameOf(signals),
      labels: others.labels && nameOf(others.labels),
      subjects: domains && nameOf(domains),
      others: new Map(beside.map((file) => [nameOf(file), () => openNpy(file)])),
    }
    const { labels, index } = mapValues(others as Record<string, string>, (file) => () => openNpy(file)) as Partial<
      Record<string, Opener>
    >
    return readArrays(
      { signals: () => openNpy(signals), labels: labels && new Map([['labels', labels]]), index },
      path,
      findings,
      describerFor(arrays, source, findings),
    )
  },
}

/** Signals alone. For a model, an array with the axes of one sample is that sample. */
export const npyFileReader: Reader = {
  format: '.npy',
  filesOf: byExtension('.npy'),
  read(source, findings) {
    const { path, forModel } = source
    function signals(): ReturnType<typeof openNpy> {
      const file = openNpy(path)
      const { shape } = file
      const isOne = forModel?.image
        ? shape.length === 3 && shape[0] === forModel.channels
        : shape.length === 1 || (shape.length === 2 && (forModel?.channels ?? 1) > 1 && shape[0] === forModel?.channels)
      return isOne ? { ...file, shape: [1, ...shape] } : file
    }
    if (mayLackLabels(source)) return readArrays({ signals }, path, findings)
    // Its own fault, such as being a pickle, matters more than its lack of labels.
    withNpy(path, () => undefined)
    throw new InputError(
      `${path}: one array has no labels. Put it in a folder as signals.npy, beside labels.npy. ${NO_LABELS_ADVICE}`,
    )
  },
}
