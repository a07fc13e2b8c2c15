// What every task's spec has to meet. A new task or metric is tested by being listed.
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { mapValues, pick, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { valuesOf } from '#shared/scores/metric'
import { METRICS, metricsFor } from '#shared/scores/metrics'
import { joinRows, selectRows } from '#shared/scores/predictions'
import { expandTotals, scoreRows, scoresOf } from '#shared/scores/scoring'
import { specOf, TASK_NAMES } from '#shared/tasks/index'

const NAMES = ['a', 'b', 'c']
const ROWS = 12

/** Random answers of the shape that the task saves. */
function answersFor(spec, seed) {
  const random = randomFor('answers', seed)
  const draw = (count, Kind, value) => Kind.from(range(count), value)
  const width = range(10).find((own) => spec.savesWidth(own, NAMES.length))
  const measured = () => mapValues(spec.metrics, () => (random.uniform() < 0.2 ? null : random.uniform()))
  return {
    count: ROWS,
    names: NAMES,
    labels: draw(ROWS, Int32Array, () => NAMES.length * random.uniform()),
    targets: draw(ROWS * NAMES.length, Float64Array, () => Math.round(random.uniform())),
    // In eighths, so that there are ties.
    outputs: draw(ROWS * width, Float32Array, () => Math.ceil(7 * random.uniform() + 1e-9) / 8),
    cases: range(ROWS).map((sample) => ({ sample, name: String(sample), metrics: measured(), byClass: [] })),
  }
}

const about = (values) => mapValues(values, (value) => (value === null ? null : expect.closeTo(value, 8)))

describe.each(TASK_NAMES)('the task %s', (task) => {
  const spec = specOf({ task })

  test('counts a row of weight n as n rows, within the range of each metric', () => {
    const counts = fc.array(fc.nat(3), { minLength: ROWS, maxLength: ROWS }).filter((all) => sum(all) > 0)
    const holds = (seed, weights) => {
      const rows = spec.tabulate(answersFor(spec, seed))
      const repeated = selectRows(
        rows,
        weights.flatMap((weight, row) => range(weight).map(() => row)),
      )
      const found = valuesOf(spec.metrics, rows, weights)
      expect(found).toEqual(about(valuesOf(spec.metrics, repeated)))
      for (const [
        name,
        {
          range: [least, most],
        },
      ] of Object.entries(spec.metrics)) {
        if (found[name] === null) continue
        expect(found[name], name).toBeGreaterThanOrEqual(least - 1e-9)
        expect(found[name], name).toBeLessThanOrEqual(most + 1e-9)
      }
    }
    fc.assert(fc.property(fc.nat(), counts, holds), { seed: 1, numRuns: 50 })
  })

  test.skipIf(!spec.totals)('pools folds from their totals as from their rows', () => {
    const folds = [0, 1].map((seed) => answersFor(spec, seed))
    const { rows, weights } = expandTotals(
      { task },
      folds.map((answers) => scoresOf({ task }, answers)),
      NAMES,
    )
    // Totals have no probabilities.
    const { columns } = joinRows(folds.map(spec.tabulate))
    delete columns.probability
    delete columns.brier
    const expected = scoreRows({ task }, { count: 2 * ROWS, outputs: rows.outputs, columns })
    expect(scoreRows({ task }, rows, weights)).toEqual(about(expected))
  })

  test('has its main metric first and a loss, and means by a shared name what other tasks do', () => {
    const names = metricsFor({ task })
    expect(METRICS[names[0]].isMain).toBe(true)
    expect(names.at(-1)).toBe('loss')
    for (const [name, metric] of Object.entries(spec.metrics)) {
      expect(METRICS[name], name).toMatchObject(pick(metric, ['title', 'better', 'range']))
    }
  })
})
