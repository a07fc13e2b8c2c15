// A report's figures, in their order.
import type { Figure } from '../../figures/figure'
import { MOST_DETAILED, titlerFor, type Contents, type Reported } from '../contents'
import { dropFigures, learningFigure, permutationFigure } from './findings'
import { calibrationFigure, confusionFigures, rocFigures } from './predictions'
import { curveFigures, foldFigure, intervalFigure, sizeFigure } from './runs'
import { subjectFigures } from './subjects'

function figuresOfRun(contents: Contents, run: Reported, place: number): Figure[] {
  const { permutation, learningCurve, explanation } = run
  const whose = `“${titlerFor(contents)(run.id)}”`
  const figures = [
    ...(run.kind !== 'logs' && place < MOST_DETAILED ? confusionFigures(run, whose) : []),
    ...run.taskFigures,
    ...(permutation ? permutationFigure(permutation, whose) : []),
    ...(learningCurve ? [learningFigure(learningCurve, whose)] : []),
    ...(explanation ? dropFigures(explanation, whose) : []),
  ]
  return figures.map((figure) => (contents.runs.length > 1 ? { ...figure, name: `${figure.name} ${run.id}` } : figure))
}

export const figuresOf = (contents: Contents): Figure[] => [
  ...intervalFigure(contents),
  ...rocFigures(contents),
  ...subjectFigures(contents),
  ...contents.runs.flatMap((run, place) => figuresOfRun(contents, run, place)),
  ...calibrationFigure(contents),
  ...foldFigure(contents),
  ...sizeFigure(contents),
  ...curveFigures(contents),
]
