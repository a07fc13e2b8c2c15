// The figures of held-out predictions: ROC curves, calibration and confusion.
import { GREY, type Figure, type Plot, type Series, type XY } from '../../figures/figure'
import { formatScore } from '../../format'
import { colourOf } from '../../palette'
import { describeCounts } from '../../runs/describe'
import type { ScoredRun } from '../../runs/run'
import type { Analysis } from '../../scores/analysis'
import type { Roc } from '../../scores/roc'
import { leadOf } from '../../scores/unit-scores'
import { scoredOf, titlerFor, type Contents, type Reported } from '../contents'
import { capitalised, sampleNoun } from '../words'
import { lookOfRun } from './runs'

export const MOST_CLASSES_IN_MATRIX = 16
/** The palette has so many colours. */
const MOST_CURVES = 8

export type Analysed = Reported<ScoredRun> & { analysis: Analysis }

export const analysedOf = (contents: Contents): Analysed[] =>
  scoredOf(contents).filter((run): run is Analysed => run.analysis !== null)

function square(across: string, up: string, series: readonly Series[]): Plot {
  const diagonal: Series = { mark: 'guide', colour: GREY, points: [0, 1].map((at): XY => [at, at]) }
  const x = { title: across, min: 0, max: 1 }
  return { kind: 'plot', x, y: { ...x, title: up }, series: [diagonal, ...series], isSquare: true }
}

interface NamedRoc extends Roc {
  name: string
  colour: string
}

const rocPlot = (curves: readonly NamedRoc[]): Plot =>
  square(
    '1 − specificity',
    'Sensitivity',
    curves.map(({ name, colour, auc, points }) => ({
      label: `${name} (AUC ${formatScore(auc)})`,
      mark: 'line',
      colour,
      points,
    })),
  )

/** Of the positive class, by what the run leads with and then by sample. */
function positiveCurves(run: Analysed): (Roc & { unit: string })[] {
  const { roc, positive } = run.analysis
  const lead = leadOf(run.analysis)
  const ofSamples = roc?.find(({ name }) => name === positive)
  const curves = [lead?.roc && { ...lead.roc, unit: lead.unit }, ofSamples && { ...ofSamples, unit: sampleNoun(run) }]
  return curves.flatMap((curve) => (curve && curve.auc !== null ? curve : []))
}

function classRocFigure(contents: Contents, run: Analysed): Figure[] {
  const curves = (run.analysis.roc ?? []).map((curve, place) => ({ ...curve, colour: colourOf(place) }))
  const defined = curves.filter(({ auc }) => auc !== null)
  if (defined.length === 0 || curves.length > MOST_CURVES) return []
  return [
    {
      name: contents.runs.length > 1 ? `roc ${run.id}` : 'roc',
      caption: `ROC curves of “${titlerFor(contents)(run.id)}”, each class against the rest, over held-out ${sampleNoun(run)}s.`,
      drawing: rocPlot(defined),
    },
  ]
}

/** Runs that detect the same class share a figure. */
export function rocFigures(contents: Contents): Figure[] {
  const runs = analysedOf(contents)
  const positives = [...new Set(runs.flatMap(({ analysis }) => analysis.positive ?? []))]
  const shared = positives.flatMap((positive): Figure[] => {
    const curves = runs
      .filter(({ analysis }) => analysis.positive === positive)
      .flatMap((run) => {
        const { label, colour } = lookOfRun(contents, run.id)
        const own = positiveCurves(run)
        if (label !== undefined) {
          return own.slice(0, 1).map((curve) => ({ ...curve, colour, name: `${label}, ${curve.unit}s` }))
        }
        return own.map((curve, place) => ({ ...curve, colour: colourOf(place), name: `${capitalised(curve.unit)}s` }))
      })
    const caption = `ROC ${curves.length > 1 ? 'curves' : 'curve'} for “${positive}”, from the held-out predictions of all folds.`
    return curves.length > 0 ? [{ name: 'roc', caption, drawing: rocPlot(curves) }] : []
  })
  return [...shared, ...runs.flatMap((run) => (run.analysis.positive === null ? classRocFigure(contents, run) : []))]
}

export function calibrationFigure(contents: Contents): Figure[] {
  const runs = analysedOf(contents)
  const series = runs.flatMap(({ id, analysis: { calibration } }): Series[] => {
    const points = calibration?.bins.map(({ confidence, accuracy }): XY => [confidence, accuracy])
    return points ? [{ ...lookOfRun(contents, id), mark: 'line and dots', points }] : []
  })
  if (series.length === 0) return []
  const caption = `Calibration: how often held-out ${sampleNoun(runs[0])}s were classified correctly, in ten bins of the probability given to the predicted class.`
  return [{ name: 'calibration', caption, drawing: square('Predicted probability', 'Accuracy', series) }]
}

export function confusionFigures(run: Reported<ScoredRun>, whose: string): Figure[] {
  const { pooled, classes: names } = run
  if (!pooled?.confusion.length || names.length > MOST_CLASSES_IN_MATRIX) return []
  const lead = run.analysis && leadOf(run.analysis)
  const levels = [
    ...(lead ? [{ unit: lead.unit, counts: lead.confusion, note: '' }] : []),
    { unit: sampleNoun(run), counts: pooled.confusion, note: describeCounts(pooled) },
  ]
  return levels.map(({ unit, counts, note }) => ({
    name: `confusion ${unit}s`,
    caption: `Confusion of held-out ${unit}s in ${whose}, shaded by the share of each true class. ${note}`.trimEnd(),
    drawing: { kind: 'matrix', names, counts },
  }))
}
