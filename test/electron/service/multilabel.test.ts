import { readFileSync } from 'node:fs'
import { describe, expect, test } from 'vitest'
import { csvRows, fileWith, labelledTable } from '../../support/data'
import { testService } from '../../support/service'
import { lacksNative } from '../../support/setting'
import { testTaskThroughout } from '../../support/task-battery'

const NAMES = ['AF', 'LBBB', 'PVC']

/** Each label raises one third of the signal. */
const tableWith = (header, cellsFor) =>
  labelledTable(header, (random) => {
    const flags = [0.5, 0.4, 0.3].map((share) => Number(random.uniform() < share))
    return { cells: cellsFor(flags), levels: flags.map((flag) => flag + 0.25 * random.normal()) }
  })
const inCells = () => tableWith('label', (flags) => [NAMES.filter((_, label) => flags[label]).join(';')])

testTaskThroughout('multilabel', () => ({ path: inCells() }))

test('columns of 0 and 1 are labels too, and other labels are refused with what is needed', async () => {
  const { api } = testService()
  const data = { path: tableWith(NAMES.join(), (flags) => flags), label: NAMES }
  expect(await api.planRun({ data })).toMatchObject({ settings: { task: 'multilabel' }, warnings: [] })

  const counts = { path: tableWith('AF,beats', ([flag, other]) => [flag, 60 + other]), label: ['AF', 'beats'] }
  await expect(api.planRun({ task: 'multilabel', data: counts })).rejects.toThrow('"beats" has values from 60 to 61')
  await expect(api.planRun({ task: 'multilabel', data: { path: 'builtin:example' } })).rejects.toThrow(
    'needs cells such as "AF;LBBB"',
  )
})

describe.skipIf(lacksNative())('several labels', () => {
  test('are decided by the thresholds that are best on the inner split, and imported with or without decisions', async () => {
    const { api, train } = testService()
    const path = inCells()
    const { id } = await train({ data: { path }, model: { name: 'mlp' }, split: { folds: 1 }, train: { epochs: 1 } })
    const thresholds = (await api.readLabelCurves({ id })).map((label) => label.thresholds[0])
    expect(thresholds).not.toEqual([0.5, 0.5, 0.5])

    const truths = csvRows(readFileSync(path, 'utf8')).map(({ label }) => label.split(';'))
    const said = csvRows((await api.predict({ model: id, data: { path } })).csv)
    const inner = csvRows(await api.readSplits({ id })).flatMap(({ sample, role }) =>
      role === 'validation' ? Number(sample) : [],
    )
    NAMES.forEach((name, label) => {
      const f1At = (threshold) => {
        const predicted = inner.filter((sample) => Number(said[sample][`p_${name}`]) >= threshold)
        const has = (sample) => truths[sample].includes(name)
        return (2 * predicted.filter(has).length) / (predicted.length + inner.filter(has).length)
      }
      expect(f1At(thresholds[label]), name).toBe(
        Math.max(...inner.map((sample) => f1At(Number(said[sample][`p_${name}`])))),
      )
    })

    const rows = csvRows(await api.readPredictions({ id }))
    const importing = (header, cellsOf) =>
      api.importRuns({
        like: id,
        path: fileWith('theirs.csv', [header, ...rows.map((row) => [row.sample, ...cellsOf(row)].join())].join('\n')),
      })
    const sure = ({ truth }) => NAMES.map((name) => (truth.includes(name) ? 0.6 : 0.4))
    const { runs } = await importing('sample,p_af,p_LBBB,p_PVC', sure)
    expect(runs[0].summary).toMatchObject({ auc: { mean: 1 }, f1: { mean: 1 } })
    const asList = ({ truth }) => (truth ? `"['${truth.match(/\w+/g).join("', '")}']"` : 'none')
    const listed = await importing('sample,truth,predicted,p_AF,p_LBBB,p_PVC', (row) => [
      asList(row),
      asList(row),
      0,
      0,
      0,
    ])
    expect(listed.runs[0].summary).toMatchObject({ auc: { mean: 0.5 }, f1: { mean: 1 } })
    await expect(importing('sample,p_AF,p_LBBB', sure)).rejects.toThrow('there is no column p_PVC')
    await expect(importing('sample,p_AF,p_LBBB,p_PVC', () => [3, 0, 0])).rejects.toThrow('line 2: p_AF is 3')
    await expect(importing('sample,truth,p_AF,p_LBBB,p_PVC', (row) => ['PVC', ...sure(row)])).rejects.toThrow(
      'Are the samples in the same order',
    )
  })
})
