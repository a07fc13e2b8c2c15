// What the labels of new data are to a model: one of its classes, its targets, or neither.
import { InputError } from '#shared/errors'
import type { DataSource } from '#shared/experiment/schema'
import { LIMITS } from '#shared/limits'
import type { Findings, Source } from '../formats/reader'
import { canonicalLabel, isMissingLabel, shownLabel, splitCells } from '../labels/cells'
import { renamerFor } from '../labels/renaming'
import { finderAmong, namesInSet } from '../labels/sets'
import { cellReader, placesAmong, setReader } from '../labels/targets'
import { foldedName, isMissingName } from '../names'

/** Gives a label in the spelling of the model's class, if it is one, and null if it is missing. */
export function classNamer(classes: readonly string[]): (label: string | null) => string | null {
  const spellings = new Map(classes.map((name) => [foldedName(name), name]))
  return (label) => {
    const read = canonicalLabel(label ?? '')
    const given = isMissingLabel(read) ? '' : shownLabel(read).slice(0, LIMITS.labelLength)
    const name = classes.includes(given) ? given : (spellings.get(foldedName(given)) ?? given)
    return isMissingName(name) ? null : name
  }
}

/** Gives a value for each of the `names`, if the label has them all. Call once the data has been read. */
export function targetGiver(
  names: readonly string[],
  source: Source,
  { labelNames = ['target'], labelDoubt }: Findings,
): (label: string | null) => number[] | undefined {
  const separators = source.like?.setSeparators
  const read = separators ? setReader(names, separators) : cellReader(labelNames.length, source.decimal)
  const places = separators ? [...names.keys()] : placesAmong(labelNames, names)
  return (given) => {
    if (given === null || names.length === 0) return undefined
    if (labelDoubt && !separators) throw new InputError(labelDoubt)
    const label = canonicalLabel(given)
    if (label !== '' && isMissingLabel(label)) return undefined
    const values = read(label)
    const targets = places.map((place) => values[place])
    return targets.every(Number.isFinite) ? targets : undefined
  }
}

/** Whether a label, as a file has it, is one that the model can be scored on. */
export function knowledgeOf(
  classes: readonly string[],
  targetNames: readonly string[],
  { labelMap, decimal }: Pick<DataSource, 'labelMap' | 'decimal'>,
  setSeparators: string | undefined,
): (label: string) => boolean {
  const rename = renamerFor(labelMap)
  const nameOf = classNamer(classes)
  const placeOf = finderAmong(targetNames)
  return (given) => {
    const label = canonicalLabel(rename(given) ?? given)
    if (targetNames.length === 0) return classes.includes(nameOf(label) ?? '')
    if (!setSeparators) return cellReader(splitCells(label).length, decimal)(label).every(Number.isFinite)
    const names = namesInSet(label, setSeparators)
    return names.length === 0 || names.some((name) => placeOf(name) >= 0)
  }
}
