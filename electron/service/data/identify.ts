// What a file or a folder is for, when the user has only opened or dropped it.
import { existsSync, readdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import type { Identified } from '#shared/api/data-calls'
import { parseExperiment } from '#shared/experiment/parse'
import { EXPORT_FILES } from '#shared/runs/export'
import { EXAMPLE_PATH } from '#shared/samples/dataset'
import { parseSweep } from '#shared/sweep/trials'
import { isIndex } from '../../datasets/volumes/listing'
import { isEventFile } from '../../exchange/event-logs'
import { absolutePath, reading, statOf } from '../../files/disk'
import { readExperimentFile } from '../../files/experiment'

const isExport = (folder: string): boolean =>
  [EXPORT_FILES.manifest, EXPORT_FILES.examples].every((name) => existsSync(join(folder, name)))

/** Keras keeps its event files one folder down. */
function hasEvents(folder: string, depth = 1): boolean {
  const entries = reading(folder, () => readdirSync(folder, { withFileTypes: true })).slice(0, 100)
  return entries.some((entry) =>
    entry.isDirectory() ? depth > 0 && hasEvents(join(folder, entry.name), depth - 1) : isEventFile(entry.name),
  )
}

export function identifyPath(asked: string): Identified {
  if (asked === EXAMPLE_PATH) return { kind: 'dataset' }
  const path = absolutePath(asked)
  if (statOf(path).isDirectory()) {
    if (isExport(path)) return { kind: 'export' }
    return { kind: hasEvents(path) ? 'import' : 'dataset' }
  }
  if (/\.(onnx|pb|bin|json)$/i.test(path) && isExport(dirname(path))) return { kind: 'export' }
  if (/\.foldwise$/i.test(path) || isEventFile(path)) return { kind: 'import' }
  if (!/\.(ya?ml|json)$/i.test(path) || isIndex(path)) return { kind: 'dataset' }

  const { draft, locate } = readExperimentFile(path)
  if (draft.sweep === undefined) parseExperiment(draft, locate)
  else parseSweep(draft, locate)
  return { kind: 'experiment', draft }
}
