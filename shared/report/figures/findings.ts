// The figures of what was found out about a finished run. `whose` is its name.
import { range, tally } from '../../arrays'
import { inPlace, type Explanation } from '../../explain/explanation'
import { dropTitle, kindsIn, partTitle } from '../../explain/words'
import { GREY, type Estimate, type Figure, type Series, type XY } from '../../figures/figure'
import { plural } from '../../format'
import { colourOf } from '../../palette'
import type { LearningCurve } from '../../retraining/learning-curve'
import type { Permutation } from '../../retraining/permutation'
import { formatPermutationP, PLURALS, scoreWords } from '../../retraining/words'
import { capitalised } from '../words'
import { banded } from './runs'

const MOST_BINS = 25
const MOST_PARTS = 20

/** The outline of their histogram. */
function histogramOf(values: readonly number[], alsoShown: number): XY[] {
  const least = Math.min(...values)
  const bins = Math.min(MOST_BINS, Math.ceil(Math.sqrt(2 * values.length)))
  const span = Math.max(...values) - least || Math.abs(alsoShown - least) / 10 || 0.01
  const counts = tally(
    values.map((value) => Math.min(bins - 1, Math.floor((bins * (value - least)) / span))),
    bins,
  )
  const steps = range(bins).flatMap((bin) =>
    [bin, bin + 1].map((edge): XY => [least + (span * edge) / bins, counts[bin]]),
  )
  return [[least, 0], ...steps, [least + span, 0]]
}

export function permutationFigure(test: Permutation, whose: string): Figure[] {
  const scores = test.nullScores.filter((score) => score !== null)
  if (scores.length === 0) return []
  const outline = histogramOf(scores, test.score)
  const top = Math.max(...outline.map(([, count]) => count))
  const real = [0, top].map((count): XY => [test.score, count])
  const series: Series[] = [
    { label: 'Shuffled labels', mark: 'area', colour: GREY, opacity: 0.5, points: outline },
    { label: `Real labels, p = ${formatPermutationP(test.p)}`, mark: 'line', colour: colourOf(0), points: real },
  ]
  const x = { title: capitalised(scoreWords(test)) }
  return [
    {
      name: 'permutation',
      caption: `The permutation test of ${whose}: its ${scoreWords(test)} among those of ${plural(scores.length, 'shuffle')} of the labels.`,
      drawing: { kind: 'plot', x, y: { title: 'Shuffles', min: 0, isWhole: true }, series },
    },
  ]
}

export function learningFigure(curve: LearningCurve, whose: string): Figure {
  const { points, counts, draws } = curve
  const series = banded(
    { mark: 'line and dots', colour: colourOf(0) },
    points.map(({ size, score }) => [size, score]),
    points.map(({ sd }) => sd ?? 0),
  )
  const x = { title: `Training ${PLURALS[counts]} per fold`, min: 0, isWhole: true }
  return {
    name: 'learning curve',
    caption: `The learning curve of ${whose}: the mean of ${plural(draws, 'random subset')} of each size, ± one SD. The last point is the run itself.`,
    drawing: { kind: 'plot', x, y: { title: capitalised(scoreWords(curve)) }, series },
  }
}

export const dropFigures = (explanation: Explanation, whose: string): Figure[] =>
  kindsIn(explanation).map((kind) => {
    const ranked = explanation[kind].slice(0, MOST_PARTS)
    const rows = (kind === 'times' || kind === 'bands' ? inPlace(ranked) : ranked).map(
      ({ name, drop, sd }): Estimate => ({
        name,
        value: drop,
        interval: sd === null ? null : [drop - sd, drop + sd],
        colour: colourOf(0),
      }),
    )
    const title = dropTitle(explanation.metric)
    const spread = explanation.folds > 1 ? ': the mean over folds, ± one SD' : ''
    const some =
      explanation[kind].length > MOST_PARTS ? ` The first ${MOST_PARTS} of ${explanation[kind].length} are shown.` : ''
    return {
      name: `drops ${kind}`,
      caption: `${title} of ${whose} without each ${partTitle(explanation, kind).toLowerCase()}${spread}.${some}`,
      drawing: { kind: 'estimates', x: { title }, rows, guide: { at: 0 } },
    }
  })
