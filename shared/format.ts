import type { DatasetContents, SampleShape } from './samples/dataset'
import { metricsIn, shortTitle, type MetricName, type Spread, type Summary } from './scores/metrics'
import type { TimeLeft } from './scheduling/time-left'

const COUNTS = new Intl.NumberFormat('en-US')

export const formatCount = (count: number): string => COUNTS.format(count)

/** For a count that is a mean over models. */
export const formatMeanCount = (count: number): string => formatCount(Math.round(10 * count) / 10)

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${formatCount(count)} ${count === 1 ? one : many}`

export function describeShape({
  channels,
  length,
  image,
  patch,
  volumes,
  conversations,
}: SampleShape & Pick<DatasetContents, 'volumes' | 'conversations'>): string {
  if (conversations) return `about ${plural(length, 'token')}`
  const extent = volumes ? `about ${volumes.size.join(' x ')} voxels` : (patch ?? image)?.join(' x ')
  return `${plural(channels, 'channel')} of ${extent ?? plural(length, 'point')}`
}

/** The nudge makes equal scores that were computed in different ways round the same way. */
export const formatScore = (value: number | null | undefined): string =>
  typeof value === 'number' ? (value + 1e-12).toFixed(3) : '–'

/** Distances in microscopy are thousandths of a millimetre, and so keep three digits of their own. */
export const formatMetric = (metric: MetricName | undefined, value: number | null | undefined): string =>
  metric === 'hausdorff95' && value && Math.abs(value) < 0.1 ? value.toPrecision(3) : formatScore(value)

export function formatSpread(spread: Spread | undefined, metric?: MetricName): string {
  const centre = formatMetric(metric, spread?.mean)
  return typeof spread?.sd === 'number' ? `${centre} ± ${formatMetric(metric, spread.sd)}` : centre
}

/** For a list of runs, under a heading that says Accuracy. */
export function formatHeadline(summary: Summary): string {
  const [metric] = metricsIn(summary)
  return `${metric === 'accuracy' ? '' : `${shortTitle(metric)} `}${formatSpread(summary[metric])}`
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
export const formatTime = (seconds: number | null): string =>
  seconds === null ? '–' : seconds < 10 ? `${seconds.toFixed(1)} s` : formatDuration(seconds)

/** Drops digits that an estimate cannot vouch for. */
function roughly(seconds: number): string {
  const step = seconds < 30 ? 1 : seconds < 120 ? 5 : seconds < 300 ? 10 : 60
  return formatDuration(Math.max(1, Math.round(seconds / step) * step))
}

export function formatTimeLeft({ seconds, low, high, sure }: TimeLeft): string {
  const from = roughly(low)
  const to = roughly(high)
  return sure || from === to ? `about ${roughly(seconds)}` : `${from} to ${to}`
}

/** Shows a piece of the user's file in a message: quoted, on one line, and short. */
export const quote = (text: string): string => JSON.stringify(text.length > 40 ? `${text.slice(0, 40)}…` : text)

export function listSome(items: readonly string[], most = 5, total = items.length): string {
  const shown = items.slice(0, most).join(', ')
  return total > most ? `${shown} and ${formatCount(total - most)} more` : shown
}
