// How often an interval holds the true score, in synthetic studies whose truth is known from a very large one.
import { mapValues, mean, range, sum } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { testBySubject } from '#shared/scores/compare/by-subject'
import { tCdf } from '#shared/scores/compare/student'
import { inflationOf, intervalOf } from '#shared/scores/intervals'
import { tabulate } from '#shared/scores/scoring'
import { averageByUnit } from '#shared/scores/units'
import { specOf } from '#shared/tasks/index'

export const onTestSet = ({ task }) => ({ task, split: { folds: 1 }, data: { test: 'test' } })

const POPULATION = 20_000

/** Patients lie `gap` standard deviations of the subjects from controls. Each has from 1 to `windows` noisy windows. */
export const diagnosis = ({ gap, prevalence = 0.5, windows = 1, bySubject = true }) => ({
  task: 'classify',
  draw(subjects, random) {
    const rows = range(subjects).flatMap((subject) => {
      const label = Number(subject < prevalence * subjects)
      const own = gap * (label - 0.5) + random.normal()
      return range(1 + Math.floor(windows * random.uniform())).map(() => {
        const score = own + (windows > 1 ? random.normal() : 0)
        return { subject, label, probability: 1 / (1 + Math.exp(-score)) }
      })
    })
    const units = rows.map(({ subject }) => subject)
    const answers = {
      count: rows.length,
      names: ['control', 'patient'],
      labels: Int32Array.from(rows, ({ label }) => label),
      outputs: Float32Array.from(rows.flatMap(({ probability }) => [1 - probability, probability])),
    }
    return bySubject ? averageByUnit([{ answers, samples: range(rows.length) }], units) : { answers, units }
  },
})

/** Every subject has every class, and an ability of their own. */
export const decoding = ({ classes, skill, windows }) => ({
  task: 'classify',
  draw(subjects, random) {
    const units = []
    const labels = []
    const outputs = []
    for (const subject of range(subjects)) {
      const own = skill + 0.5 * random.normal()
      for (const window of range(windows)) {
        const odds = range(classes).map((label) => Math.exp(random.normal() + (label === window % classes ? own : 0)))
        const total = odds.reduce((a, b) => a + b)
        units.push(subject)
        labels.push(window % classes)
        outputs.push(...odds.map((each) => each / total))
      }
    }
    const names = range(classes).map(String)
    const answers = { count: units.length, names, labels: Int32Array.from(labels), outputs: Float32Array.from(outputs) }
    return { answers, units }
  },
})

export const measurement = ({ noise }) => ({
  task: 'regress',
  draw(subjects, random) {
    const targets = Float64Array.from(range(subjects), () => random.normal())
    const outputs = Float32Array.from(targets, (target) => (target + noise * random.normal()) / (1 + noise ** 2))
    const answers = { count: subjects, names: ['age'], labels: new Int32Array(subjects), targets, outputs }
    return { answers, units: range(subjects) }
  },
})

/** By metric: the share of the studies with an interval in which it holds the truth, and its mean width. */
export function coverageOf(study, subjects, studies, names = Object.keys(specOf(study).metrics)) {
  const random = randomFor('coverage', subjects)
  const { metrics } = specOf(study)
  const population = tabulate(study, study.draw(POPULATION, random).answers)
  const found = Object.fromEntries(names.map((name) => [name, []]))
  for (let done = 0; done < studies; done++) {
    const { answers, units } = study.draw(subjects, random)
    const rows = tabulate(study, answers)
    for (const name of names) found[name].push(intervalOf(onTestSet(study), name, rows, units))
  }
  return mapValues(found, (all, name) => {
    const truth = metrics[name].compute(population)
    const given = all.filter(Boolean)
    return {
      covered: given.filter(([low, high]) => low <= truth && truth <= high).length / given.length,
      width: given.reduce((total, [low, high]) => total + high - low, 0) / given.length,
    }
  })
}

const FOLDS = 5

const CROSS_VALIDATED = { task: 'classify', split: { folds: FOLDS }, data: {} }
const foldOf = (subject) => (subject >> 1) % FOLDS

/** Trains a linear model in each fold, so the subjects' predictions depend on each other. `truth` is those models' AUC on new subjects. */
function crossValidate({ gap, features }, subjects, random) {
  const labels = Int32Array.from(range(subjects), (subject) => subject % 2)
  const points = range(subjects).map((subject) =>
    range(features).map((at) => random.normal() + (at === 0 ? gap * (labels[subject] - 0.5) : 0)),
  )
  const models = range(FOLDS).map((fold) => {
    const training = range(subjects).filter((subject) => foldOf(subject) !== fold)
    const weights = range(features).map((at) => sum(training.map((own) => (labels[own] - 0.5) * points[own][at])))
    return weights.map((weight) => weight / Math.hypot(...weights))
  })
  const outputs = points.flatMap((point, subject) => {
    const probability = 1 / (1 + Math.exp(-sum(point.map((value, at) => value * models[foldOf(subject)][at]))))
    return [1 - probability, probability]
  })
  return {
    rows: tabulate(CROSS_VALIDATED, {
      count: subjects,
      names: ['0', '1'],
      labels,
      outputs: Float32Array.from(outputs),
    }),
    truth: mean(models.map(([along]) => tCdf((gap * along) / Math.SQRT2, 1000))),
  }
}

export function crossValidatedCoverage(study, subjects, studies) {
  const random = randomFor('cross-validated', subjects)
  const covered = range(studies).filter(() => {
    const { rows, truth } = crossValidate(study, subjects, random)
    const [low, high] = intervalOf(CROSS_VALIDATED, 'auc', rows, range(subjects))
    return low <= truth && truth <= high
  })
  return covered.length / studies
}

/** The share of studies in which two equally good sets of features differ at 5%. */
export function falseAlarmsBySubject(study, subjects, studies) {
  const random = randomFor('false alarms', subjects)
  const subjectOfRow = range(subjects).map(String)
  const folds = new Map(subjectOfRow.map((name, subject) => [name, foldOf(subject)]))
  const { auc } = specOf(CROSS_VALIDATED).metrics
  const draw = () => {
    const { rows } = crossValidate(study, subjects, random)
    return {
      rows,
      subjectOfRow,
      foldOf: folds,
      modelScores: [],
      inflation: inflationOf(CROSS_VALIDATED, 'auc', rows, auc.compute(rows)),
    }
  }
  return range(studies).filter(() => testBySubject([draw(), draw()], auc, 0).p < 0.05).length / studies
}
