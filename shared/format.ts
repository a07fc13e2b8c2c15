import { graphemesOf, shortenerFor } from './names'
import { datasetKindOf, type DatasetContents, type SampleShape } from './samples/dataset'
import type { DatasetKind } from './samples/kinds'
import { describeSize, isFlat, nounsFor } from './samples/volumes'
import type { TimeLeft } from './scheduling/time-left'
import { METRICS, metricsIn, shortTitle, type MetricName, type Spread, type Summary } from './scores/metrics'

/** A formatter that is made as this file loads would add 20 ms to the start of every process. */

export const formatCount = (count: number): string => count.toLocaleString('en-US')

/** For a count that is a mean over models. */
export const formatMeanCount = (count: number): string => formatCount(Math.round(10 * count) / 10)

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`

type Shaped = SampleShape & Pick<DatasetContents, 'volumes' | 'conversations'>

const SHAPE_WORDS: Record<DatasetKind, (shape: Shaped) => string> = {
  signals: ({ channels, length, image, patch }) =>
    `${plural(channels, 'channel')} of ${(patch ?? image)?.join(' x ') ?? plural(length, 'point')}`,
  volumes: ({ channels, volumes }) =>
    `${plural(channels, 'channel')} of about ${describeSize(volumes?.size ?? [])} ${nounsFor(isFlat(volumes)).point}s`,
  conversations: ({ length }) => `about ${plural(length, 'token')}`,
}

export const describeShape = (shape: Shaped): string => SHAPE_WORDS[datasetKindOf(shape)](shape)

/** The nudge makes equal scores that were computed in different ways round the same way. */
const withDecimals = (value: number, decimals: number): string => (value + 1e-12).toFixed(decimals)

export const formatScore = (value: number | null | undefined): string =>
  typeof value === 'number' ? withDecimals(value, 3).replace('-0.000', '0.000') : '–'

/** What has units may be tiny, as distances in microscopy are, and so keeps three digits of its own. So does a loss that would show as 0. */
export function formatMetric(metric: MetricName | undefined, value: number | null | undefined): string {
  if (!metric || !value) return formatScore(value)
  const isTiny = METRICS[metric].hasUnits ? Math.abs(value) < 0.1 : metric === 'loss' && value < 0.001
  return isTiny ? value.toPrecision(3) : formatScore(value)
}

/** The sd ends at the mean's last decimal, as journals print it, unless the mean has an exponent. */
export function formatSpread(spread: Spread | undefined, metric?: MetricName): string {
  const centre = formatMetric(metric, spread?.mean)
  if (typeof spread?.sd !== 'number') return centre
  const decimals = /\.(\d+)$/.exec(centre)?.[1].length
  return `${centre} ± ${decimals ? withDecimals(spread.sd, decimals) : formatMetric(metric, spread.sd)}`
}

/** For a list of runs, under a heading that says Accuracy. */
export function formatHeadline(summary: Summary): string {
  const [metric] = metricsIn(summary)
  return `${metric === 'accuracy' ? '' : `${shortTitle(metric)} `}${formatSpread(summary[metric], metric)}`
}

export const formatInterval = (interval: readonly number[] | null, metric: MetricName): string =>
  interval?.map((end) => formatMetric(metric, end)).join(' to ') ?? '–'

export const formatP = (p: number): string => (p < 0.001 ? '< 0.001' : p.toFixed(3))

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB']
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10))
  const value = bytes / 1024 ** power
  return `${value.toFixed(power > 0 && value < 10 ? 1 : 0)} ${units[power]}`
}

export function formatDuration(seconds: number): string {
  const whole = Math.round(seconds)
  const both = (large: string, small: number, unit: string): string => (small > 0 ? `${large} ${small} ${unit}` : large)
  if (whole < 60) return `${whole} s`
  if (whole < 600) return both(`${Math.floor(whole / 60)} min`, whole % 60, 's')
  const minutes = Math.round(seconds / 60)
  if (minutes < 60) return `${minutes} min`
  if (minutes < 48 * 60) return both(`${Math.floor(minutes / 60)} h`, minutes % 60, 'min')
  const hours = Math.round(minutes / 60)
  return both(`${Math.floor(hours / 24)} d`, hours % 24, 'h')
}

/** For measured times, where tenths of a second can matter. */
export function formatTime(seconds: number | null): string {
  if (seconds === null) return '–'
  return seconds < 10 ? `${seconds.toFixed(1)} s` : formatDuration(seconds)
}

const ROUNDING = [
  { under: 30, step: 1 },
  { under: 120, step: 5 },
  { under: 300, step: 10 },
]

/** Drops digits that an estimate cannot vouch for. */
function roughly(seconds: number): string {
  const step = ROUNDING.find(({ under }) => seconds < under)?.step ?? 60
  return formatDuration(Math.max(1, Math.round(seconds / step) * step))
}

export function formatTimeLeft({ seconds, low, high, sure }: TimeLeft): string {
  const from = roughly(low)
  const to = roughly(high)
  return sure || from === to ? `about ${roughly(seconds)}` : `${from} to ${to}`
}

const MOST_QUOTED = 40

/** Shows a piece of the user's file in a message: quoted, on one line, and short. */
export function quote(text: string): string {
  // The text may be a whole file, and one grapheme may have any number of accents.
  const start = graphemesOf(text.slice(0, 10 * MOST_QUOTED))
    .slice(0, MOST_QUOTED)
    .join('')
  return JSON.stringify(start === text ? text : `${start}…`)
}

/** Quotes any of these names in a message, so that it cannot be taken for another of them. */
export function quoterFor(names: readonly string[]): (name: string) => string {
  const shorten = shortenerFor(names, MOST_QUOTED)
  return (name) => JSON.stringify(shorten(name))
}

export function listSome(items: readonly string[], most = 5, total = items.length): string {
  const shown = items.slice(0, most).join(', ')
  return total > most ? `${shown} and ${formatCount(total - most)} more` : shown
}
