// A folder of signals.npy and labels.npy, with optional domains.npy (groups) and index.npy (cuts).
import { readdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { range } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { reading } from '../../../files/disk'
import { openNpy, withNpy } from '../../../files/npy'
import { pickChannels } from '../channels'
import { hasExtension, type FileSample, type Format, type SampleContext } from '../format'
import { joinRows, mayLackLabels, NO_LABELS_ADVICE } from '../reader'
import { readArrays, readOneEach } from './arrays'
import { describerFor } from './side-arrays'

const PARTS = ['signals', 'labels', 'domains', 'index'] as const

const partOf = (name: string): (typeof PARTS)[number] | undefined =>
  PARTS.find((part) => name.toLowerCase() === `${part}.npy`)

function locate(folder: string): Partial<Record<(typeof PARTS)[number], string>> {
  const names = reading(folder, () => readdirSync(folder))
  const found = names.flatMap((name) => (partOf(name) ? [[partOf(name), join(folder, name)]] : []))
  return Object.fromEntries(found) as ReturnType<typeof locate>
}

const MOST_OTHER_ARRAYS = 50

const otherArraysIn = (folder: string): string[] =>
  readdirSync(folder)
    .filter((name) => hasExtension(name, ['.npy']) && !partOf(name) && !name.startsWith('.'))
    .sort()
    .slice(0, MOST_OTHER_ARRAYS)
    .map((name) => join(folder, name))

export const npyFolderFormat: Format = {
  name: '.npy folder',
  extensions: [],
  description: 'a folder with signals.npy and labels.npy',
  settings: ['pick'],
  folderFiles: PARTS.map((part) => `${part}.npy`),
  recognise({ path, isFolder }) {
    const parts = isFolder ? Object.values(locate(path)) : []
    return parts.length > 0 ? { files: [...parts, ...otherArraysIn(path)] } : undefined
  },
  read(source, findings) {
    const { path } = source
    const { signals, labels, domains, index } = locate(path)
    if (!signals) throw new InputError(`${path}: the folder has no signals.npy.`)
    if (!labels && !mayLackLabels(source)) {
      throw new InputError(`${path}: the folder has no labels.npy. ${NO_LABELS_ADVICE}`)
    }
    const nameOf = (file: string): string => basename(file).replace(/\.npy$/i, '')
    const beside = [...(domains ? [domains] : []), ...(source.literal ? [] : otherArraysIn(path))]
    const arrays = {
      signals: nameOf(signals),
      labels: labels && nameOf(labels),
      subjects: domains && nameOf(domains),
      others: new Map(
        beside.map((file) => [nameOf(file), (samples: number) => readOneEach(() => openNpy(file), samples)]),
      ),
    }
    const openers = {
      signals: () => openNpy(signals),
      labels: labels === undefined ? undefined : () => openNpy(labels),
      index: index === undefined ? undefined : () => openNpy(index),
    }
    return readArrays(openers, source, findings, describerFor(arrays, source, findings))
  },
}

function readSample(path: string, { source, findings }: SampleContext): FileSample {
  function signals(): ReturnType<typeof openNpy> {
    const file = openNpy(path)
    return { ...file, shape: [1, ...file.shape] }
  }
  const [{ values, channels, image }] = readArrays({ signals }, { path, scratch: source.scratch }, findings)
  if (!source.pick) return { values, channels, image }
  const length = values.length / channels
  const names = range(channels).map((channel) => String(channel + 1))
  const rows = pickChannels(names, source.pick, path).map((row) => values.subarray(row * length, (row + 1) * length))
  return { image, ...joinRows(rows, path) }
}

/** Signals alone. For a model, an array with the axes of one sample is that sample. */
export const npyFormat: Format = {
  name: '.npy',
  extensions: ['.npy'],
  readSample,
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
    if (mayLackLabels(source)) return readArrays({ signals }, source, findings)
    // Its own fault, such as being a pickle, matters more than its lack of labels.
    withNpy(path, () => undefined)
    throw new InputError(
      `${path}: one array has no labels. Put it in a folder as signals.npy, beside labels.npy. ${NO_LABELS_ADVICE}`,
    )
  },
}
