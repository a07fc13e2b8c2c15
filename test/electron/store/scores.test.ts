import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { Db } from '#electron/store/database'
import { MIGRATIONS } from '#electron/store/schema'
import { listRuns } from '#electron/store/tables/history'
import { deleteRows, renumber, saveSummary } from '#electron/store/tables/runs'
import { contract } from '#shared/api/contract'
import { scratch } from '../../support/setting'

test("the scores that the list sorts by follow the runs' summaries, from before their table was there", () => {
  const path = join(scratch(), 'foldwise.db')
  const earlier = new Db(path, { migrations: MIGRATIONS.slice(0, 2) })
  const summaries = { high: '{"accuracy":{"mean":0.9}}', low: '{"accuracy":{"mean":0.1}}', damaged: '{"accur' }
  for (const [id, summary] of Object.entries(summaries)) {
    earlier.run(
      `INSERT INTO run (id, name, status, owner, model, dataset, created_at, fold_count, summary)
       VALUES (?, '', 'finished', '', '', '', 0, 1, ?)`,
      id,
      summary,
    )
  }
  earlier.close()

  const db = new Db(path)
  onTestFinished(() => db.close())
  const ranking = () => listRuns(db, contract.listRuns.parse({ sort: 'accuracy' })).runs.map(({ id }) => id)
  expect(ranking()).toEqual(['high', 'low', 'damaged'])
  renumber(db, 'high', 50)
  saveSummary(db, 'damaged', 1, { accuracy: { mean: 0.5 } })
  expect(ranking()).toEqual(['high', 'damaged', 'low'])
  saveSummary(db, 'high', 0, {})
  deleteRows(db, 'damaged')
  expect(ranking()).toEqual(['low', 'high'])
})
