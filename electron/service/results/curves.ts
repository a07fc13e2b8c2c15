// A run's curves, for charts and as CSV.
import type { Parsed, Result } from '#shared/api/contract'
import { range } from '#shared/arrays'
import { csvLine } from '#shared/csv'
import { InputError } from '#shared/errors'
import { isNetwork } from '#shared/experiment/network'
import { listSome, quoterFor } from '#shared/format'
import { bandOf, type Curve, type Span } from '#shared/runs/curves'
import { epochSize, stepsPerEpoch } from '#shared/scheduling/work'
import { PointView } from '../../files/points'
import type { Db } from '../../store/database'
import { readCurve, type Reduction } from '../../store/tables/curves'
import { readFolds } from '../../store/tables/folds'
import { readAnyRecord } from '../../store/tables/records'
import { readSummary } from '../../store/tables/runs'
import { listSeries, readEncoded, type SeriesKey } from '../../store/tables/series'

const SPARKLINE_POINTS = 24
const SPARKLINE_FOLDS = 5

interface Lane extends SeriesKey {
  stepsPerEpoch: number
}

/** Where a series is stored: once a fold, or once for each stretch of a log. A log also answers to our names for curves. */
function lanesOf(db: Db, run: string): (series: string) => Lane[] {
  const stored = readAnyRecord(db, run)
  if (stored.kind === 'predictions') return () => []
  if (stored.kind === 'logs') {
    const all = stored.record.series
    return (asked) => {
      const found = all.find(({ name }) => name === asked) ?? all.find(({ standsFor }) => standsFor === asked)
      return found ? range(found.stretches).map((fold) => ({ run, series: found.name, fold, stepsPerEpoch: 1 })) : []
    }
  }
  const { settings } = stored.record
  if (!isNetwork(settings)) return () => []
  const { batch } = settings.train
  const folds = readFolds(db, run).filter(({ steps }) => steps > 0)
  return (series) =>
    folds.map(({ index, sizes }) => ({
      run,
      series,
      fold: index,
      stepsPerEpoch: stepsPerEpoch(epochSize(sizes), batch),
    }))
}

function within(span: Span | undefined, lane: Lane): Reduction['within'] {
  if (!span) return undefined
  const scale = span.axis === 'epoch' ? lane.stepsPerEpoch : 1
  return { of: span.axis === 'seconds' ? 'seconds' : 'step', from: span.from * scale, to: span.to * scale }
}

/** Leaves out lanes that have no points there. */
const curvesOf = (db: Db, lanes: readonly Lane[], width: number, span?: Span, smoothing?: number): Curve[] =>
  lanes
    .map((lane) => ({
      fold: lane.fold,
      stepsPerEpoch: lane.stepsPerEpoch,
      ...readCurve(db, lane, { width, within: within(span, lane), smoothing }),
    }))
    .filter(({ steps, nonFinite }) => steps.length + nonFinite.length > 0)

export const readCurves = (
  db: Db,
  { id, series, width, span, smoothing }: Parsed<'readCurves'>,
): Result<'readCurves'> =>
  db.read(() => {
    const lanesFor = lanesOf(db, id)
    return Object.fromEntries(series.map((name) => [name, curvesOf(db, lanesFor(name), width, span, smoothing)]))
  })

/** The training loss: by epoch once there are a few, and by step until then. */
export function sparklineOf(db: Db, run: string): number[] {
  const lanesFor = lanesOf(db, run)
  const lineOf = (series: string): number[] =>
    bandOf(curvesOf(db, lanesFor(series).slice(0, SPARKLINE_FOLDS), SPARKLINE_POINTS), SPARKLINE_POINTS, 1).mean
  const byEpoch = lineOf('train/loss')
  const byStep = byEpoch.length < 5 ? lineOf('step/loss') : []
  const line = byStep.length > 0 ? byStep : byEpoch
  return line.map((value) => Number(value.toPrecision(3)))
}

/** Every stored point, unreduced, a line at a time. */
export function* curvesCsv(db: Db, { ids, series, span }: Parsed<'readCurvesCsv'>): Generator<string> {
  const runs = ids.map((id) => ({
    ...readSummary(db, id),
    lanes: series.flatMap(lanesOf(db, id)),
    stored: listSeries(db, id),
  }))
  const hasPoints = runs.some(({ lanes, stored }) =>
    lanes.some((lane) => stored.some((own) => own.series === lane.series)),
  )
  if (!hasPoints && !span) {
    const known = [...new Set(runs.flatMap(({ stored }) => stored.map((lane) => lane.series)))]
    throw new InputError(
      `There are no points of ${listSome(series.map(quoterFor(series)))}.${known.length > 0 ? ` There are some of ${listSome(known, 20)}.` : ''}`,
    )
  }

  yield csvLine(['run', 'name', 'series', 'fold', 'step', 'epoch', 'seconds', 'value'])
  for (const { id, name, kind, lanes } of runs) {
    for (const lane of lanes) {
      const view = new PointView(readEncoded(db, lane))
      const shown = within(span, lane)
      const start = csvLine([id, name, lane.series, lane.fold]).trimEnd()
      for (let index = 0; index < view.length; index++) {
        const point = view.at(index)
        if (shown && (point[shown.of] < shown.from || point[shown.of] > shown.to)) continue
        const epoch = kind === 'logs' ? '' : Number((point.step / lane.stepsPerEpoch).toPrecision(10))
        yield `${start},${point.step},${epoch},${Number(point.seconds.toFixed(3))},${point.value}\n`
      }
    }
  }
}
