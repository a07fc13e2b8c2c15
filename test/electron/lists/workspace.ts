// The released workspace: five runs that have ended, one that was killed, and a sweep of two trials.
import { join } from 'node:path'
import { openSqlite } from '#electron/store/sqlite'
import { storedBy } from '../../support/releases'
import { testService } from '../../support/service'

export function released() {
  const { home, expected } = storedBy('0.1.0')
  function change(sql, ...values) {
    const db = openSqlite(join(home, 'foldwise.db'))
    db.prepare(sql).run(...values)
    db.close()
  }
  return {
    home,
    change,
    open: () => testService({ home }),
    run: expected.finished.id,
    others: expected.others.map(({ id }) => id),
    killed: expected.interrupted,
    sweep: expected.sweep.id,
    trials: expected.sweep.trials.map(({ id }) => id),
  }
}

export const idsIn = async (api, query = {}) => (await api.listRuns(query)).runs.map(({ id }) => id)
