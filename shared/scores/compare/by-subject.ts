// Two runs on the same subjects, whatever their folds or windows. docs/methods/comparison.md has the formulas.
import { mean, range, sampleSd } from '../../arrays'
import { lookUp } from '../../errors'
import { costOf, jackknife, partsOf } from '../jackknife'
import type { Metric } from '../metric'
import { rowsByKey, selectRows, type Predictions } from '../predictions'
import { tTest, type Inference } from './inference'

const MOST_DRAWN = 200

/** A run's predictions: a row for each subject where they have one label each, and else for each sample. */
export interface SubjectTable {
  rows: Predictions
  subjectOfRow: string[]
  /** The fold that held each subject out, where that is one of several. */
  foldOf: Map<string, number> | undefined
  /** Where several models have scored the same subjects: each one's score. */
  modelScores: number[]
  /** Of a variance over its subjects, since they have trained each other's models. */
  inflation: number
}

interface Side {
  rows: Predictions
  /** For each row, its subject's place among those that both runs have. */
  places: number[]
}

function narrowedTo({ rows, subjectOfRow }: SubjectTable, places: ReadonlyMap<string, number>): Side {
  const kept = range(rows.count).filter((row) => places.has(subjectOfRow[row]))
  return { rows: selectRows(rows, kept), places: kept.map((row) => lookUp(places, subjectOfRow[row])) }
}

/** Of the difference, as each set of subjects is left out in turn. NaN if a score is then undefined. */
function varianceOver(setOf: readonly number[], sides: readonly Side[], metric: Metric): number {
  const parts = partsOf(setOf, Math.max(...sides.map(({ rows }) => costOf(rows))))
  const [first, second] = sides.map(({ rows, places }) =>
    jackknife(metric, rows, { ...parts, ofRow: Int32Array.from(places, (place) => parts.ofRow[place]) }),
  )
  const differences = first.map((score, part) => score - second[part])
  return (sampleSd(differences) ** 2 * (parts.count - 1) ** 2) / parts.count
}

function scoresOfEach([first, second]: readonly Side[], metric: Metric): [number, number][] {
  const [ours, theirs] = [first, second].map(({ rows, places }) =>
    [...rowsByKey(places).values()].map((own) => (own.length > 1 ? metric.compute(selectRows(rows, own)) : NaN)),
  )
  return ours
    .map((score, place): [number, number] => [score, theirs[place]])
    .filter((pair) => pair.every(Number.isFinite))
}

/** Returns why not, if the scores allow no test. */
export function testBySubject(
  tables: readonly [SubjectTable, SubjectTable],
  metric: Metric,
  margin: number,
): (Inference & { count: number; scores: [number, number][] }) | string {
  const theirs = new Set(tables[1].subjectOfRow)
  const subjects = [...new Set(tables[0].subjectOfRow)].filter((name) => theirs.has(name)).sort()
  if (subjects.length < 2) return 'they are not scored on two or more subjects of the same names.'
  const places = new Map(subjects.map((name, place) => [name, place]))
  const sides = tables.map((table) => narrowedTo(table, places))
  const difference = metric.compute(sides[0].rows) - metric.compute(sides[1].rows)
  const ofSubjects = varianceOver(range(subjects.length), sides, metric)
  if (!Number.isFinite(difference + ofSubjects)) {
    return 'their subjects are too few to have this score without any one of them.'
  }

  // The subjects of one fold share their model's luck, which only shows when whole folds are left out.
  const ofFolds = tables.flatMap(({ foldOf }) =>
    foldOf
      ? varianceOver(
          subjects.map((name) => lookUp(foldOf, name)),
          sides,
          metric,
        )
      : [],
  )
  const ofModels = tables.map(({ modelScores: own }) => (own.length > 1 ? sampleSd(own) ** 2 / own.length : 0))
  const variance =
    Math.max(ofSubjects * mean(tables.map(({ inflation }) => inflation)), mean(ofFolds) || 0) +
    ofModels[0] +
    ofModels[1]
  return {
    count: subjects.length,
    scores: subjects.length <= MOST_DRAWN ? scoresOfEach(sides, metric) : [],
    ...tTest(difference, Math.sqrt(variance), subjects.length - 1, margin),
  }
}
