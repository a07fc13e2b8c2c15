// Scores of a positive class and of whole subjects, their intervals and their thresholds.
import { describe, expect, test } from 'vitest'
import { mapValues, range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { testBySubject } from '#shared/scores/compare/by-subject'
import { chooseThreshold } from '#shared/scores/decision'
import { intervalOf, intervalsOf, wilson } from '#shared/scores/intervals'
import { jackknife, precisionOf, resamplingOf } from '#shared/scores/jackknife'
import { decided, scoreRows, tabulate } from '#shared/scores/scoring'
import { averageByUnit, leadingScore, leadingUnits } from '#shared/scores/units'
import { classMetrics } from '#shared/tasks/classify/metrics'
import { positiveOf } from '#shared/tasks/classify/positive'
import { specOf } from '#shared/tasks/index'
import oracle from '../oracles/subjects.json'
import { coverageOf, crossValidatedCoverage, decoding, diagnosis, measurement, onTestSet } from '../support/coverage'

const CLASSIFY = onTestSet({ task: 'classify' })
const about = (values, digits = 9) => mapValues(values, (value) => expect.closeTo(value, digits))
const roughly = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits))

function studyOf({ positive, subjects, truth, probabilities }) {
  const names = ['a', 'b', 'c'].slice(0, probabilities[0].length)
  const labels = Int32Array.from(truth)
  const answers = { count: truth.length, names, labels, outputs: Float32Array.from(probabilities.flat()) }
  return {
    settings: { ...CLASSIFY, score: { positive: names[positive] } },
    labelled: { labels, groups: Int32Array.from(subjects) },
    part: { samples: range(truth.length), answers },
  }
}

/** Of two classes, with a sample for each probability of the second. */
const binary = (truth, probabilities) =>
  studyOf({ subjects: range(truth.length), truth, probabilities: probabilities.map((own) => [1 - own, own]) })

describe.each(oracle.cases)('with the positive class $positive', (given) => {
  const { settings, labelled, part } = studyOf(given)

  test("the metrics are scikit-learn's", () => {
    const rows = tabulate(settings, part.answers)
    expect(scoreRows(settings, rows)).toMatchObject(about(given.bySample))
    expect(scoreRows(settings, rows, given.weights)).toMatchObject(about(given.weighted))
  })

  test('so are those of the subjects, however often each sample was scored', () => {
    for (const parts of [[part], [part, part]]) {
      const { answers } = averageByUnit(parts, labelled.groups)
      expect(scoreRows(settings, tabulate(settings, answers))).toMatchObject(about(given.bySubject, 7))
    }
  })
})

test('a metric is null where it is undefined, and not 0', () => {
  const { part } = binary([1, 1, 1], [0.9, 0.8, 0.7])
  expect(scoreRows(CLASSIFY, tabulate(CLASSIFY, part.answers))).toMatchObject({
    sensitivity: 1,
    auc: null,
    specificity: null,
    npv: null,
    mcc: null,
  })
})

test.each([
  ['control', 'disease'],
  ['HC', 'AD'],
  ['healthy controls', "Alzheimer's"],
  ['Normal', 'Abnormal'],
  ['SR', 'AF'],
  ['0', '1'],
  ['-1', '1'],
  ['1', '2'],
  ['class 1', 'class 2'],
  ['no', 'yes'],
  ['False', 'True'],
  ['no_apnea', 'apnea'],
  ['nonfall', 'fall'],
  ['NoEvent', 'Event'],
  ['non-responder', 'responder'],
  ['volunteer', 'patient'],
  ['rest', 'move'],
  ['benign', 'malignant'],
  ['left', 'right'],
])('against %s, the positive class is %s', (negative, positive) => {
  const names = [negative, positive].sort()
  expect(names[positiveOf(undefined, names)]).toBe(positive)
})

test('a positive class is named in any letter case or spelling of a number, and one that there is not is refused', () => {
  expect(positiveOf('Control', ['control', 'disease'])).toBe(0)
  expect(positiveOf('1', ['01', '02', '03'])).toBe(0)
  expect(positiveOf(undefined, ['a', 'b', 'c'])).toBeUndefined()
  expect(() => positiveOf('ill', ['a', 'b'])).toThrow('"ill" is none of the classes, which are a, b.')
})

describe('what a run leads with', () => {
  const { settings, labelled, part } = studyOf(oracle.cases[0])

  test('is the AUC of its subjects where each has one label', () => {
    expect(leadingScore(settings, labelled, [part])).toEqual({
      unit: 'subject',
      metric: 'auc',
      value: expect.closeTo(oracle.cases[0].bySubject.auc, 9),
    })
  })

  test('is the accuracy of its samples where a subject has several, or where that is asked for', () => {
    const expected = { unit: 'sample', metric: 'accuracy', value: oracle.cases[0].bySample.accuracy }
    const inPairs = { ...labelled, groups: labelled.groups.map((group) => group >> 1) }
    expect(leadingScore(settings, inPairs, [part])).toEqual(expected)
    expect(leadingScore({ ...settings, score: { unit: 'sample' } }, labelled, [part])).toEqual(expected)
  })

  test('is by subject for a target only if it stays the same in each', () => {
    const ofTargets = (targets) => ({ labels: new Int32Array(4), groups: Int32Array.of(0, 0, 1, 1), targets })
    expect(leadingUnits({ task: 'regress' }, ofTargets(Float64Array.of(61, 61, 70, 70))).unit).toBe('subject')
    expect(leadingUnits({ task: 'regress' }, ofTargets(Float64Array.of(61, 61, 70, 71)))).toBeUndefined()
  })
})

test('subjects without probabilities get the class that most of their samples have', () => {
  const answers = {
    count: 5,
    names: ['a', 'b'],
    labels: Int32Array.of(0, 0, 0, 1, 1),
    outputs: new Float32Array(),
    predicted: Int32Array.of(1, 0, 1, 1, 1),
  }
  const averaged = averageByUnit([{ samples: range(5), answers }], [0, 0, 0, 1, 1])
  expect(scoreRows(CLASSIFY, tabulate(CLASSIFY, averaged.answers))).toMatchObject({ accuracy: 0.5, auc: null })
})

describe('a threshold', () => {
  const { labelled, part } = studyOf(oracle.cases[0])
  const choose = (score, own = { labelled, part }, warn) =>
    chooseThreshold({ ...CLASSIFY, score }, own.labelled, () => own.part, warn)

  test.each(['youden', 'sensitivity'])("by %s lies where scikit-learn's ROC of the subjects puts it", (threshold) => {
    expect(choose({ threshold })).toBeCloseTo(oracle.thresholds[threshold], 7)
  })

  test('reaches a sensitivity of 1 even if a positive has the lowest probability', () => {
    expect(choose({ threshold: 'sensitivity', sensitivity: 1 }, binary([1, 0, 1], [0.25, 0.5, 0.75]))).toBe(0.125)
  })

  test('is 0.5, with a warning, where there is only one class to choose it on', () => {
    const warnings = []
    expect(choose({ threshold: 'youden' }, binary([0, 0], [0.1, 0.2]), (text) => warnings.push(text))).toBe(0.5)
    expect(warnings).toEqual([expect.stringContaining('lacks a class')])
  })

  test('decides on the positive class alone, and leaves the others to their probabilities', () => {
    const probabilities = [
      [0.5, 0.25, 0.25],
      [0.125, 0.625, 0.25],
      [0.25, 0.625, 0.125],
    ]
    const { settings, part: own } = studyOf({ positive: 1, subjects: range(3), truth: [0, 1, 2], probabilities })
    const predictedAt = (threshold) => [
      ...tabulate(settings, decided(settings, own.answers, threshold)).columns.predicted,
    ]
    expect(predictedAt(0.25)).toEqual([1, 1, 1])
    expect(predictedAt(0.7)).toEqual([0, 2, 0])
  })
})

describe('an interval', () => {
  const { settings, labelled, part } = studyOf(oracle.cases[0])
  const { answers, units } = averageByUnit([part], labelled.groups)
  const rows = tabulate(settings, answers)
  const each = { count: units.length, ofRow: Int32Array.from(units) }

  test.each(oracle.wilson)("of %i right in %i has SciPy's form", (right, trials, low, high) => {
    expect(wilson(right / trials, trials, 1.959963984540054)).toEqual(roughly([low, high]))
  })

  test('leaves each subject out in turn', () => {
    expect(jackknife(classMetrics.auc, rows, each)).toEqual(roughly(oracle.aucWithoutEach))
    expect(Math.sqrt(precisionOf(classMetrics.loss, resamplingOf(rows, units)).variance)).toBeCloseTo(
      oracle.lossError,
      9,
    )
  })

  test("is no narrower for more copies of each subject's samples", () => {
    const { truth, probabilities, subjects } = oracle.cases[0]
    const copied = (list, times) => range(times).flatMap(() => list)
    const intervalFor = (times) => {
      const own = studyOf({ truth: copied(truth, times), probabilities: copied(probabilities, times), subjects })
      return intervalsOf(CLASSIFY, tabulate(CLASSIFY, own.part.answers), copied(subjects, times)).auc
    }
    expect(intervalFor(10)).toEqual(roughly(intervalFor(1)))
  })

  test('of a perfect score goes by the subjects that it rests on', () => {
    const truth = range(100).map((subject) => Number(subject < 10))
    const perfect = tabulate(CLASSIFY, binary(truth, truth).part.answers)
    const { sensitivity, specificity, auc } = intervalsOf(CLASSIFY, perfect, range(100))
    expect(sensitivity).toEqual(roughly([0.66, 1], 2))
    expect(specificity).toEqual(roughly([0.96, 1], 2))
    expect(auc).toEqual(roughly([0.9, 1], 2))
  })

  test('of a very large table is from a part of it, and as wide as of the whole', { tags: ['slow'] }, () => {
    const count = 800_000
    const random = randomFor('large')
    const columns = { loss: Float32Array.from(range(count), () => random.uniform()) }
    const resampling = resamplingOf({ count, outputs: 2, columns }, range(count))
    expect(resampling.rows.count).toBe(count / 2)
    const ratio = precisionOf(classMetrics.loss, resampling).variance / (1 / 12 / count)
    expect(Math.abs(Math.log(ratio))).toBeLessThan(0.4)
  })

  test.each([3, 10, 30, 1000])('of an error stays of its size with one outlier of %i standard deviations', (size) => {
    const study = measurement({ noise: 1 })
    const { answers, units } = study.draw(200, randomFor('outlier'))
    answers.outputs[0] += size
    const own = tabulate(study, answers)
    const { metrics } = specOf(study)
    const intervals = intervalsOf(onTestSet(study), own, units)
    for (const name of ['rmse', 'mae']) {
      const score = metrics[name].compute(own)
      const [low, high] = intervals[name]
      expect(low, name).toBeLessThan(score)
      expect(high / score, name).toSatisfy((times) => times > 1 && times < 25)
    }
    expect(intervals.r2[0]).toBeLessThan(metrics.r2.compute(own))
  })

  test('is not given where a class has one subject', () => {
    const own = tabulate(CLASSIFY, binary([0, 0, 0, 1], [0.1, 0.6, 0.3, 0.5]).part.answers)
    expect(intervalOf(CLASSIFY, 'auc', own, range(4))).toBeNull()
  })

  test.each([
    ['a diagnosis', diagnosis({ gap: 1.8 }), ['auc', 'accuracy', 'sensitivity']],
    ["a diagnosis's windows", diagnosis({ gap: 1.5, windows: 6, bySubject: false }), ['auc', 'accuracy']],
    ['decoding', decoding({ classes: 2, skill: 1.5, windows: 8 }), ['accuracy']],
    ['a measurement', measurement({ noise: 1 }), ['mae']],
  ])('holds the true score of %s in 93 of 100 studies of 20 subjects', { tags: ['thorough'] }, (_, study, names) => {
    for (const [name, { covered }] of Object.entries(coverageOf(study, 20, 1000, names))) {
      expect(covered, name).toBeGreaterThanOrEqual(0.93)
    }
  })

  test.each([0, 1.8])(
    "holds it too where the subjects train each other's models, at a gap of %f",
    { tags: ['thorough'] },
    (gap) => {
      expect(crossValidatedCoverage({ gap, features: 10 }, 30, 600)).toBeGreaterThanOrEqual(0.93)
    },
  )

  test("of a difference by subject is that of SciPy's paired test", () => {
    const tableOf = (own) => ({
      rows: own,
      subjectOfRow: units.map(String),
      foldOf: undefined,
      modelScores: [],
      inflation: 1,
    })
    const other = tabulate(CLASSIFY, binary([...answers.labels], oracle.paired.other).part.answers)
    expect(testBySubject([tableOf(rows), tableOf(other)], classMetrics.brier, 0)).toMatchObject({
      count: 24,
      ...about({ t: oracle.paired.t, p: oracle.paired.p }, 6),
      interval: roughly(oracle.paired.interval, 6),
    })
  })
})
