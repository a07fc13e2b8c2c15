import { join } from 'node:path'
import { expect, test } from 'vitest'
import { range } from '#shared/arrays'
import { randomFor } from '#shared/random'
import { csvRows, fileWith } from '../../support/data'
import { codesOf, predictionsFile, warningsOf } from '../../support/runs'
import { testService } from '../../support/service'
import { scratch } from '../../support/setting'

const POINTS = range(20)
const ROWS = 24
const model = { name: 'features' }

/** A synthetic table. `rowOf` gives a row's cells, and the level of its signal. */
function study(subjects, rowOf) {
  const random = randomFor('designs')
  const rows = range(subjects * ROWS).map((row) => {
    const subject = Math.floor(row / ROWS)
    const { level, ...cells } = rowOf(subject, row % ROWS)
    const signal = POINTS.map((point) => [`t${point}`, (level + random.normal()).toFixed(3)])
    return { subject: `s${subject}`, ...cells, ...Object.fromEntries(signal) }
  })
  const lines = [Object.keys(rows[0]), ...rows.map(Object.values)].map((cells) => cells.join())
  return { rows, data: { path: fileWith('study.csv', lines.join('\n')) } }
}

/** The classes go opposite ways in the two subjects, and each has two thirds of a different one. */
const opposites = () =>
  study(2, (subject, row) => {
    const isRare = row % 3 === 0
    return {
      label: isRare === (subject === 0) ? 'left' : 'right',
      session: 1 + Number(row >= ROWS / 2),
      level: isRare ? 2 : -2,
    }
  })

/** Sixteen subjects, of whom the clinic has only patients. */
const clinic = () =>
  study(16, (subject) => ({
    label: subject % 2 ? 'patient' : 'control',
    site: subject % 2 ? 'clinic' : 'campus',
    sex: 'FM'[(subject >> 1) % 2],
    age: 30 + ((subject * 7) % 16),
    level: subject % 2,
  }))

test(
  "each subject's own model is scored, packed and used, and never averaged with another's",
  { tags: ['slow'] },
  async () => {
    const { api, train } = testService()
    const { rows, data } = opposites()
    const run = await train({ data, model, split: { by: 'session', perSubject: true, holdOut: 2 } })
    expect(run).toMatchObject({ status: 'finished', leaks: [], summary: { accuracy: { mean: 1 } } })
    expect(run.folds).toMatchObject([
      { subject: 's0', part: 'session 2' },
      { subject: 's1', part: 'session 2' },
    ])
    expect(codesOf(run)).toContain('known-subjects')
    expect(run.chance.accuracy).toBeCloseTo(2 / 3, 9)

    const other = testService().api
    const { path } = await api.packRun({ id: run.id, path: join(scratch(), 'own.foldwise') })
    const {
      runs: [{ id }],
    } = await other.importRuns({ path })
    expect((await other.readRun({ id })).folds[1]).toMatchObject({ subject: 's1', part: 'session 2' })

    await expect(api.predict({ model: run.id, data })).rejects.toThrow('Name one with --model-of ("s0", "s1")')
    await expect(api.predict({ model: run.id, data, modelOf: 's7' })).rejects.toThrow('has no model of "s7"')
    await expect(api.refitRun({ id: run.id })).rejects.toThrow('has a model for each subject')
    const { csv } = await api.predict({ model: run.id, data, modelOf: 's1' })
    const right = csvRows(csv).map(({ predicted }, row) => predicted === rows[row].label)
    expect(right).toEqual(range(2 * ROWS).map((row) => row >= ROWS))
  },
)

test('a column that gives the label away is named before launch, and scores are given by each column', async () => {
  const { api, train } = testService()
  const { rows, data } = clinic()
  const experiment = { data, model, split: { folds: 1 } }
  const plan = await api.planRun(experiment)
  expect(plan.warnings.filter(({ code }) => code === 'column-predicts-label')).toHaveLength(1)
  expect(warningsOf(plan)).toContain('Column "site" alone predicts the label: its balanced accuracy is 1.000')

  // Another program's predictions, which are right for women only.
  const like = await train({ ...experiment, split: { column: 'sex' } })
  const wrong = { patient: 'control', control: 'patient' }
  const file = await predictionsFile(api, like.id, 'predicted', (sample) => {
    const { sex, label } = rows[sample]
    return [sex === 'F' ? label : wrong[label]]
  })
  const {
    runs: [{ id }],
  } = await api.importRuns({ path: file, like: like.id })
  const [site, sex, age] = (await api.analyseRun({ id })).byColumn
  expect(warningsOf(plan)).toContain(site.predictsLabel.statement)
  expect(site.levels).toMatchObject(
    ['campus', 'clinic'].map((value) => ({ value, metrics: { accuracy: 0.5 }, chance: { accuracy: 1 } })),
  )
  expect(sex).toMatchObject({
    predictsLabel: null,
    unit: 'subject',
    levels: [
      { value: 'F', subjects: 8, predictions: 8 * ROWS, bySubject: { count: 8, metrics: { accuracy: 1 } } },
      { value: 'M', subjects: 8, predictions: 8 * ROWS, bySubject: { count: 8, metrics: { accuracy: 0 } } },
    ],
  })
  expect(age.levels.map(({ value }) => value)).toEqual(['30 to 33', '34 to 37', '38 to 41', '42 to 45'])
})

test('a change to another column alone gives new folds', async () => {
  const { api } = testService()
  const sizesWith = async (siteOf) => {
    const { data } = study(6, (subject, row) => ({ label: row % 2, site: siteOf(subject), level: 0 }))
    return (await api.planRun({ data, model, split: { column: 'site' } })).folds.map(
      ({ sizes }) => sizes.heldOut / ROWS,
    )
  }
  expect(await sizesWith((subject) => 'AB'[subject % 2])).toEqual([3, 3])
  expect(await sizesWith((subject) => 'AB'[Number(subject > 1)])).toEqual([2, 4])
})
