// The figures of a report on any task.
import { formatMeanCount } from '../../format'
import { colourOf } from '../../palette'
import { alongAxis, bandOf, COMPARED_CURVES } from '../../runs/curves'
import { describeCounts } from '../../runs/describe'
import { METRICS } from '../../scores/metrics'
import type { Pooled } from '../../scores/scores'
import { markup, type Markup } from '../../figures/markup'
import { dot, EDGES, figure, path, plot, scaleFor, tickText, WIDTH, type XY } from '../plot'
import { titlerFor, type Subject } from '../tables/tables'

const BAND_POINTS = 120

export function intervalFigure({ comparison }: Subject): Markup[] {
  const rows = comparison.runs.flatMap((run, index) =>
    run.mean === null ? [] : { ...run, mean: run.mean, colour: colourOf(index) },
  )
  if (rows.length === 0) return []
  const width = 2 * WIDTH
  const left = 300
  const rowHeight = 22
  const x = scaleFor(
    rows.flatMap(({ mean, interval }) => [mean, ...(interval ?? [])]),
    left,
    width - EDGES.right,
  )
  const bottom = rowHeight * rows.length + 4
  const rules = x.ticks.map(
    (tick) =>
      markup`<line class="rule" x1="${x.at(tick)}" x2="${x.at(tick)}" y1="0" y2="${bottom}"/><text x="${x.at(tick)}" y="${bottom + 14}" text-anchor="middle">${tickText(tick)}</text>`,
  )
  const marks = rows.map(({ id, mean, interval, colour }, row) => {
    const y = rowHeight * (row + 0.6)
    const title = titlerFor(comparison)(id)
    const bar =
      interval !== null &&
      markup`<line x1="${x.at(interval[0])}" x2="${x.at(interval[1])}" y1="${y}" y2="${y}" stroke="${colour}" stroke-width="2"/>`
    return markup`<text class="name" x="${left - 10}" y="${y + 4}" text-anchor="end">${title.length > 44 ? `${title.slice(0, 43)}…` : title}</text>${bar}${dot([x.at(mean), y], colour)}`
  })
  return [
    figure(
      `${METRICS[comparison.metric].title}: each run's mean and 95% interval.`,
      markup`${rules}${marks}`,
      width,
      bottom + 20,
    ),
  ]
}

export function foldFigure({ runs, comparison: { metric } }: Subject): Markup[] {
  const lines = runs.map((run) =>
    (run.kind === 'logs' ? [] : run.folds).flatMap(({ index, metrics }): XY[] =>
      typeof metrics?.[metric] === 'number' ? [[index + 1, metrics[metric]]] : [],
    ),
  )
  if (lines.every(({ length }) => length < 2)) return []
  const draw = (place: (point: XY) => XY): Markup[] =>
    lines.map(
      (line, index) =>
        markup`<polyline points="${path(line.map(place))}" stroke="${colourOf(index)}" opacity="0.4"/>${line.map((point) => dot(place(point), colourOf(index)))}`,
    )
  return [plot(`${METRICS[metric].title} on each fold.`, 'Fold', lines.flat(), draw, true)]
}

export function sizeFigure({ comparison: { runs, metric } }: Subject): Markup[] {
  const dots = runs.flatMap(({ parameters, mean }, index) =>
    parameters === null || mean === null ? [] : { at: [parameters, mean] as const, index },
  )
  if (new Set(dots.map(({ at }) => at[0])).size < 2) return []
  const draw = (place: (point: XY) => XY): Markup[] => dots.map(({ at, index }) => dot(place(at), colourOf(index)))
  return [
    plot(
      `${METRICS[metric].title} against the size of the model.`,
      'Parameters',
      dots.map(({ at }) => at),
      draw,
      true,
    ),
  ]
}

/** Along an axis that all runs have or, where some count only epochs and some only steps, along each. */
export function curveFigures(subject: Subject): Markup[] {
  const drawn = subject.comparison.runs.filter((_, index) =>
    Object.values(subject.curves[index]).some((own) => own?.length),
  )
  const axes = ['epoch', 'step'] as const
  const common = axes.find((axis) => drawn.every((run) => run.axes.includes(axis)))
  return (common ? [common] : axes).flatMap((axis) => curvesAlong(subject, axis))
}

function curvesAlong({ curves, comparison: { runs } }: Subject, axis: 'epoch' | 'step'): Markup[] {
  return Object.entries(COMPARED_CURVES).flatMap(([series, title]) => {
    const bands = curves.map((own, index) =>
      bandOf(
        runs[index].axes.includes(axis) ? (own[series] ?? []).map((curve) => alongAxis(curve, axis)) : [],
        BAND_POINTS,
        1,
      ),
    )
    const edge = (index: number, sds: number): XY[] =>
      bands[index].epochs.map((x, at) => [x, bands[index].mean[at] + sds * bands[index].sd[at]])
    const points = bands.flatMap((_, index) => [...edge(index, -1), ...edge(index, 1)])
    const draw = (place: (point: XY) => XY): Markup[] =>
      bands.map((_, index) => {
        const outline = [...edge(index, -1), ...edge(index, 1).reverse()].map(place)
        const line = edge(index, 0).map(place)
        return markup`<polygon points="${path(outline)}" fill="${colourOf(index)}" opacity="0.13"/><polyline points="${path(line)}" stroke="${colourOf(index)}"/>${line.length === 1 && dot(line[0], colourOf(index))}`
      })
    return points.length > 0
      ? plot(`${title}: the mean over folds, ± one sd.`, axis === 'epoch' ? 'Epoch' : 'Step', points, draw, true)
      : []
  })
}

export function confusionFigure(title: string, pooled: Pooled): Markup {
  const { confusion, perClass } = pooled
  const cell = (count: number, truth: number): Markup =>
    markup`<td style="background:rgb(53 88 214/${(50 * count) / Math.max(1, perClass[truth].support)}%)">${formatMeanCount(count)}</td>`
  const rows = confusion.map(
    (row, truth) => markup`<tr><th>${perClass[truth].name}</th>${row.map((count) => cell(count, truth))}</tr>`,
  )
  return markup`<figure class="scrolls"><table class="confusion"><tr><td></td>${perClass.map(({ name }) => markup`<th>${name}</th>`)}</tr>${rows}</table><figcaption>${title}. Rows are the truth, columns the prediction. ${describeCounts(pooled)}</figcaption></figure>`
}
