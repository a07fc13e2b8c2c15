// The subjects one by one, worst first.
import type { Figure, Series, XY } from '../../figures/figure'
import { colourOf } from '../../palette'
import type { Standing } from '../../scores/compare/comparison'
import { METRICS } from '../../scores/metrics'
import { specOf } from '../../tasks'
import { MOST_DETAILED, scoredOf, titlerFor, type Contents } from '../contents'
import { capitalised, groupNoun } from '../words'
import { analysedOf, type Analysed } from './predictions'
import { lookOfRun } from './runs'

const MOST_NAMED = 24
const MOST_KINDS = 8

/** Where each subject has one label. */
function verdictFigure(contents: Contents, run: Analysed): Figure[] {
  const { bySubject } = run.analysis
  const title = specOf(run.settings).verdicts?.title
  const placed = (bySubject?.rows ?? []).flatMap(({ truth, score }, rank) =>
    score === null ? [] : { truth, point: [rank + 1, score] as const },
  )
  if (!bySubject || !title || placed.length === 0) return []
  const kinds = bySubject.perClass.map(({ name }) => name)
  const series = (kinds.length > 0 && kinds.length <= MOST_KINDS ? kinds : [undefined]).map((label, place): Series => ({
    label,
    mark: 'dots',
    colour: colourOf(place),
    points: placed.flatMap(({ truth, point }) => (label === undefined || truth === label ? [point] : [])),
  }))
  return [
    {
      name: 'subjects',
      caption: `Each subject in “${titlerFor(contents)(run.id)}”, by the mean of their held-out predictions.`,
      drawing: { kind: 'plot', x: { title: 'Subjects, worst first', isWhole: true }, y: { title }, series },
    },
  ]
}

function scoreFigure(contents: Contents): Figure[] {
  const { runs, mainMetrics } = contents.comparison
  const scored = runs.filter(({ byGroup }) => byGroup.length > 1).slice(0, MOST_DETAILED)
  const first = scoredOf(contents).find(({ id }) => id === scored.at(0)?.id)
  if (!first || mainMetrics.length > 1) return []
  const { title, better } = METRICS[mainMetrics[0]]
  const noun = groupNoun(first.test ?? first.data)
  const ranked = scored[0].byGroup.toSorted(([, a], [, b]) => (better === 'higher' ? a - b : b - a))
  const caption = `${title} of each ${noun} on held-out data`

  if (contents.runs.length === 1 && ranked.length <= MOST_NAMED) {
    const rows = ranked.map(([name, value]) => ({ name, value, colour: colourOf(0) }))
    const whose = titlerFor(contents)(first.id)
    return [
      { name: 'subjects', caption: `${caption}, in “${whose}”.`, drawing: { kind: 'estimates', x: { title }, rows } },
    ]
  }
  function seriesOf({ id, byGroup }: Standing): Series {
    const own = new Map(byGroup)
    const points = ranked.flatMap(([name], rank): XY[] => (own.has(name) ? [[rank + 1, own.get(name) ?? NaN]] : []))
    return { ...lookOfRun(contents, id), mark: 'dots', points }
  }
  const series = scored.map(seriesOf).filter(({ points }) => points.length > 0)
  const x = { title: `${capitalised(noun)}s, worst first`, isWhole: true }
  const order = series.length > 1 ? ', in the order of the first run' : ''
  return [{ name: 'subjects', caption: `${caption}${order}.`, drawing: { kind: 'plot', x, y: { title }, series } }]
}

export function subjectFigures(contents: Contents): Figure[] {
  const ofVerdicts = analysedOf(contents)
    .slice(0, 1)
    .flatMap((run) => verdictFigure(contents, run))
  return ofVerdicts.length > 0 ? ofVerdicts : scoreFigure(contents)
}
