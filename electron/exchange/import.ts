// Tells what a path holds, and reads it into a folder from which the service can take it.
import { closeSync, openSync } from 'node:fs'
import { join } from 'node:path'
import { InputError } from '#shared/errors'
import { LIMITS } from '#shared/limits'
import { openFile, readAt, statOf } from '../files/disk'
import { openTable } from '../files/table'
import { checkSize } from '../files/text'
import { readCsvLog } from './csv-log'
import { isEventFile, readEventLogs } from './event-logs'
import type { ImportedLog } from './log'
import { PACK_FILES, type Manifest } from './manifest'
import { extractPack } from './pack'
import { namesPredictions } from './prediction-columns'
import { readPredictions, type ImportedPredictions, type Like } from './predictions'

export interface ImportRequest {
  path: string
  like: Like | null
  /** Refuse anything but a packed run. */
  onlyPack: boolean
  /** An empty folder. Curves are left in its file of points. */
  folder: string
}

export type Imported =
  | { kind: 'logs'; logs: ImportedLog[]; notes: string[] }
  | ({ kind: 'predictions' } & ImportedPredictions)
  | { kind: 'pack'; manifest: Manifest }

function isGzipped(path: string): boolean {
  const { descriptor } = openFile(path)
  const head = Buffer.alloc(2)
  readAt(descriptor, head, 0)
  closeSync(descriptor)
  return head.readUInt16BE() === 0x1f8b
}

function withPointsFile(
  folder: string,
  read: (descriptor: number) => Omit<Imported & { kind: 'logs' }, 'kind'>,
): Imported {
  const descriptor = openSync(join(folder, PACK_FILES.points), 'w')
  try {
    return { kind: 'logs', ...read(descriptor) }
  } finally {
    closeSync(descriptor)
  }
}

export async function readImport({ path, like, onlyPack, folder }: ImportRequest): Promise<Imported> {
  const refuseLike = (what: string): void => {
    if (like) {
      throw new InputError(
        `${path} is read as ${what}, which takes no folds from another run. Predictions need a column named sample.`,
      )
    }
  }
  const isFolder = statOf(path).isDirectory()
  if (!isFolder && isGzipped(path)) {
    if (/\.(csv|tsv|txt|log)\.gz$/i.test(path)) {
      throw new InputError(`${path}: this table is compressed. Unpack it with gunzip first.`)
    }
    refuseLike('a packed run')
    return { kind: 'pack', manifest: await extractPack(path, folder) }
  }
  if (onlyPack) throw new InputError(`${path}: this is not a packed run.`)
  if (isFolder || isEventFile(path)) {
    refuseLike('TensorBoard logs')
    return withPointsFile(folder, (descriptor) => readEventLogs(path, descriptor))
  }

  checkSize(path, LIMITS.importedTableBytes, 'a table')
  const rows = openTable(path).rows()
  const first = rows.next()
  if (first.done) throw new InputError(`${path}: the file is empty.`)
  const header = first.value
  if (!namesPredictions(header)) {
    refuseLike('a log')
    return withPointsFile(folder, (descriptor) => ({ logs: [readCsvLog(path, header, rows, descriptor)], notes: [] }))
  }
  if (!like) {
    throw new InputError(
      `${path} holds predictions. Name the run whose folds they were made on, or the experiment: with --like ID or --like FILE, or in the Import dialog.`,
    )
  }
  return { kind: 'predictions', ...readPredictions(path, header, rows, like, folder) }
}
