// The axes of a sweep's parallel coordinates. Heights run from 0 at the bottom to 1.
import { range } from '#shared/arrays'
import { valueToText } from '#shared/experiment/settings'
import { formatMetric } from '#shared/format'
import { shortenNames } from '#shared/names'
import { byName } from '#shared/order'
import { METRICS, metricWords } from '#shared/scores/metrics'
import type { Sweep, Trial } from '#shared/sweep/sweep'
import { formatShort } from '../../composables/display'

export interface ParallelAxis {
  title: string
  ticks: { text: string; height: number }[]
  /** The evenly spaced places at which a brush can end, from the bottom, as their values. */
  stops: string[]
  heightOf: (trial: Trial) => number
}

const MOST_TICKS = 9
const STOPS_ON_SCALE = 21
const ROOM_FOR_TICK = 18

function measured(
  title: string,
  values: number[],
  valueOf: (trial: Trial) => number,
  isLog: boolean,
  format: (value: number) => string,
  isFlipped = false,
): ParallelAxis {
  const [scale, unscale] = isLog ? [Math.log, Math.exp] : [Number, Number]
  const [low, high] = [Math.min(...values), Math.max(...values)].map((value) => scale(value))
  const upright = (share: number): number => (isFlipped ? 1 - share : share)
  const textAt = (share: number): string => format(unscale(low + share * (high - low)))
  return {
    title,
    ticks: (high > low ? [0, 0.25, 0.5, 0.75, 1] : [0.5]).map((share) => ({
      text: textAt(share),
      height: upright(share),
    })),
    stops: range(high > low ? STOPS_ON_SCALE : 1).map((stop) => textAt(upright(stop / (STOPS_ON_SCALE - 1)))),
    heightOf: (trial) => (high > low ? upright((scale(valueOf(trial)) - low) / (high - low)) : 0.5),
  }
}

function settingAxis(key: string, { design, trials }: Sweep): ParallelAxis {
  const asked = design.vary[key]
  const values = [...new Set(trials.map((trial) => trial.values[key]))]
  const numbers = values.filter((value) => typeof value === 'number')
  const isRange = !Array.isArray(asked) && values.length > MOST_TICKS
  // A trial that the setting does not apply to has no place on a scale, so then the values are only ranked.
  if (isRange && numbers.length === values.length) {
    return measured(key, numbers, (trial) => Number(trial.values[key]), asked.log, formatShort)
  }

  const textOf = (value: unknown): string => valueToText(value ?? '–')
  const texts = [
    ...new Set([
      ...values
        .filter((value) => typeof value !== 'number')
        .map(textOf)
        .sort(byName),
      ...numbers.sort((a, b) => a - b).map(textOf),
    ]),
  ]
  const heightAt = (index: number): number => (texts.length > 1 ? index / (texts.length - 1) : 0.5)
  return {
    title: key,
    stops: texts,
    ticks: shortenNames(texts, ROOM_FOR_TICK)
      .map((text, index) => ({ text, height: heightAt(index) }))
      .filter((_, index) => index % Math.ceil(texts.length / MOST_TICKS) === 0),
    heightOf: (trial) => heightAt(texts.indexOf(textOf(trial.values[key]))),
  }
}

/** The last is the inner score of `ranked`, with the best at the top. */
export function axesOf(sweep: Sweep, ranked: readonly Trial[]): ParallelAxis[] {
  const { metric, vary } = sweep.design
  const scoreOf = (trial: Trial): number => trial.validation.mean ?? 0
  return [
    ...Object.keys(vary).map((key) => settingAxis(key, sweep)),
    measured(
      `Inner ${metricWords(metric)}`,
      ranked.map(scoreOf),
      scoreOf,
      false,
      (value) => formatMetric(metric, value),
      METRICS[metric].better === 'lower',
    ),
  ]
}
