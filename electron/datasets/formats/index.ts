import { existsSync, readdirSync } from 'node:fs'
import { basename, dirname, extname, join, resolve } from 'node:path'
import { keysOf } from '#shared/arrays'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { listSome } from '#shared/format'
import { expandHome, reading, statOf } from '../../files/disk'
import { PICKLE_REFUSAL } from '../../files/text'
import { conversationsReader } from '../conversations/read'
import { volumesReader } from '../volumes/listing'
import { arffReader } from './arff'
import { csvReader, ucrReader } from './tables/delimited'
import { exampleReader } from './example'
import { filesReader } from './files/files'
import { folderOf, npyFileReader, npyFolderReader } from './arrays/npy-folder'
import { npzReader } from './arrays/npz'
import type { Reader } from './reader'
import { tsReader } from './ts'

const OF_FOLDERS: readonly Reader[] = [npyFolderReader, volumesReader, filesReader]
const OF_FILES: readonly Reader[] = [
  conversationsReader,
  volumesReader,
  filesReader,
  tsReader,
  arffReader,
  ucrReader,
  csvReader,
  npzReader,
  npyFileReader,
]
const FORMATS =
  'a .csv, .tsv, .txt, .ts, .arff, .npz or EDF file, or a folder with signals.npy and labels.npy, with a manifest.csv, or with a folder for each class; volumes in NIfTI, HDF5 or TIFF; and conversations in .ses or .jsonl'
const PICKLE_EXTENSIONS = ['.pkl', '.pickle', '.pt', '.pth', '.joblib']

export interface Located {
  /** Absolute. */
  path: string
  name: string
  reader: Reader
  files: string[]
  testSibling: string | null
}

function refusal(path: string): string {
  const extension = extname(path).toLowerCase()
  if (statOf(path).isDirectory()) {
    const inside = reading(path, () => readdirSync(path)).filter((name) =>
      /\.(ts|tsv|txt|csv|arff|npz|ses|jsonl)$/i.test(name),
    )
    return inside.length > 0
      ? `the folder has no signals.npy. Choose one of its files: ${listSome(inside)}. If they are recordings, set data.window to the seconds in a sample`
      : `the folder holds no dataset. Foldwise reads ${FORMATS}`
  }
  if (PICKLE_EXTENSIONS.includes(extension)) return `${PICKLE_REFUSAL}. Save the data as ${FORMATS}`
  return `this is not a format that Foldwise reads. It takes ${FORMATS}`
}

function testSiblingOf(path: string): string | null {
  const name = basename(path).replace(/(?<=^|[_.-])train(?=\.\w+$)/i, (word) =>
    word === 'TRAIN' ? 'TEST' : `${word[0]}est`,
  )
  const sibling = join(dirname(path), name)
  return sibling !== path && existsSync(sibling) ? sibling : null
}

function refuseIdleOptions(source: DataSource, reader: Reader): void {
  const takers = {
    window: [filesReader, volumesReader],
    annotations: [filesReader, volumesReader],
    subject: [filesReader, volumesReader],
    weights: [volumesReader],
    voxelSize: [volumesReader],
    conversation: [conversationsReader],
    text: [conversationsReader],
    words: [conversationsReader],
    case: [conversationsReader],
  }
  const idle = keysOf(takers).find((key) => source[key] !== undefined && !takers[key].includes(reader))
  if (idle) {
    throw new InputError(
      `${source.path}: data.${idle} is for ${takers[idle].includes(filesReader) ? 'recordings and folders of files' : takers[idle][0].format}, and this is ${reader.format}.`,
    )
  }
}

/** A folder stands for its file of conversations, if that is all the data in it. */
function loneConversationsIn(folder: string): string | undefined {
  const names = reading(folder, () => readdirSync(folder)).filter(
    (name) => !/^\.|^(readme|licen[cs]e)|\.rnk$/i.test(name),
  )
  return names.length === 1 && /\.(ses|jsonl)$/i.test(names[0]) ? join(folder, names[0]) : undefined
}

/** Finds the reader for a path without reading the signals. */
export function locateDataset(source: DataSource): Located {
  if (source.path === EXAMPLE_PATH) {
    return { path: source.path, name: 'Synthetic example', reader: exampleReader, files: [], testSibling: null }
  }
  const path = folderOf(resolve(expandHome(source.path)))
  const isFolder = statOf(path).isDirectory()
  const lone = isFolder ? loneConversationsIn(path) : undefined
  if (lone) return locateDataset({ ...source, path: lone })
  for (const reader of isFolder ? OF_FOLDERS : OF_FILES) {
    const files = reader.filesOf(path, source)
    if (files.length > 0) {
      refuseIdleOptions(source, reader)
      return {
        path,
        name: basename(path, isFolder ? '' : extname(path)).replace(/\.nii$/i, ''),
        reader,
        files,
        testSibling: testSiblingOf(path),
      }
    }
  }
  throw new InputError(`${path}: ${refusal(path)}.`)
}
