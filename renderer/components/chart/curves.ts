// What a chart of folds' curves looks like.
import type { ChartOptions } from 'chart.js'
import { colourOf } from '#shared/palette'
import { bandOf, type Curve } from '#shared/runs/curves'
import { METRIC_NAMES, METRICS } from '#shared/scores/metrics'
import type { ChartView } from '../../composables/chart-view'
import { isShare } from '../results/ranking'
import { lineOf, optionsFor, themed, type Line, type XY } from './base'

const BAND_POINTS = 120

const trendOf = (curve: Curve): Curve => ({ ...curve, ...curve.smoothed })

/** The folds' mean and its band, wherever at least `least` of them have got to. */
export function meanLines(curves: readonly Curve[], least: number, label: string, colour: string): Line[] {
  // One curve is its own mean, and resampling it would lose its spikes.
  if (curves.length === 1 && least === 1) return [{ ...foldLine(trendOf(curves[0]), label, colour), borderWidth: 2 }]
  const { epochs, mean, sd } = bandOf(curves.map(trendOf), BAND_POINTS, least)
  const at = (sds: number): XY[] => epochs.map((x, index) => ({ x, y: mean[index] + sds * sd[index] }))
  const edge = { borderWidth: 0, pointHoverRadius: 0, order: 2 }
  return [
    lineOf(label, at(0), colour, { borderWidth: 2, pointRadius: epochs.length === 1 ? 3 : 0, order: 0 }),
    lineOf(undefined, at(-1), colour, edge),
    lineOf(undefined, at(1), `${colour}1f`, { ...edge, fill: '-1' }),
  ]
}

function foldLine({ steps, values, stepsPerEpoch }: Curve, label: string | undefined, colour: string): Line {
  const data = steps.map((step, index) => ({ x: step / stepsPerEpoch, y: values[index] }))
  return lineOf(label, data, colour, {
    borderWidth: data.length > 200 ? 0.8 : 1.3,
    pointRadius: data.length < 4 ? 2.5 : 0,
    order: 1,
  })
}

/** A smoothed curve is drawn over its raw one, which fades but stays, spikes and all. */
function foldLines(curve: Curve, label: string): Line[] {
  const colour = colourOf(curve.fold)
  if (!curve.smoothed) return [foldLine(curve, label, colour)]
  return [
    { ...foldLine(trendOf(curve), label, colour), borderWidth: 1.5 },
    { ...foldLine(curve, undefined, `${colour}38`), order: 3, pointHoverRadius: 0 },
  ]
}

/** Crosses along the top, where a fold's value was not finite. */
function faultMarks({ nonFinite, stepsPerEpoch, fold }: Curve, label: string, top: number): Line {
  const data = nonFinite.map((step) => ({ x: step / stepsPerEpoch, y: top }))
  return lineOf(`${label}, not finite`, data, colourOf(fold), {
    showLine: false,
    clip: 8,
    pointStyle: 'crossRot',
    pointRadius: 5,
  })
}

export function linesFor(curves: readonly Curve[], titleOf: (fold: number) => string, withMean = true): Line[] {
  const drawable = curves.filter(({ values }) => values.length > 0)
  const top = Math.max(0, ...drawable.map(({ values }) => Math.max(...values)))
  return [
    ...(withMean && drawable.length > 1 ? meanLines(drawable, 2, 'Mean', themed('--text')) : []),
    ...drawable.flatMap((curve) => foldLines(curve, titleOf(curve.fold))),
    ...curves
      .filter(({ nonFinite }) => nonFinite.length > 0)
      .map((curve) => faultMarks(curve, titleOf(curve.fold), top)),
  ]
}

/** Whether a series such as `validation/f1` is of a score that rises towards 1. */
export const isShareSeries = (series: string): boolean =>
  METRIC_NAMES.some((name) => series.endsWith(`/${name}`) && isShare(name) && METRICS[name].better === 'higher')

/** `areShares`: the values lie between 0 and 1, where a log scale would be of no use. */
export function curveOptions(
  along: { title: string; end: number },
  curves: readonly Curve[],
  areShares: boolean,
  { zoom, isLog }: ChartView,
): ChartOptions<'line'> {
  // The band may reach past what is possible, and should not stretch the axis there.
  const lowest = Math.min(...curves.map(({ values }) => Math.min(...values)))
  const lowestPositive = Math.min(...curves.map(({ values }) => Math.min(...values.filter((value) => value > 0))))
  const x = { title: along.title, min: zoom?.from ?? 0, max: zoom?.to ?? along.end }
  if (isLog && !areShares && lowestPositive < Infinity) {
    return optionsFor(x, {
      isLog,
      min: lowestPositive / 1.2,
      max: 1.2 * Math.max(...curves.map(({ values }) => Math.max(...values))),
    })
  }
  if (zoom) return optionsFor(x, {})
  return optionsFor(
    x,
    areShares ? { max: 1, min: Math.min(0.8, Math.floor(lowest * 5) / 5) } : { min: lowest < 0 ? undefined : 0 },
  )
}
