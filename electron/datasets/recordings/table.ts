// A recording in a table: its rate and its gaps come from the column of times.
import { sum } from '#shared/arrays'
import { InputError } from '#shared/errors'
import { quote } from '#shared/format'
import type { Source } from '../formats/reader'
import { simplify } from '../formats/tables/header'
import { evenRateOf } from '../formats/tables/times'
import { clockOfTable } from './own-clock'
import { readPointTable, type PointTable, type Run } from './point-table'
import type { Annotation, Recording, Stretch } from './recording'

/** A jump of more than this many usual steps is a gap. */
const GAP_STEPS = 5
const COMPARED_TIMES = 10_000
const UNITS: [RegExp, number][] = [
  [/ms$/, 1e-3],
  [/us$/, 1e-6],
  [/ns$/, 1e-9],
  // The s of timestamps or steps is no unit.
  [/(sec|seconds)$/, 1],
]

export const unitIn = (name: string): number | undefined =>
  UNITS.find(([unit]) => unit.test(simplify(name)))?.[1] ?? (/[^a-z]s\W*$/i.test(name) ? 1 : undefined)

/** The rows at which the subject or the session changes, or time jumps or goes back. */
function breaksOf({ time, groups = [], sessions = [] }: PointTable): number[] {
  const breaks = new Set([0, ...[...groups, ...sessions].map(({ first }) => first)])
  if (time) {
    const steps = time.values.subarray(1).map((value, row) => value - time.values[row])
    const rising = steps.filter((step) => step > 0).sort()
    steps.forEach((step, row) => (step < 0 || step > GAP_STEPS * rising[rising.length >> 1]) && breaks.add(row + 1))
  }
  return [...breaks].sort((a, b) => a - b)
}

/** The rate, and the seconds in a unit of the column of times. */
function clockOf(
  path: string,
  { time }: PointTable,
  spans: number[][],
  given: number | undefined,
): { rate: number; unit: number } {
  const step = time
    ? sum(spans.map(([from, to]) => time.values[to - 1] - time.values[from])) /
      sum(spans.map(([from, to]) => to - from - 1))
    : NaN
  // Whole steps under a name without a unit could be seconds, milliseconds or a mere count.
  const unit = time && (time.isClock ? 1 : (unitIn(time.name) ?? (step < 1 ? 1 : undefined)))
  if (unit !== undefined && step > 0) {
    const rate = 1 / (step * unit)
    const drift =
      (spans.reduce((most, [from, to]) => Math.max(most, to - from), 0) * Math.abs(Math.round(rate) - rate)) / rate
    return { rate: drift < 0.5 && Math.round(rate) > 0 ? Math.round(rate) : Number(rate.toPrecision(9)), unit }
  }
  if (given !== undefined) return { rate: given, unit: 1 / (step * given) }
  const cause = time ? `the unit of ${quote(time.name)} is not clear` : 'there is no column of times'
  throw new InputError(`${path}: ${cause}, so the sampling rate is unknown. Set data.rate, in Hz.`)
}

const FEWEST_ROWS_FOR_RATE = 32
const OTHER_RECORDER = 1.15

/** Where the subjects in one table were recorded at different rates. Undefined for a span that is short or uneven. */
function ratesOfSpans({ time }: PointTable, spans: number[][], unit: number): (number | undefined)[] | undefined {
  const rates = spans.map(([from, to]) => {
    const own = time && to - from >= FEWEST_ROWS_FOR_RATE ? evenRateOf(time.values.subarray(from, to)) : undefined
    return own && Number((own / unit).toPrecision(4))
  })
  const known = rates.filter((rate) => rate !== undefined).sort((a, b) => a - b)
  return known[known.length - 1] > OTHER_RECORDER * known[0] ? rates : undefined
}

function onEvenSteps(values: Float32Array, places: Float64Array): Float32Array {
  let row = 0
  return new Float32Array(Math.floor(places[places.length - 1]) + 1).map((_, point) => {
    while (row < places.length - 2 && places[row + 1] <= point) row++
    const share = (point - places[row]) / (places[row + 1] - places[row] || 1)
    return values[row] + share * (values[row + 1] - values[row])
  })
}

/** The place of the run that holds the row. */
function runAt(runs: readonly Run[], row: number): number {
  let low = 0
  let high = runs.length - 1
  while (low < high) {
    const middle = (low + high + 1) >> 1
    if (runs[middle].first <= row) low = middle
    else high = middle - 1
  }
  return low
}

export function openTableRecording(path: string, source: Source): Recording {
  const table = readPointTable(path, source)
  const { names, units, roles, columns, time, labels, groups, sessions } = table
  const breaks = breaksOf(table)
  const spans = breaks.map((from, index) => [from, breaks.at(index + 1) ?? columns[0].length])
  const { rate: usual, unit } = clockOf(path, table, spans, source.rate)
  const ownRates = source.literal ? undefined : ratesOfSpans(table, spans, unit)
  const notes = new Set(table.notes)

  let restarts = 0
  const stretches = spans.map(([from, to], span): Stretch => {
    const rate = ownRates?.[span] ?? usual
    if (time && time.values[from] < time.values[from - 1]) restarts++
    const hasTimes = time !== undefined && Number.isFinite(unit)
    const places = hasTimes
      ? time.values.subarray(from, to).map((value) => (value - time.values[from]) * unit * rate)
      : undefined
    const uneven = places?.some((place, row) => Math.abs(place - row) > 0.5) ? places : undefined
    // Interpolation would keep one value of each time, and lose the others.
    if (
      time &&
      uneven &&
      2 * new Set(uneven.subarray(0, COMPARED_TIMES)).size <= Math.min(uneven.length, COMPARED_TIMES)
    ) {
      throw new InputError(
        `${path}: most rows repeat the time before them in ${quote(time.name)}, from point ${from + 1} on. If the times are rounded, list the column in data.ignore and set data.rate.`,
      )
    }
    if (uneven) notes.add('The times are uneven, so values are interpolated onto even steps.')
    const start = hasTimes ? (time.values[from] - time.values[0]) * unit : from / rate
    const points = uneven ? Math.floor(uneven[uneven.length - 1]) + 1 : to - from
    const secondsAt = (row: number): number => start + (row < to ? (uneven?.[row - from] ?? row - from) : points) / rate
    const annotations = labels
      ?.slice(runAt(labels, from), runAt(labels, to - 1) + 1)
      .map(({ first, value }, index, own): Annotation => {
        const onset = secondsAt(Math.max(from, first))
        return { onset, duration: Math.max(1e-9, secondsAt(own.at(index + 1)?.first ?? to) - onset), label: value }
      })
    return {
      ...{ start, annotations, restarts, rate, seconds: points / rate },
      isInMemory: true,
      session: sessions?.[runAt(sessions, from)].value ?? undefined,
      cellsIn: (first, last) =>
        table.cells?.between(first + 0.5 / rate, last - 0.5 / rate, (row) =>
          row < from ? -Infinity : secondsAt(row),
        ) ?? [],
      group: groups && (groups[runAt(groups, from)].value ?? ''),
      read: (channel) =>
        uneven ? onEvenSteps(columns[channel].subarray(from, to), uneven) : columns[channel].slice(from, to),
    }
  })
  return {
    channels: names.map((name, index) => ({ name, rate: usual, unit: units[index] })),
    clock: clockOfTable(table, unit),
    roles,
    labelFindings: table.labelFindings,
    stretches,
    annotations: [],
    notes: [...notes],
  }
}
