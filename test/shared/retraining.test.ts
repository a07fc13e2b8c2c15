import { describe, expect, test } from 'vitest'
import { range, tally } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { curveOf } from '#shared/retraining/learning-curve'
import { shufflingOf } from '#shared/retraining/levels'
import { permutationOf } from '#shared/retraining/permutation'
import { pointOf } from '#shared/retraining/points'
import { curveScoringOf } from '#shared/retraining/scoring'
import { arrangementsOf, donorsFor, relabelled } from '#shared/retraining/shuffling'
import { poolsOf, sizesOf, subsetOf } from '#shared/retraining/subsets'
import { curveVerdict, permutationVerdict } from '#shared/retraining/words'
import { makeFolds } from '#shared/samples/splits/make'
import { gatherBy } from '#shared/samples/splits/partition'
import { samplesIn } from '#shared/samples/splits/roles'
import { loss } from '#shared/scores/metric'
import cases from '../oracles/permutation.json'
import { driftingStudy } from '../support/drifting-studies'
import { amongAllSamples, lightPValue } from '../support/light-retraining'

const column = (count, cellOf) => Int32Array.from(range(count), cellOf)
const shuffled = (study, seed) =>
  relabelled(study, donorsFor(shufflingOf(study), study.labels.length, randomFor('test', seed)))
const each = (keys, values) => gatherBy(range(keys.length), keys).map((own) => own.map((sample) => values[sample]))
const sorted = (values) => [...values].sort((a, b) => a - b)

const testOf = (metric, score, nullScores) =>
  permutationOf({
    metric,
    unit: 'sample',
    real: { [metric]: score },
    shuffles: nullScores.map((own) => ({ [metric]: own })),
  })

describe('p', () => {
  test.each(cases)("is scikit-learn's or SciPy's: $name", ({ metric, score, null: nullScores, p }) => {
    expect(testOf(metric, score, nullScores).p).toBeCloseTo(p, 14)
  })

  test('is 0.001 for none of 999, and a shuffle without a score counts against the run', () => {
    expect(testOf('auc', 0.9, new Array(999).fill(0.5)).p).toBe(0.001)
    expect(testOf('auc', 0.9, [0.5, null, 0.7])).toMatchObject({ asGood: 1, p: 0.5, nullMean: 0.6 })
  })

  test.each([
    [18, 0, 'So few shuffles cannot give'],
    [19, 0, 'is better than chance'],
    [99, 4, 'is better than chance'],
    [99, 5, 'cannot be told from chance'],
  ])('of %i shuffles, of which %i are as good, is put in words', (count, asGood, words) => {
    const scores = range(count).map((place) => (place < asGood ? 0.9 : 0.5))
    expect(permutationVerdict(testOf('auc', 0.9, scores))).toContain(words)
  })
})

describe('labels are shuffled', () => {
  test('among subjects, if each has one', () => {
    const study = driftingStudy('a label for each subject', 0)
    expect(shufflingOf(study)).toMatchObject({ level: 'subject', within: null })
    expect(arrangementsOf(shufflingOf(study).strata, study.labels)).toBe(184_756)
    for (const seed of range(20)) {
      const labels = each(study.groups, shuffled(study, seed).labels)
      expect(labels.every((own) => new Set(own).size === 1)).toBe(true)
      expect(labels.filter(([label]) => label === 1)).toHaveLength(10)
    }
    expect(shuffled(study, 0).labels).not.toEqual(study.labels)
  })

  test('among whole trials within each subject', () => {
    for (const seed of range(20)) {
      const study = driftingStudy('trials in random order', seed)
      const { level, within, strata } = shufflingOf(study)
      expect({ level, within }).toEqual({ level: 'episode', within: 'subject' })
      expect(strata.map(({ pieces }) => pieces.length)).toEqual([10, 10, 10, 10, 10])
      if (strata[0].move === 'reorder') continue
      const trials = Int32Array.from(study.windows, ({ subject, trial }) => 10 * subject + trial)
      const labels = each(trials, shuffled(study, seed).labels)
      expect(labels.every((own) => new Set(own).size === 1)).toBe(true)
      expect(
        range(5).map((subject) =>
          tally(
            labels.slice(10 * subject, 10 * subject + 10).map(([label]) => label),
            2,
          ),
        ),
      ).toEqual(range(5).map(() => [5, 5]))
    }
  })

  test('with their lengths, where one lasts longer than the others', () => {
    const study = driftingStudy('long rests and short events', 0)
    const { labels } = shuffled(study, 0)
    expect(labels).not.toEqual(study.labels)
    expect(each(study.groups, labels).map(sorted)).toEqual(each(study.groups, study.labels).map(sorted))
  })

  test('by a shift in time, where targets drift', () => {
    const study = driftingStudy('a target that drifts', 0)
    expect(shufflingOf(study)).toMatchObject({ level: 'time', within: 'subject' })
    const before = each(study.groups, study.targets)
    each(study.groups, shuffled(study, 0).targets).forEach((own, subject) => {
      expect([...before[subject], ...before[subject]].join()).toContain(own.join())
    })
  })

  test.each([
    ['session', 20, 'subject'],
    ['recording', 5, 'session'],
  ])('among whole %ss', (level, length, within) => {
    const attribute = (role, size) => ({
      role,
      values: range(40 / size),
      codes: column(160, (at) => Math.floor((at % 40) / size)),
    })
    const study = {
      labels: column(160, (at) => Math.floor(at / length) % 2),
      groups: column(160, (at) => Math.floor(at / 40)),
      attributes: [attribute('session', 20), attribute('recording', 5)],
    }
    const shuffling = shufflingOf(study)
    expect(shuffling).toMatchObject({ level, within })
    expect(shuffling.strata.flatMap(({ pieces }) => pieces).map((piece) => piece.length)).toEqual(
      new Array(160 / length).fill(length),
    )
  })

  test("among a file's runs of one label, unless that is only its sorting", () => {
    const groups = column(120, (at) => Math.floor(at / 40))
    expect(shufflingOf({ groups, labels: column(120, (at) => Math.floor(at / 5) % 2) }).level).toBe('episode')
    expect(shufflingOf({ groups, labels: column(120, (at) => Math.floor(at / 20) % 2) })).toMatchObject({
      level: 'sample',
      notes: [expect.stringContaining('sorted by label')],
    })
  })

  test('among samples where nothing ties those, but for copies', () => {
    const study = { groups: null, labels: column(40, (at) => Math.floor(at / 20)) }
    expect(shufflingOf(study)).toMatchObject({ level: 'sample', within: null, notes: [] })
    const copied = { ...study, relations: { copies: column(40, (at) => at - (at % 2)) } }
    expect(shufflingOf(copied).level).toBe('related')
    const { labels } = shuffled(copied, 0)
    expect(labels.filter((_, at) => at % 2 === 0)).toEqual(labels.filter((_, at) => at % 2 === 1))
  })

  test('also among those subjects that have only one', () => {
    const groups = column(60, (at) => Math.floor(at / 6))
    const study = { groups, labels: groups.map((subject, at) => (subject === 0 ? at % 2 : subject % 2)) }
    expect(shufflingOf(study).notes).toEqual([expect.stringContaining('9 subjects have one label')])
    const labels = each(groups, shuffled(study, 0).labels).slice(1)
    expect(labels.every((own) => new Set(own).size === 1)).toBe(true)
    expect(labels.flat()).not.toEqual([...study.labels.slice(6)])
  })

  test("with all of a sample's targets together", () => {
    const targets = Float64Array.from(range(60), (at) => (at % 2 ? -(at - 1) : at))
    const moved = shuffled({ groups: null, labels: new Int32Array(30), targets }, 0).targets
    expect(moved).not.toEqual(targets)
    expect(range(30).every((sample) => moved[2 * sample] + moved[2 * sample + 1] === 0)).toBe(true)
  })

  test('so that few null studies are rejected, where a shuffle of windows rejects many', { tags: 'slow' }, () => {
    const studies = range(100).map((seed) => driftingStudy('a label for each subject', seed))
    const rejected = (shufflingFor) =>
      studies.filter((study, seed) => lightPValue(study, seed, shufflingFor(study)) <= 0.05)
    expect(rejected(shufflingOf).length).toBeLessThanOrEqual(11)
    expect(rejected(amongAllSamples).length).toBeGreaterThan(20)
  })
})

describe('the subsets of a learning curve', () => {
  const foldsOf = (samples, by) =>
    makeFolds({ split: { by, folds: 4, repeats: 1, seed: 0 }, samples, hasFixedTest: false, needsValidation: false })

  test('are nested, of whole subjects, keep the mix of classes, and leave the held-out part alone', () => {
    for (const seed of range(10)) {
      const groups = column(192, (at) => Math.floor(at / 3))
      const study = { groups, labels: groups.map((subject) => Number((subject + seed) % 4 === 0)) }
      const folds = foldsOf(study, 'group')
      const { counts, pools } = poolsOf(folds, study, shufflingOf(study))
      expect(counts).toBe('subject')
      expect(sizesOf(pools).map(([first]) => first)).toEqual([6, 12, 24, 36])
      let smaller = []
      for (const size of [6, 12, 24, 36, 48]) {
        const { roles } = subsetOf(pools[0], size, randomFor(seed))
        const training = samplesIn(roles, 'train')
        expect(samplesIn(roles, 'test')).toEqual(samplesIn(folds[0].roles, 'test'))
        expect(gatherBy(training, groups).map(({ length }) => length)).toEqual(new Array(size).fill(3))
        expect(training).toEqual(expect.arrayContaining(smaller))
        const patients = training.filter((sample) => study.labels[sample] === 1).length / 3
        expect(patients).toBeGreaterThanOrEqual(2)
        expect(Math.abs(patients - size / 4)).toBeLessThanOrEqual(1)
        smaller = training
      }
    }
  })

  test('are of episodes in one recording, and there are none of too few subjects', () => {
    const night = driftingStudy('one recording of alternating episodes', 0)
    expect(poolsOf(foldsOf(night, 'blocks'), night, shufflingOf(night)).counts).toBe('episode')
    const groups = column(30, (at) => Math.floor(at / 5))
    const few = { groups, labels: groups.map((subject) => subject % 2) }
    expect(poolsOf(foldsOf(few, 'group'), few, shufflingOf(few))).toBeUndefined()
  })
})

describe('a learning curve', () => {
  test("gives a mean's gain the interval of the paired t-test", () => {
    const rowsOf = (losses) => ({ count: 8, outputs: 1, columns: { loss: Float64Array.from(losses) } })
    const whole = { rows: rowsOf([1, 2, 3, 4, 5, 6, 7, 8]), units: range(8), metric: loss }
    const { score, gain, gainInterval } = pointOf(whole, [rowsOf([2, 2, 5, 5, 8, 6, 8, 10])])
    expect({ score, gain }).toEqual({ score: 5.75, gain: -1.25 })
    // SciPy's ttest_rel gives −2.115 to −0.385.
    expect(gainInterval).toEqual([expect.closeTo(-2.115, 1), expect.closeTo(-0.385, 1)])
  })

  test('takes an AUC within each fold, so that the level of its probabilities does not count', () => {
    const labelled = { labels: column(8, (at) => at % 2), groups: column(8, (at) => at) }
    const partOf = (first, shares) => ({
      samples: range(shares.length).map((place) => first + place),
      answers: {
        ...{ count: shares.length, names: ['control', 'patient'] },
        labels: labelled.labels.slice(first, first + shares.length),
        outputs: Float32Array.from(shares.flatMap((share) => [1 - share, share])),
      },
    })
    const scoreOf = (parts) => {
      const { whole, rowsOf } = curveScoringOf({ task: 'classify' }, labelled, labelled.groups, parts, 'auc')
      return whole.metric.compute(rowsOf(parts))
    }
    expect(scoreOf([partOf(0, [0.1, 0.2, 0.1, 0.2]), partOf(4, [0.3, 0.4, 0.3, 0.4])])).toBe(1)
    // With one subject a fold, only pooling gives one.
    expect(scoreOf([0.1, 0.2, 0.1, 0.2, 0.3, 0.4, 0.3, 0.4].map((share, at) => partOf(at, [share])))).toBe(0.75)
  })

  const curveWith = (metric, early, halfway) =>
    curveOf({
      ...{ metric, unit: 'sample', counts: 'subject', isWhole: true },
      points: [
        { size: 5, score: 0.6, gainInterval: early },
        { size: 20, score: 0.7, gainInterval: halfway },
        { size: 40, score: 0.75, gainInterval: null },
      ],
    })

  test.each([
    ['auc', [0.1, 0.2], [0.01, 0.09], 'improving', 'recording more may well help'],
    ['auc', [0.1, 0.2], [-0.01, 0.015], 'flat', 'unlikely to help this model'],
    ['auc', [0.1, 0.2], [-0.01, 0.11], 'unclear', 'helped at first'],
    ['auc', [-0.1, 0.4], [-0.01, 0.11], 'unclear', 'cannot tell whether more subjects would help'],
    ['auc', null, null, 'unclear', 'cannot tell'],
    ['rmse', [-0.2, -0.1], [-0.09, -0.01], 'improving', 'may well help'],
    ['rmse', [0.1, 0.2], [0.01, 0.09], 'flat', 'unlikely'],
  ])('of the %s with gains of %j and %j is %s', (metric, early, halfway, trend, words) => {
    const curve = curveWith(metric, early, halfway)
    expect(curve.trend).toBe(trend)
    expect(curveVerdict(curve)).toContain(words)
  })
})
