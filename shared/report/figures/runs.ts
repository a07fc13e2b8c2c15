// The figures that set runs side by side.
import type { Figure, Series, XY } from '../../figures/figure'
import { colourOf } from '../../palette'
import { alongAxis, bandOf, COMPARED_CURVES } from '../../runs/curves'
import { scoreTitle } from '../../scores/compare/comparison'
import { METRICS } from '../../scores/metrics'
import { titlerFor, type Contents } from '../contents'

const BAND_POINTS = 120

/** A run's colour and, among several or where it has a leak, its name in the legend. */
export function lookOfRun(contents: Contents, id: string): Pick<Series, 'label' | 'colour'> {
  const { runs } = contents
  return {
    colour: colourOf(runs.findIndex((run) => run.id === id)),
    label: runs.length > 1 || runs[0].leaks.length > 0 ? titlerFor(contents)(id) : undefined,
  }
}

export function intervalFigure(contents: Contents): Figure[] {
  const { runs, metric, by } = contents.comparison
  const rows = runs.flatMap(({ id, mean, interval }, index) =>
    mean === null ? [] : { name: titlerFor(contents)(id), value: mean, interval, colour: colourOf(index) },
  )
  if (rows.length === 0) return []
  const levels = [...new Set(runs.flatMap(({ chance }) => chance[metric] ?? []))]
  const guide = levels.length === 1 ? { label: 'Chance', at: levels[0] } : undefined
  const title = scoreTitle(contents.comparison)
  const caption = `${title} on held-out data: each run's ${by === 'fold' ? 'mean over folds' : 'pooled score'} and 95% confidence interval.`
  return [{ name: 'scores', caption, drawing: { kind: 'estimates', x: { title }, rows, guide } }]
}

export function foldFigure(contents: Contents): Figure[] {
  const { metric, counts } = contents.comparison
  const mark = contents.runs.length > 1 ? 'line and dots' : 'dots'
  const series = contents.runs.flatMap((run): Series[] => {
    const points = (run.kind === 'logs' ? [] : run.folds).flatMap(({ index, metrics }): XY[] =>
      typeof metrics?.[metric] === 'number' ? [[index, metrics[metric]]] : [],
    )
    return points.length > 0 ? [{ ...lookOfRun(contents, run.id), mark, points }] : []
  })
  if (series.every(({ points }) => points.length < 2)) return []
  const { title } = METRICS[metric]
  const drawing = { kind: 'plot', x: { title: 'Fold', isWhole: true }, y: { title }, series } as const
  return [{ name: 'folds', caption: `${title} on each fold${counts === 'subject' ? ', by sample' : ''}.`, drawing }]
}

export function sizeFigure(contents: Contents): Figure[] {
  const series = contents.comparison.runs.flatMap(({ id, parameters, mean }): Series[] =>
    parameters === null || mean === null
      ? []
      : [{ ...lookOfRun(contents, id), mark: 'dots', points: [[parameters, mean]] }],
  )
  if (new Set(series.map(({ points }) => points[0][0])).size < 2) return []
  const title = scoreTitle(contents.comparison)
  const drawing = { kind: 'plot', x: { title: 'Parameters', isWhole: true }, y: { title }, series } as const
  return [{ name: 'size', caption: `${title} against the size of the model.`, drawing }]
}

/** A line within a band that reaches one `sd` to each side of it. */
export function banded(
  look: Pick<Series, 'label' | 'colour' | 'mark'>,
  points: readonly XY[],
  sds: readonly number[],
): Series[] {
  const edge = (side: number): XY[] => points.map(([x, y], at) => [x, y + side * sds[at]])
  return [
    { mark: 'area', colour: look.colour, opacity: 0.15, points: [...edge(-1), ...edge(1).reverse()] },
    { ...look, points },
  ]
}

function curvesAlong(contents: Contents, axis: 'epoch' | 'step'): Figure[] {
  const runs = contents.runs.filter((_, index) => contents.comparison.runs[index].axes.includes(axis))
  return Object.entries(COMPARED_CURVES).flatMap(([name, title]): Figure[] => {
    const series = runs.flatMap(({ id, curves }) => {
      const folds = (curves[name] ?? []).map((curve) => alongAxis(curve, axis))
      const { epochs, mean, sd } = bandOf(folds, BAND_POINTS, 1)
      const points = epochs.map((x, at): XY => [x, mean[at]])
      return points.length > 0 ? banded({ ...lookOfRun(contents, id), mark: 'line' }, points, sd) : []
    })
    const x = { title: axis === 'epoch' ? 'Epoch' : 'Step', isWhole: axis === 'step' }
    const caption = `${title}: the mean over folds, ± one SD.`
    return series.length > 0 ? [{ name: title, caption, drawing: { kind: 'plot', x, y: { title }, series } }] : []
  })
}

/** Along an axis that all runs have or, where some count only epochs and some only steps, along each. */
export function curveFigures(contents: Contents): Figure[] {
  const drawn = contents.comparison.runs.filter((_, index) =>
    Object.values(contents.runs[index].curves).some((own) => own?.length),
  )
  const axes = ['epoch', 'step'] as const
  const common = axes.find((axis) => drawn.every((run) => run.axes.includes(axis)))
  return (common ? [common] : axes).flatMap((axis) => curvesAlong(contents, axis))
}
