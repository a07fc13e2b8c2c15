// Which settings apply to what is at a path, so that a form need not guess from its name.
import { existsSync } from 'node:fs'
import type { PathFacts } from '#shared/api/data-calls'
import { keysOf } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { ofAnyData, ofMeaning } from '#shared/experiment/reading/any-data'
import { READ_OPTION_NAMES, type DataSource } from '#shared/experiment/schema'
import { EXAMPLE_PATH, type ReadOption } from '#shared/samples/dataset'
import type { DatasetKind } from '#shared/samples/kinds'
import { absolutePath, statOf } from '../../files/disk'
import { formatOfFile, locateDataset, type Located } from '.'
import { settingsOf } from './format'

const OF_KINDS: Record<DatasetKind, ReadOption[]> = {
  signals: ['rate', ...keysOf(ofAnyData), ...keysOf(ofMeaning)],
  volumes: keysOf(ofMeaning),
  conversations: keysOf(ofMeaning),
}

const inOrder = (names: readonly ReadOption[]): ReadOption[] => READ_OPTION_NAMES.filter((name) => names.includes(name))

function locateIfAble(source: DataSource): Located | undefined {
  try {
    return locateDataset(source)
  } catch (error) {
    if (!(error instanceof InputError)) throw error
    return undefined
  }
}

/** A setting may be wrong for these files. And a folder of tables is a dataset only once they are said to be recordings. */
const locateAnyhow = (source: DataSource): Located | undefined =>
  locateIfAble(source) ?? locateIfAble({ path: source.path }) ?? locateIfAble({ path: source.path, window: 1 })

export function describePath(source: DataSource): PathFacts {
  const path = source.path === EXAMPLE_PATH ? source.path : absolutePath(source.path)
  const located = locateAnyhow(source)
  if (located) {
    const { settings = settingsOf(located.format, source), kind } = located
    return { path: located.path, settings: inOrder([...settings, ...OF_KINDS[kind]]) }
  }
  // A workbook cannot be looked into until its sheet is known.
  const format = existsSync(path) && statOf(path).isFile() ? formatOfFile(path) : undefined
  return {
    path,
    settings: format ? inOrder([...settingsOf(format, source), ...OF_KINDS[format.kind ?? 'signals']]) : [],
  }
}
