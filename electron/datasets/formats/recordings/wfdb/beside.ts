// What PhysioNet's databases keep beside a record: its annotators, and its diagnosis.
import { existsSync } from 'node:fs'
import { basename, dirname, extname, join } from 'node:path'
import { statOf } from '../../../../files/disk'
import { readText } from '../../../../files/text'
import { RECORDING_LIMITS } from '../limits'
import type { Header } from './header'

/** Those that people made or checked, the likeliest first. */
export const REFERENCE_ANNOTATORS = ['.atr', '.apn', '.st', '.ann', '.ecg']
/** A detector marks every beat as normal. */
export const DETECTORS = ['.qrs']

const DIAGNOSIS = /^(?:dx|diagnosis|labels?|reason for admission)\s*:(.*)$/i

const stemOf = (path: string): string => path.slice(0, -extname(path).length)
const linesIn = (path: string): string[] => readText(path, RECORDING_LIMITS.headerBytes, 'such a list').split('\n')

/** In the letter case of the header's own extension, as on a CD-ROM. */
export function siblingOf(path: string, extension: string): string | undefined {
  const own = extname(path)
  const sibling = stemOf(path) + (own === own.toUpperCase() ? extension.toUpperCase() : extension)
  return existsSync(sibling) ? sibling : undefined
}

/** The usual ones, and those that the database lists in ANNOTATORS. A file of signals may be called .ecg too. */
export function annotatorsOf({ path, signals }: Header): { reference?: string; other?: string; all: string[] } {
  const list = join(dirname(path), 'ANNOTATORS')
  const listed = existsSync(list) ? linesIn(list).flatMap((line) => /^\w{1,20}(?=\s|$)/.exec(line) ?? []) : []
  const present = (extensions: readonly string[]): string[] =>
    extensions
      .flatMap((extension) => siblingOf(path, extension) ?? [])
      .filter((own) => own !== path && !signals.some(({ file }) => file === basename(own)))
  const references = present(REFERENCE_ANNOTATORS)
  const others = present([...DETECTORS, ...listed.slice(0, RECORDING_LIMITS.annotators).map((name) => `.${name}`)])
  return { reference: references.at(0), other: others.at(0), all: [...new Set([...references, ...others])] }
}

/** Some challenges give a line of `record,label` for each record. */
export function referenceTableOf(path: string): string | undefined {
  const table = join(dirname(path), 'REFERENCE.csv')
  return existsSync(table) ? table : undefined
}

/** Thousands of records in turn look up the same table. */
let last: { key: string; labels: Map<string, string[]> } | undefined

function labelsIn(table: string): Map<string, string[]> {
  const { size, mtimeMs } = statOf(table)
  const key = JSON.stringify([table, size, mtimeMs])
  if (last?.key !== key) {
    const rows = linesIn(table).map((line) => line.replaceAll('"', '').split(/[,;\t]/))
    last = { key, labels: new Map(rows.map(([record, ...labels]) => [basename(record.trim()), labels])) }
  }
  return last.labels
}

/** Several diagnoses make a set. No other comment is read, since one may name the patient. */
export function diagnosisOf({ path, comments }: Header): string | undefined {
  const table = referenceTableOf(path)
  const stated = comments.flatMap((comment) => DIAGNOSIS.exec(comment)?.[1] ?? []).at(0)
  const names = stated?.split(',') ?? (table ? labelsIn(table).get(basename(stemOf(path))) : undefined) ?? []
  return (
    names
      .map((name) => name.trim())
      .filter(Boolean)
      .sort()
      .join(';') || undefined
  )
}
