// The shuffles' scores and the learning curve, as lines of a chart.
import { tally } from '#shared/arrays'
import type { LearningCurve } from '#shared/retraining/learning-curve'
import type { Permutation } from '#shared/retraining/permutation'
import { scoreTitle, trainingTitle } from '#shared/retraining/words'
import { lineOf, optionsFor, themed, type Drawing, type Line, type XY } from '../chart/base'

const BINS = { fewest: 5, most: 30 }
/** Of an axis's span, on each side. */
const MARGIN = 0.06
const HEADROOM = 1.15

const UNSEEN = { borderWidth: 0, pointHoverRadius: 0 }

const band = (low: XY[], high: XY[], colour: string): Line[] => [
  lineOf(undefined, low, colour, UNSEEN),
  lineOf(undefined, high, colour, { ...UNSEEN, fill: '-1' }),
]

/** The outline of a histogram. Equal scores make one bar, `least` wide. */
function outlineOf(scores: readonly number[], least: number): XY[] {
  if (scores.length === 0) return []
  const spread = Math.max(...scores) - Math.min(...scores)
  const wanted = Math.min(BINS.most, Math.max(BINS.fewest, Math.round(1.5 * Math.sqrt(scores.length))))
  const bins = Math.max(1, Math.min(wanted, new Set(scores).size))
  const width = spread / bins || least
  const from = Math.min(...scores) - (spread ? 0 : width / 2)
  const counts = tally(
    scores.map((score) => Math.min(bins - 1, Math.floor((score - from) / width))),
    bins,
  )
  const tops = counts.flatMap((y, bin) => [bin, bin + 1].map((edge) => ({ x: from + edge * width, y })))
  return [{ x: from, y: 0 }, ...tops, { x: from + bins * width, y: 0 }]
}

export function drawShuffles(test: Permutation): Drawing {
  const { score } = test
  const scores = test.nullScores.filter((own) => own !== null)
  const span = Math.max(score, ...scores) - Math.min(score, ...scores) || Math.abs(score) || 1
  const outline = outlineOf(scores, span / BINS.most)
  const along = [score, ...outline.map(({ x }) => x)]
  const top = Math.ceil(HEADROOM * Math.max(1, ...outline.map(({ y }) => y)))
  const muted = themed('--muted')
  const floor = outline.map(({ x }) => ({ x, y: 0 }))
  const real = [0, top].map((y) => ({ x: score, y }))
  return {
    lines: [
      ...band(floor, outline, `${muted}40`),
      lineOf('Shuffled labels', outline, muted, { borderWidth: 1 }),
      lineOf('Real labels', real, themed('--accent'), { borderWidth: 2.5 }),
    ],
    options: optionsFor(
      { title: scoreTitle(test), min: Math.min(...along) - MARGIN * span, max: Math.max(...along) + MARGIN * span },
      { title: 'Shuffles', min: 0, max: top, format: (count) => (Number.isInteger(count) ? String(count) : '') },
    ),
  }
}

export function drawCurve(curve: LearningCurve): Drawing {
  const { points } = curve
  const accent = themed('--accent')
  const edge = (sign: number): XY[] => points.map(({ size, score, sd }) => ({ x: size, y: score + sign * (sd ?? 0) }))
  const draws = points.slice(0, -1).flatMap(({ size, scores }) => scores.map((y) => ({ x: size, y })))
  return {
    lines: [
      ...band(edge(-1), edge(1), `${accent}26`),
      lineOf('One subset', draws, themed('--muted'), { showLine: false, pointRadius: 2, borderWidth: 0, clip: 6 }),
      lineOf('Mean', edge(0), accent, { borderWidth: 2, pointRadius: 3.5, clip: 6 }),
    ],
    options: optionsFor(
      { title: trainingTitle(curve), min: 0, max: (1 + MARGIN) * points[points.length - 1].size },
      { title: scoreTitle(curve) },
    ),
  }
}
