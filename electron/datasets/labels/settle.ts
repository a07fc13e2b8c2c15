// What a dataset's labels can be taken for, knowing nothing of tasks: classes, numbers, or both.
import { range, sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { formatCount, listSome, quote, quoterFor } from '#shared/format'
import { LIMITS } from '#shared/limits'
import { ALL_SAMPLES, UNLABELLED, type TargetColumn, type Warning } from '#shared/samples/dataset'
import type { FilteredSource, Findings } from '../formats/reader'
import { isMissing } from '../formats/tables/numbers'
import { mergeLabels } from '../merging'
import type { Named } from '../names'
import { keepsNames } from '../subjects'
import { numberIn } from './cells'
import { missingLabel, type GatheredLabels } from './gather'
import { mayBeMeasured } from './measured'
import { separatorsOf, vocabularyOf } from './sets'
import { cellReader, setReader, type TargetReader } from './targets'

export interface Targets {
  columns: TargetColumn[]
  /** For each of the different labels. NaN for `UNLABELLED`. */
  rows: number[][]
  setSeparators?: string
}

export interface SettledLabels {
  /** The different labels as they were given. */
  distinct: Named
  classes: Named
  whyNoClasses?: string
  targets?: Targets
  notes: string[]
  warnings: Warning[]
}

/** Where this share of the samples have a measured number, the others are faults and no classes. */
const MOSTLY = 0.8

function describeColumns(names: readonly string[], rows: readonly number[][]): TargetColumn[] {
  return names.map((name, target) => {
    const column = { name, least: Infinity, most: -Infinity, isBinary: true }
    for (const { [target]: value } of rows) {
      if (Number.isNaN(value)) continue
      column.least = Math.min(column.least, value)
      column.most = Math.max(column.most, value)
      column.isBinary &&= value === 0 || value === 1
    }
    return column
  })
}

function checkTargetCount(path: string, targets: number, samples: number): void {
  if (targets <= LIMITS.targets && targets * samples <= LIMITS.targetValues) return
  throw new InputError(
    `${path}: the labels make ${formatCount(targets)} targets for each of ${formatCount(samples)} samples. There may be up to ${formatCount(LIMITS.targets)} targets, and ${formatCount(LIMITS.targetValues)} values of them in all.`,
  )
}

function findTargets(
  gathered: GatheredLabels,
  { tallies, codes }: Named,
  source: FilteredSource,
  { labelNames = ['target'], labelKind }: Findings,
): Targets | undefined {
  const isLabel = (name: string): boolean => !source.unlabelled || name !== UNLABELLED
  const labelled = tallies.filter(({ name }) => isLabel(name))
  if (labelled.length === 0) return undefined
  function targetsBy(names: readonly string[], read: TargetReader): Targets {
    checkTargetCount(source.path, names.length, codes.length)
    const rows = tallies.map(({ name }) => (isLabel(name) ? read(name) : names.map(() => NaN)))
    return { columns: describeColumns(names, rows), rows }
  }

  const known = source.like?.setSeparators
  if (labelNames.length > 1 || (!gathered.firstText && !gathered.places.empty && !known)) {
    return targetsBy(labelNames, cellReader(labelNames.length, source.decimal))
  }
  // Numbers with an empty cell among them are no sets, though they have commas.
  if (!known && (!gathered.firstText || labelKind === 'measurements')) return undefined
  const setSeparators = known ?? separatorsOf(labelled.map(({ name }) => name))
  if (setSeparators === undefined) return undefined
  const names = vocabularyOf(labelled, setSeparators, keepsNames(source))
  const fits = names.length <= LIMITS.targets && names.length * codes.length <= LIMITS.targetValues
  if (!fits && !gathered.places.pastLimit) return undefined
  return { ...targetsBy(names, setReader(names, setSeparators)), setSeparators }
}

/** A few words among measurements would silently make a class of every number. */
function checkStrayText(gathered: GatheredLabels, distinct: Named, source: FilteredSource, found: Findings): Warning[] {
  const { firstText, places } = gathered
  if (!firstText || found.labelKind === 'classes') return []
  const levels = distinct.tallies
    .map(({ name, count }) => ({ value: numberIn(name, source.decimal), samples: count }))
    .filter(({ value }) => Number.isFinite(value))
  const isDeclared = found.labelKind === 'measurements'
  const areMostlyNumbers = sum(levels.map(({ samples }) => samples)) >= MOSTLY * distinct.codes.length
  if (!isDeclared && !(areMostlyNumbers && mayBeMeasured(levels))) return []
  if (isMissing(firstText.name) && !source.unlabelled) throw missingLabel(firstText.place)
  const fault = `${firstText.place}: the label ${quote(firstText.name)} is not a number`
  if (isDeclared || places.pastLimit) throw new InputError(`${fault}. Mend or remove the sample.`)
  const message = `${fault}, though most are measurements, so all are read as classes. Mend or remove such samples.`
  return [{ code: 'text-among-numbers', message }]
}

function whyNoClasses({ places }: GatheredLabels, { path }: FilteredSource, names: string[] = []): string | undefined {
  if (names.length > 1) {
    return `${path}: each sample has ${formatCount(names.length)} labels (${listSome(names.map(quoterFor(names)))}), and a class is one.`
  }
  return (
    places.pastLimit &&
    `${places.pastLimit}: there are more than ${formatCount(LIMITS.classes)} different labels. Are these really the classes?`
  )
}

/** Samples without a label keep a class of their own, by which a task that needs labels refuses them. */
function placeholderFor({ codes }: Named, { rows }: Targets): Named {
  const lacking = codes.map((code) => Number(Number.isNaN(rows[code][0])))
  const count = sum(lacking)
  const tallies = [
    { name: ALL_SAMPLES, count: codes.length - count },
    { name: UNLABELLED, count },
  ]
  return { tallies: count > 0 ? tallies : tallies.slice(0, 1), codes: lacking }
}

function oneHotWarnings({ columns, rows }: Targets): Warning[] {
  const isOneHot = columns.every(({ isBinary }) => isBinary) && rows.every((row) => sum(row) === 1)
  const message = `Every sample has exactly one of the ${formatCount(columns.length)} labels. To tell them apart as classes, give the labels as one column; for an array, save argmax(axis=1).`
  return isOneHot && columns.length > 1 ? [{ code: 'one-hot-labels', message }] : []
}

export function settleLabels(gathered: GatheredLabels, source: FilteredSource, findings: Findings): SettledLabels {
  const why = whyNoClasses(gathered, source, findings.labelNames)
  const distinct = why ? gathered.names.inOrderSeen() : gathered.names.finish()
  const targets = findTargets(gathered, distinct, source, findings)
  if (gathered.places.empty && !targets?.setSeparators) throw missingLabel(gathered.places.empty)
  const warnings = targets ? [] : checkStrayText(gathered, distinct, source, findings)
  if (why && targets) {
    const classes = placeholderFor(distinct, targets)
    return { distinct, classes, whyNoClasses: why, targets, notes: [], warnings: oneHotWarnings(targets) }
  }
  if (gathered.places.pastLimit) throw new InputError(why ?? '')
  const { notes, ...classes } = keepsNames(source) ? { ...distinct, notes: [] } : mergeLabels(distinct)
  return { distinct, classes, targets, notes, warnings }
}

/** A number for each sample, which those with equal labels share, however they were spelt. */
export function equalLabels({ distinct, classes, targets, whyNoClasses }: SettledLabels): Int32Array {
  if (!targets || (!whyNoClasses && !targets.setSeparators)) return classes.codes
  const codes = new Map<string, number>()
  const ofRows = range(targets.rows.length).map((label) => {
    const key = targets.rows[label].join()
    if (!codes.has(key)) codes.set(key, codes.size)
    return codes.get(key) ?? 0
  })
  return distinct.codes.map((label) => ofRows[label])
}
