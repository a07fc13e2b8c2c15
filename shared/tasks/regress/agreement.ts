// How one target's predictions agree with its truth: what its three plots are drawn from.
import { mean, sampleSd, spreadOver } from '../../arrays'
import { oneOutput, type Predictions } from '../../scores/predictions'

const MOST_POINTS = 2000
/** Bland and Altman's limits hold 95% of normal differences. */
const LIMIT_SDS = 1.96

export interface Agreement {
  /** Evenly spread over the predictions. */
  points: { truth: number; predicted: number }[]
  /** Of all the predictions, as the next two are. */
  count: number
  /** The mean of predicted minus true. */
  bias: number
  /** Null for a single prediction. */
  limits: [low: number, high: number] | null
}

export function agreementOf(rows: Predictions, target: number, mostPoints = MOST_POINTS): Agreement {
  const {
    count,
    columns: { truth, predicted },
  } = oneOutput(rows, target)
  const differences = Array.from(truth, (value, row) => predicted[row] - value)
  const bias = mean(differences)
  const reach = LIMIT_SDS * sampleSd(differences)
  return {
    points: spreadOver(count, Math.min(count, mostPoints)).map((row) => ({
      truth: truth[row],
      predicted: predicted[row],
    })),
    count,
    bias,
    limits: count > 1 ? [bias - reach, bias + reach] : null,
  }
}

export interface AgreementPlot {
  title: string
  across: string
  up: string
  points: [x: number, y: number][]
  /** Straight lines to judge the points by, each from the leftmost point to the rightmost. */
  guides: [x: number, y: number][][]
}

export function plotsOf({ points, bias, limits }: Agreement): AgreementPlot[] {
  function plot(
    words: Pick<AgreementPlot, 'title' | 'across' | 'up'>,
    place: (truth: number, predicted: number) => [number, number],
    heights: ((x: number) => number)[],
  ): AgreementPlot {
    const placed = points.map(({ truth, predicted }) => place(truth, predicted))
    const xs = placed.map(([x]) => x)
    const ends = [Math.min(...xs), Math.max(...xs)]
    return { ...words, points: placed, guides: heights.map((heightAt) => ends.map((x) => [x, heightAt(x)])) }
  }
  const up = 'Predicted − true'
  return [
    plot(
      { title: 'Predicted against true', across: 'True', up: 'Predicted' },
      (truth, predicted) => [truth, predicted],
      [(x) => x],
    ),
    plot({ title: 'Residuals', across: 'Predicted', up }, (truth, predicted) => [predicted, predicted - truth], [
      () => 0,
    ]),
    plot(
      { title: 'Bland-Altman', across: 'Mean of predicted and true', up },
      (truth, predicted) => [(predicted + truth) / 2, predicted - truth],
      [bias, ...(limits ?? [])].map((level) => () => level),
    ),
  ]
}
