// Says when new data lies far outside the training data's range, as it does in another unit.
import { groupBy, range } from '#shared/arrays'
import { formatCount, listSome, quoterFor } from '#shared/format'
import type { DataRange, Departure } from '#shared/prediction/range'
import type { PredictJob, Target } from '#shared/runs/export'
import type { Warning } from '#shared/samples/dataset'
import { Signals, signalsPath } from '../../datasets/cache'
import type { NewRow } from '../../datasets/new-data'
import { findDepartures } from '../../datasets/prediction/departures'
import { featureNamesOf } from './training-facts'

const MOST_WARNINGS = 5

export const channelNamesOf = ({ input }: Target): string[] =>
  input.areChannelsNamed ? input.channelOrder : range(input.channels).map((index) => `channel ${index + 1}`)

/** `rows` are those of the converted signals. */
export function departuresIn(
  { target, scratch }: PredictJob,
  rows: readonly NewRow[],
  trained: DataRange,
): Departure[] {
  const names = (trained.of === 'feature' && featureNamesOf(target)) || channelNamesOf(target)
  const signals = new Signals(signalsPath(scratch))
  try {
    return findDepartures(signals, trained, names, (sample) => rows[sample].use?.course.name ?? rows[sample].subject)
  } finally {
    signals.close()
  }
}

function describeScaled({ kind, factor, found, usual }: Departure, size: string): string {
  const times = formatCount(Number(Math.max(factor ?? 1, 1 / (factor ?? 1)).toPrecision(3)))
  return `about ${times} times ${kind} than in the training data (${size} of ${found}, against ${usual}). Check the unit.`
}

const FINDINGS: Record<Departure['kind'], (departure: Departure, size: string) => string> = {
  larger: describeScaled,
  smaller: describeScaled,
  flat: () => 'flat, unlike in the training data. Check that it was recorded.',
  shifted: ({ found, usual }) =>
    `around ${found}, against ${usual} in the training data. Check the offset and the unit.`,
}

function placeOf({ where, share }: Departure): string {
  if (where.length > 0) return ` in ${listSome(where.map(quoterFor(where)), 3)}`
  return share < 1 ? ` in ${Math.round(100 * share)}% of the samples` : ''
}

/** Channels that are off in the same way share a warning, which has the figures of the first. */
export function rangeWarnings(departures: readonly Departure[], { of }: DataRange): Warning[] {
  const alike = groupBy(departures, (own) => JSON.stringify([own.kind, own.factor, own.where.length > 0]))
  const messages = [...alike.values()].map((same) => {
    const [first] = same
    const where = [...new Set(same.flatMap((own) => own.where))]
    const names = listSome(
      same.map(({ channel }) => channel),
      8,
    )
    const finding = FINDINGS[first.kind](first, of === 'feature' ? 'a usual size' : 'a usual sd')
    return `The data is far outside the model's range${placeOf({ ...first, where })}, so its predictions may mean nothing: ${names} ${same.length > 1 ? 'are' : 'is'} ${finding}`
  })
  return messages.slice(0, MOST_WARNINGS).map((message) => ({ code: 'out-of-range', message }))
}
