// Runs for the lists to show, and a service that answers from them.
import { range } from '#shared/arrays'
import { service } from '../../support/renderer'

export const idOf = (number) =>
  `r${String(number)
    .padStart(5, '0')
    .replace(/\d/g, (digit) => 'bcdfghjkmn'[digit])}`

export const runOf = (number, more = {}) => ({
  ...{ id: idOf(number), kind: 'trained', name: `run ${number}`, status: 'finished', isHeld: false },
  ...{ model: 'mlp', dataset: 'sines', tags: [], notes: '', isStarred: false, sweep: null, createdAt: number },
  ...{ progress: 1, timeLeft: null, foldCount: 2, finishedFolds: 2, summary: {}, sparkline: [], error: null },
  ...{ chance: {}, beatsChance: null, leaks: [], bySubject: null, byRecording: null, values: {} },
  ...more,
})

export function workspaceOf(count) {
  const held = { runs: range(count).map((number) => runOf(number)), trash: [] }
  function move(from, to, ids) {
    held[to] = [...held[to], ...held[from].filter(({ id }) => ids.includes(id))]
    held[from] = held[from].filter(({ id }) => !ids.includes(id))
  }
  const answers = {
    readQueue: () => ({ isPaused: false, runs: held.runs.filter(({ isHeld }) => isHeld), sweepNames: {} }),
    listRuns({ ids, search = '', offset = 0, limit }) {
      const found = held.runs.filter(({ id, name }) => (ids?.includes(id) ?? true) && name.includes(search))
      return { runs: found.slice(offset, offset + limit), total: found.length }
    },
    listTrash({ ids, offset = 0, limit }) {
      const found = held.trash.filter(({ id }) => ids?.includes(id) ?? true)
      const entries = found.map((run) => ({ kind: 'run', id: run.id, name: run.name, deletedAt: 0, run }))
      return { entries: entries.slice(offset, offset + limit), counts: { run: found.length, sweep: 0 } }
    },
    deleteRuns: ({ ids }) => move('runs', 'trash', ids),
    restoreRuns: ({ ids }) => move('trash', 'runs', ids),
    tagRuns: ({ changes }) => changes,
  }
  return Object.assign(held, { answers })
}

export const lastCall = (name) => service.calls.findLast((call) => call.name === name).input
