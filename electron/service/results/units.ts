// A run's scores by whole subjects and recordings, and the samples behind each.
import type { Parsed, Result } from '#shared/api/contract'
import { range, tally } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import { attributeWith, occasionsOf } from '#shared/samples/attributes'
import type { Predictions } from '#shared/scores/predictions'
import { rocOfClass } from '#shared/scores/roc'
import { poolRows, tabulate } from '#shared/scores/scoring'
import { scoreUnits, type ByUnit, type UnitAnalysis, type UnitScores } from '#shared/scores/unit-scores'
import { averageByUnit, leadingUnits, unitsOfKind, type Averaged, type Unit, type Units } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'
import type { Verdict, Verdicts } from '#shared/tasks/spec'
import type { Workspace } from '../../store/workspace'
import { plotSamples, type HeldOut } from './predictions'

const MOST_LISTED = 10_000

const countOf = (numbers: Int32Array): number => new Set(numbers).size

/** The name of a sample's subject or recording. */
function namerOf({ labelling: { groups, attributes }, groupNames }: HeldOut, unit: Unit): (sample: number) => string {
  const subjectOf = (sample: number): string => (groups ? groupNames[groups[sample]] : '')
  const recordings = attributeWith('recording', attributes)
  if (unit === 'subject' || !recordings) return subjectOf
  return (sample) => {
    const own = recordings.values[recordings.codes[sample]] ?? ''
    return own.includes(subjectOf(sample)) ? own : `${subjectOf(sample)}, ${own}`
  }
}

/** Recordings that are just the subjects, or just the samples, would say nothing new. */
function unitsToScore(
  { record: { settings }, labelling }: HeldOut,
  unit: Unit,
): (Units & { leads: boolean }) | undefined {
  const units = unitsOfKind(settings, unit, labelling)
  if (!units) return undefined
  const leads = leadingUnits(settings, labelling)?.unit === unit
  const count = countOf(units.numbers)
  const isRepetition = count === units.numbers.length || (labelling.groups && count === countOf(labelling.groups))
  return unit === 'recording' && isRepetition && !leads ? undefined : { ...units, leads }
}

interface Scored {
  scores: UnitScores
  averaged: Averaged
  rows: Predictions
  numbers: Int32Array
}

function scoreBy(heldOut: HeldOut, unit: Unit): Scored | undefined {
  const units = unitsToScore(heldOut, unit)
  if (!units) return undefined
  const { settings } = heldOut.record
  const { groups } = heldOut.labelling
  const averaged = averageByUnit(heldOut.folds(), units.numbers)
  const rows = tabulate(settings, averaged.answers)
  const resampled = groups && countOf(groups) > 1 ? averaged.samples.map((sample) => groups[sample]) : averaged.units
  return { scores: scoreUnits(settings, units, rows, resampled), averaged, rows, numbers: units.numbers }
}

export const scoresByUnit = (heldOut: HeldOut): ByUnit => ({
  bySubject: scoreBy(heldOut, 'subject')?.scores ?? null,
  byRecording: scoreBy(heldOut, 'recording')?.scores ?? null,
})

/** With their verdicts: the wrong ones first, and then by their losses. */
function worstFirst(rows: Predictions, verdicts: Verdicts, names: readonly string[]): (Verdict & { row: number })[] {
  const { loss } = rows.columns
  return range(rows.count)
    .map((row) => ({ row, ...verdicts.of(rows, row, names) }))
    .sort((a, b) => Number(b.isWrong ?? false) - Number(a.isWrong ?? false) || loss[b.row] - loss[a.row] || 0)
}

function analyseBy(heldOut: HeldOut, unit: Unit): UnitAnalysis | null {
  const { settings, classes } = heldOut.record
  const { verdicts } = specOf(settings)
  const scored = scoreBy(heldOut, unit)
  if (!scored || !verdicts) return null
  const { scores, averaged, rows, numbers } = scored
  const nameOf = namerOf(heldOut, unit)
  const sizes = tally(numbers, numbers.length)
  const { perClass, confusion } = poolRows(settings, { rows, weights: undefined }, classes, 1)
  return {
    ...scores,
    perClass,
    confusion,
    roc: rows.positive !== undefined && 'probability' in rows.columns ? rocOfClass(rows, rows.positive) : null,
    rows: worstFirst(rows, verdicts, classes)
      .slice(0, MOST_LISTED)
      .map(({ row, ...verdict }) => ({
        name: nameOf(averaged.samples[row]),
        samples: sizes[averaged.units[row]],
        ...verdict,
      })),
  }
}

export const analyseUnits = (heldOut: HeldOut): ByUnit<UnitAnalysis> => ({
  bySubject: analyseBy(heldOut, 'subject'),
  byRecording: analyseBy(heldOut, 'recording'),
})

/** Each sample once, by the mean of its predictions. */
export function samplesOfUnit(
  workspace: Workspace,
  heldOut: HeldOut,
  { unit, name, offset, limit }: Parsed<'readUnitSamples'>,
): Result<'readUnitSamples'> {
  const { settings, classes } = heldOut.record
  const { verdicts } = specOf(settings)
  if (!verdicts) throw new InputError(`The samples of the task ${settings.task} cannot be listed by ${unit}.`)
  const nameOf = namerOf(heldOut, unit)
  const known = unit === 'subject' ? heldOut.labelling.groups : occasionsOf(unit, heldOut.labelling)
  const numbers = known?.map((_, sample) => (nameOf(sample) === name ? sample : -1))
  if (!numbers?.some((number) => number >= 0)) throw new InputError(`The run has no ${unit} ${quote(name)}.`)

  const { units, answers } = averageByUnit(heldOut.folds(), numbers)
  const rows = tabulate(settings, answers)
  const own = worstFirst(rows, verdicts, classes).filter(({ row }) => units[row] >= 0)
  const shown = own.slice(offset, offset + limit)
  const plots = plotSamples(
    workspace,
    heldOut,
    shown.map(({ row }) => units[row]),
  )
  return {
    total: own.length,
    samples: shown.map(({ row, ...verdict }, place) => ({ ...plots[place], ...verdict })),
  }
}
